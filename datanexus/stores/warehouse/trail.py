"""The audit of queries."""

import logging
from collections import deque
from threading import Event, Thread
from typing import TYPE_CHECKING, Any

from datanexus.errors import ServiceError
from datanexus.stores.ledger import audit

if TYPE_CHECKING:
    from datanexus.stores.ledger import Ledger

FLUSH_SECONDS = 0.5
MAX_UNWRITTEN = 10_000

log = logging.getLogger(__name__)


class QueryTrail:
    """Written in batches, since a commit to disk takes longer than most queries."""

    def __init__(self, ledger: "Ledger") -> None:
        self._ledger = ledger
        self._waiting: deque[tuple[str, dict[str, Any]]] = deque()
        self._closed = Event()
        self._writer = Thread(target=self._keep_writing, name="query-audit", daemon=True)
        self._writer.start()

    def record(self, actor: str, outcome: str, sql: str, **detail: Any) -> None:
        if len(self._waiting) >= MAX_UNWRITTEN:
            raise ServiceError("warehouse.audit_behind")
        # Half a surrogate pair cannot be stored, and would hold up every entry behind it.
        self._waiting.append((actor, {"outcome": outcome, "sql": sql.encode(errors="replace").decode(), **detail}))

    def close(self) -> None:
        self._closed.set()
        self._writer.join()

    def _keep_writing(self) -> None:
        while not self._closed.wait(FLUSH_SECONDS):
            self._write()
        self._write()

    def _write(self) -> None:
        if not (batch := list(self._waiting.copy())):
            return
        try:
            with self._ledger.write() as tx:
                audit.record_all(tx, "query", "warehouse", batch)
        except ServiceError as error:
            log.warning("%s", error)
            return
        for _ in batch:
            self._waiting.popleft()
