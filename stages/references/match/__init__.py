"""Comparing a reference with a record, field by field.

Start at `comparison.py`, which draws on `titles`, `authors` and `venues`. `work.py` then decides which of the records
are the cited work.
"""
