"""Files of many records: told apart, cut into pieces, and turned into changes to an index.

A file goes through `detect`, `pieces`, `entries` and `changes`, in that order.
"""
