"""Publishing: the latest version of everything in the log, as plain Parquet.

A snapshot has one file for each table and segment of the log, so the next one can share all that did not change.
"""

import shutil
from collections.abc import Callable
from pathlib import Path

import msgspec

from warehouse import claims_snapshot, durable, log, manifest, metadata
from warehouse.folder import Warehouse
from warehouse.manifest import LAYOUT, STORED, Manifest, file_sizes, label_of, manifest_of
from warehouse.schema import DOCUMENTS, LINK_CHECKS, METADATA, REFS
from warehouse.segments import last_batch
from warehouse.snapshot_parts import stale_parts, unchanged_files, write_part, write_parts
from warehouse.sql import Database

LATEST_LINK_CHECKS = "from link_checks qualify batch = max(batch) over (partition by url) order by url"


def publish(
    warehouse: Warehouse, *, keep: int, triage: str = "off", before_sealing: Callable[[Path], None] | None = None
) -> Path:
    """Write a snapshot, point `current` at it, and drop all but the newest `keep`.

    `before_sealing` is shown the draft, and may log a run that describes it.
    """
    with warehouse.workspace() as (database, scratch):
        draft = scratch / "snapshot"
        for table in STORED:
            (draft / table.name).mkdir(parents=True)
        held = _write_documents(warehouse, database, draft)
        if before_sealing:
            before_sealing(draft)
        for kind in (log.RUNNING, log.PULL_REPORTS):
            warehouse.log.attach(database, kind)
            for table in kind.tables:
                write_part(database, table, f"from {table.name} order by 1, 2", draft, "all")
        warehouse.log.attach(database, log.LINK_CHECKING)
        write_part(database, LINK_CHECKS, LATEST_LINK_CHECKS, draft, "all")
        runs, link_checks = (last_batch(warehouse.log.segments(kind)) for kind in (log.RUNNING, log.LINK_CHECKING))
        _seal(draft, msgspec.structs.replace(held, runs=runs, link_checks=link_checks, triage=triage))
        number = max((int(folder.name) for folder in warehouse.snapshot_folders()), default=0) + 1
        snapshot = warehouse.snapshots / f"{number:06d}"
        durable.move_into_place(draft, snapshot)

    durable.point(warehouse.current, snapshot)
    for folder in warehouse.snapshot_folders()[:-keep]:
        shutil.rmtree(folder, ignore_errors=True)  # on Windows a reader may hold it; the next run tries again
    return snapshot


def _write_documents(warehouse: Warehouse, database: Database, draft: Path) -> Manifest:
    """All the tables that have rows for each document, and how much of the log they hold."""
    previous = warehouse.published()
    before = manifest_of(previous)
    if previous is None or before.layout != LAYOUT or before.damaged_file(previous):
        previous, before = None, Manifest()
    claims = warehouse.log.segments(log.CLAIMING)  # first, so that they rest on no document that comes later
    documents, resolutions = warehouse.log.segments(log.READING), warehouse.log.segments(log.RESOLVING)
    log.attach_segments(database, log.READING, documents)
    log.attach_segments(database, log.RESOLVING, resolutions)

    stale = stale_parts(database, before, documents, resolutions)
    log.write_parquet(metadata.join(warehouse, database), draft / METADATA.name / "all.parquet")
    if previous and (redescribed := log.holding(documents, metadata.batches_changed_since(database, previous))):
        stale |= {table: stale[table].union(redescribed) for table in (DOCUMENTS, REFS)}
    write_parts(database, stale, resolutions, draft)
    rejudged = claims_snapshot.stale_segments(database, before, claims)
    for table, segment, query in claims_snapshot.parts(database, rejudged):
        write_part(database, table, query, draft, segment.name)
    if previous:
        unchanged = {table: set(documents) - segments for table, segments in stale.items()}
        unchanged |= {table: set(claims) - rejudged for table in claims_snapshot.TABLES}
        for file in unchanged_files(previous, unchanged):
            durable.share_file(file, draft / manifest.name_of(file))
    return Manifest(
        layout=LAYOUT,
        documents=last_batch(documents),
        resolutions=last_batch(resolutions),
        claims=last_batch(claims),
        rewritten=frozenset(label_of(segment) for segment in (*documents, *claims) if segment.rewrites),
    )


def _seal(draft: Path, held: Manifest) -> None:
    for table in STORED:
        folder = draft / table.name
        if not any(folder.iterdir()):  # so that `table/*.parquet` always reads
            log.write_parquet(table.of([]), folder / "empty.parquet")
        durable.flush(folder)
    held = msgspec.structs.replace(held, sizes=file_sizes(draft))
    durable.write_whole(draft / manifest.FILE, msgspec.json.encode(held))
