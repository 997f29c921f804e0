"""A limit on how often each user, or each address that has not signed in, may call."""

from collections import OrderedDict
from time import monotonic

MAX_TRACKED = 100_000


class RateLimit:
    """A bucket of a minute's requests for each name, refilled evenly. Used from the event loop only."""

    def __init__(self, per_minute: int) -> None:
        self._size = per_minute
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def wait(self, name: str) -> float:
        """0 if a request may go ahead, which is then counted; else the seconds until one may."""
        now = monotonic()
        left, then = self._buckets.pop(name, (self._size, now))
        left = min(self._size, left + (now - then) * self._size / 60)
        self._buckets[name] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > MAX_TRACKED:
            self._buckets.popitem(last=False)
        return 0 if left >= 1 else (1 - left) * 60 / self._size
