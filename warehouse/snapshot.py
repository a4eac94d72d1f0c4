"""Publishing: the latest version of everything in the log, as plain Parquet.

A snapshot has one file for each table and segment of the log, so the next one can share all that did not change.
"""

import hashlib
import shutil
from collections.abc import Callable, Collection
from pathlib import Path

import msgspec

from warehouse import claims_snapshot, durable, log, manifest, metadata
from warehouse.folder import Warehouse
from warehouse.manifest import Manifest, file_sizes, label_of, manifest_of
from warehouse.schema import CITED, DOCUMENTS, FINDINGS, JUDGED, LINK_CHECKS, LINKS, METADATA, PUBLISHED, REFS, Table
from warehouse.segments import Segment
from warehouse.sql import Database, quoted

_SEGMENTS_A_PASS = 16  # each pass reads the resolutions once, and holds those of this many segments
_LAYOUT = hashlib.sha256(repr([(t.name, t.schema.names) for t in PUBLISHED]).encode()).hexdigest()[:16]

LATEST_LINK_CHECKS = "from link_checks qualify batch = max(batch) over (partition by url) order by url"
_LIVE = "(item_id, batch) in (from live)"
_PARTS = {
    DOCUMENTS.name: f"from described where {_LIVE} order by path, doc_id",
    FINDINGS.name: f"from part_findings where {_LIVE} order by doc_id, start, ref_position, rule",
    LINKS.name: f"from part_links where {_LIVE} order by doc_id, position",
    REFS.name: f"""
        with judged as (
            select {", ".join(f"r.{quoted(c.name)}" for c in CITED)},
                   {", ".join(f"if(s.ref_key is null, r.{c.name}, s.{c.name}) as {c.name}" for c in JUDGED)}
            from (from part_refs where {_LIVE}) r left join resolved s using (ref_key)
        )
        select judged.*,
               case when not retracted then null
                    when d.year != try_cast(notice_date[:4] as int) then d.year > notice_date[:4]::int
                    when d.year = try_cast(notice_date[:4] as int) and d.month != try_cast(notice_date[6:7] as int)
                        then d.month > notice_date[6:7]::int
               end as cited_after_retraction
        from judged join described d using (doc_id) order by doc_id, position""",
}


def publish(
    warehouse: Warehouse, *, keep: int, triage: str = "off", before_sealing: Callable[[Path], None] | None = None
) -> Path:
    """Write a snapshot, point `current` at it, and drop all but the newest `keep`.

    `before_sealing` is shown the draft, and may log a run that describes it.
    """
    previous = warehouse.published()
    before = manifest_of(previous)
    if previous is None or before.layout != _LAYOUT or before.damaged_file(previous):
        previous, before = None, Manifest()
    claims = warehouse.log.segments(log.CLAIMING)  # first, so that they rest on no document that comes later
    documents, resolutions = warehouse.log.segments(log.READING), warehouse.log.segments(log.RESOLVING)

    with warehouse.workspace() as (database, scratch):
        draft = scratch / "snapshot"
        for table in PUBLISHED:
            (draft / table.name).mkdir(parents=True)
        log.attach_segments(database, log.READING, documents)
        log.attach_segments(database, log.RESOLVING, resolutions)
        stale = _stale_parts(database, before, documents, resolutions)
        log.write_parquet(metadata.join(warehouse, database), draft / METADATA.name / "all.parquet")
        if previous and (redescribed := log.holding(documents, metadata.batches_changed_since(database, previous))):
            stale |= {table.name: stale[table.name].union(redescribed) for table in (DOCUMENTS, REFS)}
        _write_parts(database, stale, draft)
        rejudged = claims_snapshot.stale_segments(database, before, claims)
        for table, segment, query in claims_snapshot.parts(database, rejudged):
            _write(database, table, query, draft / table.name / f"{segment.name}.parquet")
        if previous:
            unchanged = {name: set(documents) - segments for name, segments in stale.items()}
            unchanged |= {table.name: set(claims) - rejudged for table in claims_snapshot.TABLES}
            _share_parts(previous, unchanged, draft)
        if before_sealing:
            before_sealing(draft)
        for kind in (log.RUNNING, log.PULL_REPORTS):
            warehouse.log.attach(database, kind)
            for table in kind.tables:
                _write(database, table, f"from {table.name} order by 1, 2", draft / table.name / "all.parquet")
        warehouse.log.attach(database, log.LINK_CHECKING)
        _write(database, LINK_CHECKS, LATEST_LINK_CHECKS, draft / LINK_CHECKS.name / "all.parquet")
        held = Manifest(
            layout=_LAYOUT,
            documents=_last_batch(documents),
            resolutions=_last_batch(resolutions),
            claims=_last_batch(claims),
            runs=max(warehouse.log.batches(log.RUNNING), default=0),
            link_checks=max(warehouse.log.batches(log.LINK_CHECKING), default=0),
            triage=triage,
            rewritten=frozenset(label_of(segment) for segment in (*documents, *claims) if segment.rewrites),
        )
        _seal(draft, held)
        number = max((int(folder.name) for folder in warehouse.snapshot_folders()), default=0) + 1
        snapshot = warehouse.snapshots / f"{number:06d}"
        durable.move_into_place(draft, snapshot)

    durable.point(warehouse.current, snapshot)
    for folder in warehouse.snapshot_folders()[:-keep]:
        shutil.rmtree(folder, ignore_errors=True)  # on Windows a reader may hold it; the next run tries again
    return snapshot


