"""The remote sources of one run."""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

from pipeline.config import Config
from pipeline.progress import Progress
from pipeline.pull.shelved import Shelved
from pipeline.pull.source import Period, Remote
from pipeline.pull.standing import Standing
from pipeline.sample import Sample
from pipeline.sources.stream import document_bytes
from pipeline.summary import PullSummary
from warehouse.folder import Warehouse
from warehouse.ledger import Ledger

if TYPE_CHECKING:
    from pipeline.pull.puller import Puller
    from pipeline.services.cascade import Cascade


class Corpora:
    def __init__(self, remotes: Sequence[Remote], period: Period, warehouse: Warehouse) -> None:
        self.ledger = Ledger(warehouse)
        self.shelved = Shelved(remotes, self.ledger)
        self.standings = [Standing(remote, Period() if remote.ids else period) for remote in remotes]
        self._puller: Puller | None = None

    @property
    def failures(self) -> dict[str, str]:
        return self._puller.failures if self._puller else {}

    @property
    def texts_wanted(self) -> int:
        return self._puller.texts.wanted if self._puller else 0

    async def pull(
        self, cascade: "Cascade", config: Config, today: date, progress: Progress, sample: Sample | None = None
    ) -> None:
        from pipeline.pull.puller import Puller  # aiohttp is slow to import

        max_bytes = max(1, document_bytes(config.limits))
        self._puller = Puller(self.standings, self.ledger, cascade, max_bytes, today, self.shelved.ready, progress)
        await self._puller.run(sample.draw if sample else None)

    def report(self) -> list[PullSummary]:
        return [standing.report(self.ledger) for standing in self.standings]
