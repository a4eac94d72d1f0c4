"""A worker's job on references that are due locally: search the index, and judge."""

from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from pipeline.resolution import Resolution, covers
from pipeline.rows import Row
from stages.references.settings import MatchSettings
from warehouse.due import Basis, Due
from warehouse.index.folder import Index
from warehouse.index.search import Round, Searcher
from warehouse.index.terms import Sought
from warehouse.log_schema import RESOLUTIONS


class IndexInUse(NamedTuple):
    path: Path
    state: str
    exhaustive_until: date | None  # set only where a miss may count as absence
    sources: tuple[str, ...] = ()  # each with its date


class Matched(NamedTuple):
    rows: pa.Table
    failure: str | None  # the first, if any reference could not be matched


def match(index: IndexInUse | None, basis: Basis, settings: MatchSettings, chunk: Sequence[Due]) -> Matched:
    """Without an index, the stored evidence is judged again."""
    searcher = searcher_of(index) if index else None

    def rows_of(some: Sequence[Due]) -> list[Row | None]:
        resolutions = [Resolution(due, basis, settings) for due in some]
        if index and searcher:
            # A build may have begun since the scan did, and left a gap for now.
            _search(
                searcher, resolutions, index.exhaustive_until if searcher.contents.exhaustive else None, basis.today
            )
        return [resolution.row() for resolution in resolutions]

    rows: list[Row | None] = []
    failure = None
    waiting = [chunk]
    while waiting:
        some = waiting.pop()
        try:
            rows += rows_of(some)
        except Exception as error:  # a fault of ours, or a damaged segment, is "could not ask"
            if len(some) > 1:  # only for the references that it concerns
                waiting = [[due] for due in reversed(some)]
            else:
                failure = failure or f"matching a reference failed: {ascii(error)[:300]}"
                rows += [_failure_row(basis, settings, due) for due in some]
    return Matched(RESOLUTIONS.of([row for row in rows if row]), failure)


def _search(searcher: Searcher, resolutions: list[Resolution], exhaustive_until: date | None, today: date) -> None:
    """All references go through each round together, and each leaves once it is settled."""
    for resolution in resolutions:
        exhaustive = exhaustive_until is not None and covers(exhaustive_until, resolution.reference, today)
        resolution.begin_index_search(exhaustive=exhaustive)
    unsettled = {resolution: Sought(resolution.reference) for resolution in resolutions}
    for round_ in Round:
        for resolution, found in zip(list(unsettled), searcher.search(round_, list(unsettled.values())), strict=True):
            if resolution.take_from_index(found):
                del unsettled[resolution]


def unmatched(basis: Basis, settings: MatchSettings, due: Due, loss: Exception) -> Matched:
    row = _failure_row(basis, settings, due)
    return Matched(RESOLUTIONS.of([row] if row else []), f"matching a reference failed: {loss}")


def _failure_row(basis: Basis, settings: MatchSettings, due: Due) -> Row | None:
    try:
        return Resolution(due, basis, settings).note_index_failure().row()
    except Exception:  # the judge itself fails on it, so it stays as it was
        return None


@lru_cache(maxsize=1)
def searcher_of(index: IndexInUse) -> Searcher:
    return Searcher(Index(index.path))
