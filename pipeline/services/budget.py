"""A daily allowance of credits, remembered from run to run."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from pathlib import Path

import msgspec

from pipeline.services.exchange import BudgetSpentError

logger = logging.getLogger("citesift")


def utc_today() -> date:
    return datetime.now(UTC).date()


class _Balance(msgspec.Struct):
    account: str
    day: date
    remaining: int


class Budget:
    """Credits that renew at midnight UTC. `account` tells apart balances that the service keeps apart."""

    def __init__(self, file: Path, account: str, daily: int, today: Callable[[], date] = utc_today) -> None:
        self._file = file
        self._daily = daily
        self._today = today
        self._reserved = 0
        self._warned = False
        self._balance = _Balance(account, today(), daily)
        try:
            saved = msgspec.json.decode(file.read_bytes(), type=_Balance)
        except (OSError, ValueError, msgspec.DecodeError):
            return  # the service's next reply tells the true balance
        if saved.account == account:
            self._balance = saved

    @property
    def remaining(self) -> int:
        if self._balance.day != self._today():
            self._balance = _Balance(self._balance.account, self._today(), self._daily)
        return self._balance.remaining

    def check(self, cost: int) -> None:
        if cost and cost > self.remaining - self._reserved:
            raise BudgetSpentError

    @contextmanager
    def reserving(self, cost: int) -> Iterator[None]:
        """Hold the cost of a request while it is in flight."""
        self.check(cost)
        self._reserved += cost
        try:
            yield
        finally:
            self._reserved -= cost

    def set_remaining(self, credits_left: int) -> None:
        if credits_left == self.remaining:
            return
        self._balance.remaining = credits_left
        draft = self._file.with_suffix(f".{os.getpid()}.tmp")
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(msgspec.json.encode(self._balance))
            draft.replace(self._file)
        except OSError as error:
            if not self._warned:
                logger.warning("The budget cannot be saved in %s: %s.", self._file, error.strerror)
            self._warned = True
