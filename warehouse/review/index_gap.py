"""Noticing that an index which was declared exhaustive is not."""

from warehouse.sql import Database

_SHARE = 0.2
_FEWEST_PAPERS = 10  # a few manuscripts may well invent that much
_LACKING = """
    select count(*) / (select sum(refs) from _ref_tallies), count(distinct doc_id) from _flagged_refs
    where suspect and exhaustive_index"""


def index_gap(database: Database) -> str:
    """A warning for whoever reads the flags, or nothing."""
    [(share, papers)] = database.sql(_LACKING).fetchall()
    if papers < _FEWEST_PAPERS or share < _SHARE:
        return ""
    return (
        f"{int(100 * share)}% of all references are suspect on the word of a local index that was declared exhaustive. "
        "So large a share most likely shows gaps in the index, and not invention. "
        "Build the index without that declaration, and scan again."
    )
