"""Damage to an index. It holds nothing but what its dumps do, so the remedy is always the same."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from xxhash import xxh3_64

from stages.errors import StorageError
from warehouse.flaws import Flaw, Note, Problem, Scope, confirmed, everything, named
from warehouse.index.folder import Index
from warehouse.index.segment import PAGE_POSTINGS, POSTING, ROW, DamageError, SegmentEntry

REBUILD = "Delete the index's folder, and build it again from its dumps."
_STRIDE_BYTES = 1 << 22


def inspect_index(index: Index) -> list[Flaw]:
    return confirmed(partial(_flaws, index), everything)


def known_damage(index: Index) -> list[Flaw]:
    """What shows without reading the segments, and what is on note."""
    index.require()
    return confirmed(partial(_flaws, index), named(note_of(index).read()))


def note_of(index: Index) -> Note:
    return Note(index.path / "damage.json")


def _flaws(index: Index, reads: Scope) -> Iterator[Flaw]:
    try:
        contents = index.contents()
    except StorageError as error:
        if isinstance(error.__cause__, PermissionError):
            raise
        yield Flaw(
            index.path / "contents.json" if isinstance(error.__cause__, DamageError) else index.marker, Problem.ALTERED
        )
        return
    for entry in contents.segments:
        yield from _file_flaws(index.segments / entry.file, _size_of(entry), entry.checksum, reads)
        yield from _file_flaws(index.segments / entry.standing_file, entry.rows, entry.standing_checksum, reads)


def _size_of(entry: SegmentEntry) -> int:
    postings = entry.postings + -(-entry.postings // PAGE_POSTINGS) + entry.rows
    return entry.block_bytes + POSTING.itemsize * postings + (ROW.itemsize + 1) * entry.rows


def _file_flaws(file: Path, size: int, checksum: str, reads: Scope) -> Iterator[Flaw]:
    try:
        if (found := file.stat().st_size) < size:
            yield Flaw(file, Problem.CUT)
        elif found > size or (reads(file) and _checksum_of(file) != checksum):
            yield Flaw(file, Problem.ALTERED)
    except FileNotFoundError:
        yield Flaw(file, Problem.MISSING)


def _checksum_of(file: Path) -> str:
    checksum = xxh3_64()
    with file.open("rb") as opened:
        while stride := opened.read(_STRIDE_BYTES):
            checksum.update(stride)
    return checksum.hexdigest()
