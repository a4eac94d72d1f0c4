"""The files of a snapshot that come from the log of documents: which are out of date, and writing them."""

from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa

from warehouse import log, metadata
from warehouse.cores import available_cores
from warehouse.digests import digests_of
from warehouse.manifest import Manifest
from warehouse.schema import CITED, DOCUMENTS, FINDINGS, JUDGED, LINKS, REFS, Table
from warehouse.segments import Segment, last_batch
from warehouse.sql import Database, fetch, quoted

_SEGMENTS_A_PASS = 32  # each pass searches the resolutions once, and holds those of this many segments
_MOST_WRITERS = 4

_LIVE = "(item_id, batch) in (from live)"
_QUERIES = {
    DOCUMENTS: f"from described where {_LIVE} order by path, doc_id",
    FINDINGS: f"from part_findings where {_LIVE} order by doc_id, start, ref_position, rule",
    LINKS: f"from part_links where {_LIVE} order by doc_id, position",
    REFS: f"""
        with judged as (
            select {", ".join(f"r.{quoted(c.name)}" for c in CITED)},
                   {", ".join(f"if(s.ref_key is null, r.{c.name}, s.{c.name}) as {c.name}" for c in JUDGED)}
            from (from part_refs where {_LIVE}) r
            left join (from resolved where ref_key in (select ref_key from part_refs)) s using (ref_key)
        )
        select judged.*,
               case when not retracted then null
                    when d.year != try_cast(notice_date[:4] as int) then d.year > notice_date[:4]::int
                    when d.year = try_cast(notice_date[:4] as int) and d.month != try_cast(notice_date[6:7] as int)
                        then d.month > notice_date[6:7]::int
               end as cited_after_retraction
        from judged join described d using (doc_id) order by doc_id, position""",
}
_CITING_NEWS = """
    select distinct batch from older_refs
    where ref_key in (select ref_key from recent_resolutions where batch > ? and changed)"""

Stale = dict[Table, set[Segment]]


def stale_parts(database: Database, before: Manifest, documents: list[Segment], resolutions: list[Segment]) -> Stale:
    """For each table, the segments whose published rows are new or have changed."""

    def found_by(query: str, since: int) -> list[Segment]:
        return log.holding(documents, (batch for (batch,) in database.execute(query, [since]).fetchall()))

    reread = {segment for segment in documents if not before.has_seen(segment, before.documents)}
    rejudged: set[Segment] = set()
    if 0 < before.documents < last_batch(documents):
        superseded = "select distinct batch from items where item_id in (select item_id from items where batch > ?)"
        reread.update(found_by(superseded, before.documents))
    recent = [segment for segment in resolutions if segment.last > before.resolutions]
    if recent and len(reread) < len(documents):
        log.attach_segments(database, log.RESOLVING, recent, prefix="recent_")
        log.attach_segments(database, log.READING, sorted(set(documents) - reread), prefix="older_")
        rejudged.update(found_by(_CITING_NEWS, before.resolutions))
    return {DOCUMENTS: reread, FINDINGS: reread, LINKS: reread, REFS: reread | rejudged}


def write_parts(database: Database, stale: Stale, resolutions: list[Segment], draft: Path) -> None:
    """The database has both logs attached, and the sidecars' `overrides`."""

    def write(segment: Segment) -> None:
        with database.cursor() as own:
            own.execute(f"create schema segment_{segment.first}; set search_path = 'segment_{segment.first},main'")
            log.attach_segments(own, log.READING, [segment], prefix="part_")
            metadata.describe(own, "part_documents", as_view="described")
            for table, query in _QUERIES.items():
                if segment in stale[table]:
                    write_part(own, table, query, draft, segment.name)

    segments = sorted(stale[REFS])
    with ThreadPoolExecutor(min(_MOST_WRITERS, available_cores())) as writers:
        for start in range(0, len(segments), _SEGMENTS_A_PASS):
            group = segments[start : start + _SEGMENTS_A_PASS]
            _load_latest(database, group, resolutions)
            list(writers.map(write, group))


def write_part(database: Database, table: Table, query: str, draft: Path, name: str) -> None:
    """With its digests. What has no rows has no file."""
    rows = _write(fetch(database, query), table, draft, name)
    for digest in digests_of(table) if len(rows) else ():
        database.register("written", rows)
        _write(fetch(database, digest.over("written")), digest.table, draft, name)
        database.unregister("written")


def unchanged_files(previous: Path, unchanged: Mapping[Table, Collection[Segment]]) -> list[Path]:
    return [
        file
        for source, segments in unchanged.items()
        for table in (source, *(digest.table for digest in digests_of(source)))
        for segment in segments
        if (file := previous / table.name / f"{segment.name}.parquet").exists()
    ]


def _write(rows: pa.Table, table: Table, draft: Path, name: str) -> pa.Table:
    rows = rows.select(table.schema.names).cast(table.schema)
    if len(rows):
        log.write_parquet(rows, draft / table.name / f"{name}.parquet")
    return rows


def _load_latest(database: Database, segments: Collection[Segment], resolutions: list[Segment]) -> None:
    """The keys are searched first, so that whole rows are read only from the segments that hold one."""
    log.attach_segments(database, log.READING, segments, prefix="group_")
    database.execute("""
        create or replace table live as
        select item_id, max(batch) from items where item_id in (select item_id from group_items) group by item_id""")
    database.execute("""
        create or replace table latest as
        select ref_key, max(batch) as batch from resolutions
        where ref_key in (select ref_key from group_refs) group by ref_key""")
    batches = [batch for (batch,) in database.sql("select distinct batch from latest").fetchall()]
    log.attach_segments(database, log.RESOLVING, log.holding(resolutions, batches), prefix="holding_")
    database.execute(f"""
        create or replace table resolved as
        select ref_key, {", ".join(column.name for column in JUDGED)}
        from holding_resolutions semi join latest using (ref_key, batch)""")
