"""Web pages that documents and users name. Start at `visitor.py`, which alone opens them, behind the `guard`.

`link_check` is `sources check`, `gating` is `sources gates`, and `cited_pages` is `check --gates`.
"""
