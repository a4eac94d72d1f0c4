"""Checking a few manuscripts, or labelled references, and keeping nothing. Start at `check.py`."""
