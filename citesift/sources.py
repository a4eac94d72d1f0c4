"""The Python API for web sources. Like the rest, each function imports what it needs when called."""

from __future__ import annotations

from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Literal

from citesift.arguments import warehouse_of
from citesift.paths import Location, paths_of
from stages.errors import UsageError, unknown_name

if TYPE_CHECKING:
    import pyarrow as pa


def source_gates(
    *pages: Location,
    query: str,
    robots: Location | None = None,
    clicks: Location | None = None,
    as_of: date | str | None = None,
    intent: Literal["evergreen", "current"] | None = None,
    offline: bool | None = None,
    config: Location | None = None,
) -> pa.Table:
    """Put saved pages and URLs through the nine gates, and rank them for the query."""
    from pipeline.config import load
    from pipeline.web.gating import gates
    from stages.links.gates.case import Intent

    if intent is not None and intent not in tuple(Intent):
        raise unknown_name("intent", str(intent), [each.value for each in Intent])
    return gates(
        [page if isinstance(page, str) else path for page, path in zip(pages, paths_of(pages), strict=True)],
        query,
        load(config, offline=offline),
        as_of=_day(as_of),
        intent=Intent(intent) if intent else None,
        robots_file=None if robots is None else paths_of([robots])[0],
        clicks_file=None if clicks is None else paths_of([clicks])[0],
    )


def source_mix(*documents: Location, warehouse: Location | None = None, config: Location | None = None) -> pa.Table:
    """The classes of a document's links and the age of its references, beside its journal's."""
    import os

    from warehouse import mix
    from warehouse.errors import storage_errors

    folder = warehouse_of(warehouse, config)
    with storage_errors():
        return mix.source_mix(folder, [os.fspath(document) for document in documents])


def source_domains(*files: Location, by_engine: bool = False) -> pa.Table:
    """The four citation metrics of each domain, over saved answers."""
    from pipeline.web.answers import cited_domains

    return cited_domains(paths_of(files), by_engine=by_engine)


def source_overlap(*files: Location) -> pa.Table:
    """How far each pair of engines cites the same sources for the same queries."""
    from pipeline.web.answers import overlap

    return overlap(paths_of(files))


def _day(given: date | str | None) -> date:
    from stages.links.dates import day_in

    if given is None:
        return datetime.now(UTC).date()
    if not (day := day_in(str(given))):
        raise UsageError(f"{given!r} is no clear date. Write it as YYYY-MM-DD.")
    return day
