"""Where an export may go."""

import os
from pathlib import Path

from stages.errors import UsageError
from warehouse.export.importing import changes_in
from warehouse.export.sheet import typed_rows
from warehouse.folder import Warehouse

_MOST_SHEET_BYTES = 5_000_000  # reading a larger one would hold up each export


def require_expendable(path: Path, warehouse: Warehouse, key_file: Path | None) -> None:
    target = Path(os.path.realpath(path))
    if any(Warehouse(folder).exists() for folder in target.parents):
        raise UsageError(f"{path} lies inside a warehouse. Write the export elsewhere.")
    if not target.is_file():
        return
    if key_file and target.samefile(key_file):
        raise UsageError(f"{path} is the key file. Write the export elsewhere.")
    if target.stat().st_size <= _MOST_SHEET_BYTES and _has_unsaved_decisions(target, warehouse):
        raise UsageError(
            f"{path} holds decisions that the warehouse lacks. Run `citesift import-decisions` on it, or delete it."
        )


def _has_unsaved_decisions(path: Path, warehouse: Warehouse) -> bool:
    try:
        rows = [row for row in typed_rows(path) if row.revision is not None]
    except UsageError:  # it is no sheet of cases
        return False
    changes = changes_in(warehouse, rows, "")
    return bool(changes.entries or changes.faults)
