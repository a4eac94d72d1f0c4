"""The rows that leave a warehouse, and the decisions that come back."""

FORMULA_STARTS = ("=", "+", "-", "@")
"""In CSV, text that starts so is written behind an apostrophe."""