def _last_batch(segments: list[Segment]) -> int:
    return segments[-1].last if segments else 0


def _stale_parts(
    database: Database, before: Manifest, documents: list[Segment], resolutions: list[Segment]
) -> dict[str, set[Segment]]:
    """For each table, the segments whose published rows are new or have changed."""

    def found_by(query: str, since: int) -> list[Segment]:
        return log.holding(documents, (batch for (batch,) in database.execute(query, [since]).fetchall()))

    reread = {segment for segment in documents if not before.has_seen(segment, before.documents)}
    rejudged: set[Segment] = set()
    if 0 < before.documents < _last_batch(documents):
        superseded = "select distinct batch from items where item_id in (select item_id from items where batch > ?)"
        reread.update(found_by(superseded, before.documents))
    if len(reread) < len(documents) and _last_batch(resolutions) > before.resolutions:
        citing = """select distinct batch from refs
                    where ref_key in (select ref_key from resolutions where batch > ? and changed)"""
        rejudged.update(found_by(citing, before.resolutions))
    return {DOCUMENTS.name: reread, FINDINGS.name: reread, LINKS.name: reread, REFS.name: reread | rejudged}


def _write_parts(database: Database, stale: dict[str, set[Segment]], draft: Path) -> None:
    segments = sorted(stale[REFS.name])
    for start in range(0, len(segments), _SEGMENTS_A_PASS):
        group = segments[start : start + _SEGMENTS_A_PASS]
        _load_latest(database, group)
        for segment in group:
            log.attach_segments(database, log.READING, [segment], prefix="part_")
            metadata.describe(database, "part_documents", as_view="described")
            for table in (DOCUMENTS, FINDINGS, LINKS, REFS):
                if segment in stale[table.name]:
                    _write(database, table, _PARTS[table.name], draft / table.name / f"{segment.name}.parquet")


def _load_latest(database: Database, segments: Collection[Segment]) -> None:
    log.attach_segments(database, log.READING, segments, prefix="part_")
    database.execute("""
        create or replace table live as
        select item_id, max(batch) from items where item_id in (select item_id from part_items) group by item_id""")
    database.execute(f"""
        create or replace table resolved as
        select ref_key, {", ".join(column.name for column in JUDGED)} from resolutions
        where (ref_key, batch) in (
            select ref_key, max(batch) from resolutions
            where ref_key in (select ref_key from part_refs) group by ref_key
        )""")


def _write(database: Database, table: Table, query: str, path: Path) -> None:
    rows = database.sql(query).to_arrow_table().select(table.schema.names).cast(table.schema)
    if len(rows):
        log.write_parquet(rows, path)


def _share_parts(previous: Path, unchanged: dict[str, set[Segment]], draft: Path) -> None:
    for name, segments in unchanged.items():
        for segment in segments:
            if (file := previous / name / f"{segment.name}.parquet").exists():  # a part without rows has no file
                durable.share_file(file, draft / name / file.name)


def _seal(draft: Path, held: Manifest) -> None:
    for table in PUBLISHED:
        folder = draft / table.name
        if not any(folder.iterdir()):  # so that `table/*.parquet` always reads
            log.write_parquet(table.of([]), folder / "empty.parquet")
        durable.flush(folder)
    held = msgspec.structs.replace(held, sizes=file_sizes(draft))
    durable.write_whole(draft / manifest.FILE, msgspec.json.encode(held))
