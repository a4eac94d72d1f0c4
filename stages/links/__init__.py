"""Web sources: a document's links, the gates that an answer engine may put pages through, and saved answers.

Start at `finding.py` and `address.py`, which every scan runs, as it does `secrets.py`. Most of the rest serve
`citesift sources`.
"""
