"""The CPU stages on a Dask cluster. The warehouse and the services stay with the scan. Start at `client.py`."""
