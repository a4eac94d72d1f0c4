"""A warehouse's folder."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stages.errors import StorageError, UsageError
from warehouse import durable, sql
from warehouse.digests import DIGESTS
from warehouse.log import Log
from warehouse.manifest import LAYOUT, STORED, files_of, manifest_of
from warehouse.review.tables import attach_reviews
from warehouse.schema import PUBLISHED
from warehouse.store import Store
from warehouse.views import VIEWS, create_view


class Warehouse(Store):
    noun = "warehouse"
    format = 1
    made_by = "citesift scan"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.staging = self.path / "staging"
        self.snapshots = self.path / "snapshots"
        self.current = self.path / "current"
        self.state = self.path / "state"
        self.reviews = self.path / "reviews"
        self.kept = self.path / "kept"
        self.pinned = self.path / "pins"
        self.unfinished_forgetting = self.path / "forgetting.json"
        self.log = Log(self.path / "log", self.staging)

    @contextmanager
    def writing(self, *, private: bool) -> Iterator[None]:
        if self.exists():
            self.require_unpinned()
        with super().writing(private=private):
            shutil.rmtree(self.staging, ignore_errors=True)  # whatever a killed run left
            self.staging.mkdir(exist_ok=True)
            self.state.mkdir(exist_ok=True)
            durable.draft_of(self.unfinished_forgetting).unlink(missing_ok=True)
            if self.unfinished_forgetting.exists():
                from warehouse.forgetting.erasing import finish  # it stands on this module

                finish(self)
            yield

    def require_unpinned(self) -> None:
        if "pinned" in self.require():
            raise UsageError(f"{self.shown} is a pin, which never changes. Give the warehouse that it was made from.")

    def pins(self) -> list["Warehouse"]:
        return [Warehouse(folder) for folder in sorted(self.pinned.glob("*")) if folder.is_dir()]

    @contextmanager
    def workspace(self) -> Iterator[tuple[sql.Database, Path]]:
        """For the writer: a database of bounded memory, and a scratch folder."""
        with tempfile.TemporaryDirectory(dir=self.staging) as name, sql.connect(Path(name) / "spill") as database:
            yield database, Path(name)

    def snapshot_folders(self) -> list[Path]:
        """Oldest first."""
        return sorted(path for path in self.snapshots.glob("[0-9]*") if path.name.isdigit())

    def every_snapshot(self) -> list[Path]:
        """Whatever their names, with those of the pins, and with `current` where copying has made it a folder."""
        folders = [*sorted(self.pinned.glob("*/current")), *sorted(self.snapshots.glob("*")), self.current]
        return [folder for folder in folders if folder.is_dir() and folder.resolve().name == folder.name]

    def published(self) -> Path | None:
        """The snapshot to read. Resolve it once: a run may publish a newer one meanwhile."""
        if self.current.is_dir() and (snapshot := self.current.resolve()).is_relative_to(self.path):
            return snapshot
        # In a copy, the link may be lost, or a plain file, or still lead into the original.
        return next(reversed(self.snapshot_folders()), None)

    def readable_snapshot(self) -> Path:
        self.require()
        snapshot = self.published()
        if snapshot is None:
            raise UsageError(f"No scan has published to {self.shown} yet. Let it finish, or run it again.")
        if name := manifest_of(snapshot).damaged_file(snapshot):
            raise StorageError(f"{snapshot / name} is missing or damaged. The next scan will write it again.")
        return snapshot

    def read(self) -> sql.Database:
        """A database with a view for each published table, and those of `views`. It takes no lock."""
        snapshot, database = self.readable_snapshot(), sql.connect()
        attach_snapshot(database, snapshot)
        attach_reviews(database, self.reviews)
        for view in VIEWS:
            create_view(database, view)
        return database


def attach_snapshot(database: sql.Database, snapshot: Path) -> None:
    is_current = manifest_of(snapshot).layout == LAYOUT
    for table in STORED if is_current else PUBLISHED:
        sql.attach(database, table.name, table, files_of(snapshot, table))
    for digest in () if is_current else DIGESTS:
        database.execute(f"create or replace view {digest.table.name} as {digest.over(digest.source.name)}")
