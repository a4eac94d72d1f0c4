"""What a scan will ask of the services, and how long that takes.

`estimate.py` does the sums, for a whole rehearsal in `dry_run.py` and for a running scan's warning in `forecast.py`.
"""
