"""Whether an answer engine would have cited a page for a query, by what practitioners infer of Perplexity.

Start at `judge.py`, whose results `ranking.py` puts in order.
"""
