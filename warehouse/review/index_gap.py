"""Noticing that an index which was declared exhaustive is not."""

from warehouse.pages.formats import percent
from warehouse.sql import Database

_SHARE = 0.2
_FEWEST_PAPERS = 10  # a few manuscripts may well invent that much
_LACKING = """
    select count(*) / (select count(*) from refs), count(distinct doc_id) from refs
    where suspect and exhaustive_index"""


def index_gap(database: Database) -> str:
    """A warning for whoever reads the flags, or nothing."""
    [(share, papers)] = database.sql(_LACKING).fetchall()
    if papers < _FEWEST_PAPERS or share < _SHARE:
        return ""
    return (
        f"{percent(share, 0)} of all references are suspect on the word of a local index that was declared exhaustive. "
        "So large a share most likely shows gaps in the index, and not invention. "
        "Build the index without that declaration, and scan again."
    )
