"""Traces of answer engines in a document's text.

There are two detectors: `f5.py`, a published score for a whole document, and `paste`, which names passages. Start at
either. `rulebook.py` lays a user's lexicons over both.
"""
