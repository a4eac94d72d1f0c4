"""Giving resolved references the notices that the index holds, whichever source resolved them."""

from collections.abc import Sequence

from pipeline.config import Config
from pipeline.matching import IndexInUse, searcher_of
from pipeline.resolution import Resolution
from pipeline.rows import Row
from warehouse import found_works
from warehouse.due import Basis, Due
from warehouse.folder import Warehouse


def concerned(warehouse: Warehouse, index: IndexInUse) -> list[str]:
    """The keys of the references whose work has a notice, in the index or as it was stored."""
    searcher = searcher_of(index)
    works = found_works.not_yet_compared(warehouse, index.state)
    return [work.ref_key for work in works if work.has_notice or searcher.notices(work.doi, work.pmid)]


def rows(index: IndexInUse, basis: Basis, config: Config, chunk: Sequence[Due]) -> list[Row]:
    notices_of = searcher_of(index).notices
    resolutions = (Resolution(due, basis, config.match).take_notices_from_index(notices_of) for due in chunk)
    return [row for resolution in resolutions if (row := resolution.row())]
