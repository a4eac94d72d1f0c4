"""The arguments that the functions on a warehouse share."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from citesift.paths import Location
from stages.errors import UsageError

if TYPE_CHECKING:
    from warehouse.folder import Warehouse

Names = str | Sequence[str]
"""A list of names, or one string with commas between them."""


def names_of(given: Names) -> list[str]:
    joined = given if isinstance(given, str) else ",".join(given)
    return list(dict.fromkeys(name.strip().lower() for name in joined.split(",") if name.strip()))


def checked_year(year: int | None, what: str) -> int | None:
    if year is not None and not (isinstance(year, int) and 1000 <= year <= 9999):
        raise UsageError(f"The {what} must be a year of four digits, not {year!r}.")
    return year


def warehouse_of(warehouse: Location | None, config: Location | None) -> Warehouse:
    from pipeline.config import load
    from warehouse.folder import Warehouse

    return Warehouse(Path(load(config, warehouse=warehouse).warehouse))
