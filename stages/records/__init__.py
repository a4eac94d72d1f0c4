"""Each authority's format, turned into one record type.

Start at `record.py`. Each authority has a module, and `dumps` reads whole files of their records.
"""
