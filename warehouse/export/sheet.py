"""The decisions that a person typed into an exported sheet."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from stages.errors import UsageError
from stages.links.secrets import without_secrets
from stages.read.document import ReadError
from stages.read.tables import name_key, read_table
from warehouse.export import FORMULA_STARTS
from warehouse.review.decisions import Decision, Entry

MAX_BYTES = 500_000_000

_SPELLINGS = {
    Decision.CONFIRMED: ("confirmed", "confirm", "c"),
    Decision.DISMISSED: ("dismissed", "dismiss", "d"),
    Decision.UNSURE: ("unsure", "notsure", "uncertain", "unclear", "u"),
}
_DECISIONS = {spelling: decision for decision, spellings in _SPELLINGS.items() for spelling in spellings}
_REQUIRED = ("case_id", "decision")
_UNSEEN = re.compile("[\\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffd]+")


class Typed(NamedTuple):
    place: str  # such as "row 7"
    case_id: str
    written: str  # the decision's cell
    reviewer: str
    note: str
    doc_id: str
    revision: str | None  # None if the sheet has no such column

    @property
    def decision(self) -> Decision | None:
        return _DECISIONS.get(name_key(self.written))

    def repeats(self, entry: Entry) -> bool:
        same_name = not self.reviewer or reads_as(self.reviewer, entry.reviewer)
        return self.decision == entry.decision and same_name and reads_as(self.note, entry.note)


def reads_as(cell: str, logged: str) -> bool:
    """Equal, but for what writing and saving do: they change spaces, and an old code page has "?" for what it lacks."""
    given, known = (_UNSEEN.sub("", unicodedata.normalize("NFC", _unguarded(text))) for text in (cell, logged))
    pairs = zip(given, known, strict=False)
    return len(given) == len(known) and all(a == b or (a == "?" and not b.isascii()) for a, b in pairs)


def typed_rows(path: Path) -> list[Typed]:
    """The rows that have a decision or a note."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is over {MAX_BYTES // 10**6} MB. Delete the rows that have no decision.")
        header, rows = read_table(path, _REQUIRED)
        with path.open("rb") as file:
            unit = "row" if file.read(2) in (b"PK", b"PA") else "line"
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    except ReadError as error:
        raise UsageError(f"Cannot read {path}: {error}.") from error
    keys, columns = list(map(name_key, header)), {}
    for name in (*_REQUIRED, "reviewer", "note", "doc_id", "revision"):
        if keys.count(key := name_key(name)) > 1:
            raise UsageError(f"Cannot read {path}: it has two columns named {name}.")
        if key in keys:
            columns[name] = keys.index(key)
        elif name in _REQUIRED:
            raise UsageError(f"Cannot read {path}: it has no column named {name}. Start from `citesift export`.")
    named = ((number, {name: cells[at] for name, at in columns.items()}) for number, cells in rows)
    return [_typed(f"{unit} {number}", cells) for number, cells in named if cells["decision"] or cells.get("note")]


def _typed(place: str, cells: dict[str, str]) -> Typed:
    return Typed(
        place,
        case_id=cells["case_id"].lower(),
        written=cells["decision"],
        reviewer=_unguarded(cells.get("reviewer", "")),
        note=without_secrets(_unguarded(cells.get("note", ""))),
        doc_id=cells.get("doc_id", "").lower(),
        revision=cells["revision"].lower() if "revision" in cells else None,
    )


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and text[1:].lstrip().startswith(FORMULA_STARTS) else text
