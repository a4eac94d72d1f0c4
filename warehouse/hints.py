"""What a run remembers in `state/` to save the next some work. Losing a hint costs only time."""

from typing import Generic, TypeVar

import msgspec

from warehouse.durable import write_whole
from warehouse.folder import Warehouse

Value = TypeVar("Value")


class Hint(Generic[Value]):
    def __init__(self, warehouse: Warehouse, name: str, kind: type[Value]) -> None:
        self._file, self._kind = warehouse.state / f"{name}.json", kind

    def read(self) -> Value | None:
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=self._kind)
        except (OSError, msgspec.DecodeError):
            return None

    def write(self, value: Value) -> None:
        if value != self.read():
            write_whole(self._file, msgspec.json.encode(value))
