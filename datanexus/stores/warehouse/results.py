"""Recent results, kept for a short while."""

from collections import OrderedDict
from collections.abc import Hashable
from random import uniform
from threading import Lock
from time import monotonic
from typing import NamedTuple

from datanexus.stores.warehouse.database import Rows

MAX_CACHED_BYTES = 64_000_000
_CELL_BYTES = 60


class _Kept(NamedTuple):
    rows: Rows
    read_at: float
    lifetime: float
    size: int


class RecentResults:
    """A key holds the SQL after rewriting, so two callers share a result only if their policies gave the same SQL."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._kept: OrderedDict[Hashable, _Kept] = OrderedDict()
        self._bytes = 0
        self._lock = Lock()

    def get(self, key: Hashable) -> tuple[Rows, float] | None:
        """The rows, and their age in seconds."""
        if not (kept := self._kept.get(key)):
            return None
        age = monotonic() - kept.read_at
        return (kept.rows, age) if age < kept.lifetime else None

    def put(self, key: Hashable, rows: Rows, read_at: float) -> None:
        texts = sum(len(value) for row in rows.rows for value in row if isinstance(value, str))
        size = len(str(key)) + 2 * texts + _CELL_BYTES * len(rows.columns) * (len(rows.rows) + 1)
        if size > MAX_CACHED_BYTES / 8:
            return
        with self._lock:
            self._bytes += size - (old.size if (old := self._kept.pop(key, None)) else 0)
            # Results that were read together must not expire together, or all their queries would run again at once.
            self._kept[key] = _Kept(rows, read_at, self._seconds * uniform(0.5, 1), size)
            while self._kept and (self._bytes > MAX_CACHED_BYTES or not self.get(next(iter(self._kept)))):
                self._bytes -= self._kept.popitem(last=False)[1].size
