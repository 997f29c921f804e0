"""Stops a running query when its time is up or its asker has gone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from threading import Event, Lock, Thread
from time import monotonic

from datanexus.errors import NexusError, Refusal

POLL_SECONDS = 0.05


class Deadline:
    def __init__(self, seconds: float, cancel: Event | None) -> None:
        self._seconds = seconds
        self._end = monotonic() + seconds
        self._cancel = cancel

    def refusal(self) -> Refusal | None:
        """Why the work must stop, if it must."""
        if self._cancel and self._cancel.is_set():
            return Refusal("warehouse.cancelled")
        return Refusal("warehouse.timed_out", seconds=f"{self._seconds:g}") if monotonic() >= self._end else None


class Watch:
    """Kept by a thread of its own, since the one that runs the query is blocked in the driver."""

    def __init__(self, deadline: Deadline, stop: Callable[[], None]) -> None:
        self._deadline = deadline
        self._stop = stop
        self._done = Event()
        self._stopping = Lock()
        self.fired = False

    def keep(self) -> None:
        # A stop that arrives just before the statement starts is lost, so it is repeated.
        while not self._done.wait(POLL_SECONDS):
            with self._stopping:
                if not self._done.is_set() and self._deadline.refusal():
                    self.fired = True
                    self._stop()

    def end(self) -> None:
        """No stop is sent after this returns, so none can hit the connection's next query."""
        with self._stopping:
            self._done.set()


@contextmanager
def stopped_by(cancel: Event | None, stop: Callable[[], None]) -> Iterator[None]:
    """For an engine that keeps its own deadline. Whatever error the stop brings about is told as the cancellation."""
    deadline = Deadline(inf, cancel)
    watch = Watch(deadline, stop)
    if cancel:
        Thread(target=watch.keep, name="watch", daemon=True).start()
    try:
        yield
    except NexusError as error:
        raise deadline.refusal() or error from None
    finally:
        watch.end()
