"""The science, as plain functions over typed records, with no network and no storage.

`read` makes a `Document`, on which `references`, `fingerprint`, `links` and `claims` each work. `records` reads what
the authorities say. The modules beside them are shared by all.
"""
