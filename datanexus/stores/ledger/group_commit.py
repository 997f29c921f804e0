"""Small writes from many threads share one commit, which costs more than they all do."""

from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from threading import Lock

from datanexus.errors import ServiceError
from datanexus.stores.ledger.schema import Transaction

Work = Callable[[Transaction], object]


@dataclass
class _Write:
    work: Work
    failure: BaseException | None = None
    committed: bool = False


class GroupCommit:
    def __init__(self, begin: Callable[[], AbstractContextManager[Transaction]]) -> None:
        self._begin = begin
        self._waiting: deque[_Write] = deque()
        self._turn = Lock()

    def write(self, work: Work) -> None:
        """Returns once the work is on disk. Whoever has the turn commits all that is waiting."""
        self._waiting.append(own := _Write(work))
        with self._turn:
            if not (own.committed or own.failure):
                self._commit([self._waiting.popleft() for _ in range(len(self._waiting))])
        if own.failure:
            raise own.failure

    def _commit(self, writes: list[_Write]) -> None:
        try:
            with self._begin() as tx:
                for each in writes:
                    each.work(tx)
        except BaseException as error:  # noqa: BLE001 - it is raised in the thread whose write it was
            # One write's own fault must not fail the others. An outage fails them all, without a wait for each.
            apart = len(writes) > 1 and not isinstance(error, ServiceError | KeyboardInterrupt)
            for each in writes:
                if apart:
                    self._commit([each])
                else:
                    each.failure = error
        else:
            for each in writes:
                each.committed = True
