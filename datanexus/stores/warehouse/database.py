"""Read-only connections to the warehouse: few at once, each under a deadline."""

import os
import re
from collections.abc import Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from math import ceil
from pathlib import Path
from threading import BoundedSemaphore, Event, Lock
from typing import Any

from sqlalchemy import URL, Connection, Engine, QueuePool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, NoSuchModuleError

from datanexus.answer import Cell
from datanexus.errors import InputError, NexusError, Refusal, ServiceError
from datanexus.settings import Settings
from datanexus.settings.warehouse import dialect_of
from datanexus.stores import LEDGER_TABLES
from datanexus.stores.warehouse.cells import cell
from datanexus.stores.warehouse.deadline import POLL_SECONDS, Deadline, Watch
from datanexus.stores.warehouse.engines import TRAITS, Running, Traits, open_sqlite

_OUT_OF_ORDER = re.compile(
    r"database is locked|disk i/o|image is malformed|not a database|disk is full|unable to open|^io error"
    r"|permission denied|access denied|command denied|no space left|out of memory|failed to execute",
    re.IGNORECASE,
)
_CATALOGUES = {
    "sqlite": "SELECT COUNT(*) FROM sqlite_master WHERE name",
    "postgres": "SELECT COUNT(DISTINCT table_name) FROM information_schema.tables WHERE table_name",
}
"""For the engines that can hold a ledger. PostgreSQL lists only the tables on which the account has a right."""


@dataclass(frozen=True)
class Rows:
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    truncated: bool


class Database:
    def __init__(self, settings: Settings, root: Path) -> None:
        self.dialect = dialect_of(settings.database)
        self._zone = settings.timezone
        self.traits = TRAITS.get(self.dialect, Traits())
        self._limits = settings.warehouse
        self.url = _url(settings, self.traits, root)
        self._engine = self._create_engine(settings)
        self._slots = BoundedSemaphore(self._limits.max_queries)
        self._watchers = ThreadPoolExecutor(self._limits.max_queries, "deadline")
        self._probing = Lock()
        self._probe: Any = None
        self._file: Hashable = None

    def version(self) -> Hashable:
        """For a file, a value that changes whenever its data does. None for a server, which gives no such sign."""
        if not self.traits.embedded:
            return None
        try:
            status = os.stat(self.url.database or "")  # noqa: PTH116 - this is on every question's path
        except OSError:
            raise InputError("warehouse.no_file", file=Path(self.url.database or "").name) from None
        file = (status.st_ino, status.st_mtime_ns, status.st_size)
        with self._probing:
            if file != self._file:
                # An open connection would go on reading a file that has been replaced.
                self._disconnect()
                self._file = file
            return file, self._commits()

    def fetch(self, sql: str, max_rows: int, cancel: Event | None = None) -> Rows:
        with self._watched(cancel) as (_, cursor):
            cursor.execute(sql)
            found = cursor.fetchmany(max_rows + 1)
            columns = tuple(column[0] for column in cursor.description)
        return Rows(columns, tuple(tuple(map(cell, row)) for row in found[:max_rows]), len(found) > max_rows)

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        self.version()
        with self._watched(None) as (connection, _):
            yield connection

    def close(self) -> None:
        self._watchers.shutdown()
        self._disconnect()

    @contextmanager
    def _watched(self, cancel: Event | None) -> Iterator[tuple[Connection, Any]]:
        deadline = Deadline(self._limits.deadline_seconds, cancel)
        with self._slot(deadline), self._connection() as connection:
            driver = connection.connection.dbapi_connection
            running = Running(self._engine, driver, connection.connection.cursor())
            watch = Watch(deadline, lambda: self.traits.stop(running))
            self._watchers.submit(watch.keep)
            try:
                yield connection, running.cursor
            except self._faults as error:
                # On a busy host the server's own limit can stop the query before the watch does.
                raise deadline.refusal() or self._named(error, connection) from None
            finally:
                watch.end()
                with suppress(*self._faults):
                    running.cursor.close()
                if watch.fired:
                    connection.invalidate()
            # MySQL ends some stopped queries with no error, and with part of a result.
            if watch.fired and (refusal := deadline.refusal()):
                raise refusal

    @contextmanager
    def _slot(self, deadline: Deadline) -> Iterator[None]:
        while not self._slots.acquire(timeout=POLL_SECONDS):
            if refusal := deadline.refusal():
                raise refusal if refusal.code == "cancelled" else ServiceError("warehouse.busy")
        try:
            if refusal := deadline.refusal():
                raise refusal
            yield
        finally:
            self._slots.release()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            connection = self._engine.connect()
        except self._faults as error:
            raise ServiceError("warehouse.unreachable", cause=self._cause(error)) from None
        with connection:
            try:
                yield connection
            finally:
                self._roll_back(connection)

    def _roll_back(self, connection: Connection) -> None:
        """In the pool's stead, which logs a traceback if the server has gone since it gave its rows."""
        try:
            if connection.in_transaction():
                connection.rollback()
            elif not connection.invalidated:
                self._engine.dialect.do_rollback(connection.connection)
        except self._faults:
            connection.invalidate()

    @property
    def _faults(self) -> tuple[type[Exception], ...]:
        return DBAPIError, OSError, UnicodeError, self._engine.dialect.loaded_dbapi.Error

    def _named(self, error: Any, connection: Connection) -> NexusError:
        """Tells a fault of the query from a fault of the database."""
        cause = self._cause(error)
        lost = connection.invalidated or isinstance(error, OSError)
        if lost or self._engine.dialect.is_disconnect(error, connection.connection, None):
            connection.invalidate()
            return ServiceError("warehouse.unreachable", cause=cause)
        if _OUT_OF_ORDER.search(cause):
            return ServiceError("warehouse.unreachable", cause=cause)
        return Refusal("warehouse.query_failed", cause=cause)

    def _cause(self, error: Exception) -> str:
        cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
        for private in filter(None, (self.url.password, self.url.host, self.traits.embedded and self.url.database)):
            cause = re.sub(rf"(?<!\w){re.escape(str(private))}(?!\w)", "…", cause)
        return cause

    def _commits(self) -> Hashable:
        """SQLite's count of commits, which sees those that reached only the write-ahead log."""
        if self.dialect != "sqlite":
            return None
        try:
            self._probe = self._probe or open_sqlite(self.url.database or "")
            return self._probe.execute("PRAGMA data_version").fetchone()  # type: ignore[no-any-return]
        except self._faults as error:
            raise ServiceError("warehouse.unreachable", cause=self._cause(error)) from None

    def _disconnect(self) -> None:
        self._engine.dispose()
        if self._probe:
            self._probe.close()
            self._probe = None

    def _create_engine(self, settings: Settings) -> Engine:
        try:
            engine = create_engine(
                self.url,
                poolclass=QueuePool,
                pool_size=self._limits.max_queries,
                max_overflow=-1,
                pool_use_lifo=True,
                pool_reset_on_return=None,
                pool_pre_ping=not self.traits.embedded,
                **self.traits.options(self.url, settings),
            )
        except (NoSuchModuleError, ImportError):
            raise InputError("warehouse.no_driver", engine=self.url.drivername) from None
        event.listen(engine, "connect", self._start_session)
        return engine

    def _start_session(self, connection: Any, _record: object) -> None:
        statements = [each.format(seconds=ceil(self._limits.deadline_seconds) + 2) for each in self.traits.session]
        if self._zone and self.traits.set_zone:
            offset = datetime.now(self._zone).isoformat()[-6:]
            statements.append(self.traits.set_zone.format(zone=self._zone.key, offset=offset))
        for statement in statements:
            with closing(connection.cursor()) as cursor:
                cursor.execute(statement)
                if cursor.description:
                    cursor.fetchall()
            if not self.traits.embedded:
                connection.commit()
        if self.dialect in _CATALOGUES:
            self._refuse_a_ledger(connection)

    def _refuse_a_ledger(self, connection: Any) -> None:
        """Whoever may bind a table could otherwise read every user's questions, and the documents hidden from them."""
        with closing(connection.cursor()) as cursor:
            cursor.execute(f"{_CATALOGUES[self.dialect]} IN {LEDGER_TABLES}")
            (found,) = cursor.fetchone()
        connection.rollback()
        if found == len(LEDGER_TABLES):
            connection.close()
            raise InputError("warehouse.reads_a_ledger")


def _url(settings: Settings, traits: Traits, root: Path) -> URL:
    if settings.database is None:
        raise InputError("warehouse.no_database")
    try:
        url = make_url(settings.database.get_secret_value())
    except (ArgumentError, ValueError):
        raise InputError("warehouse.bad_url") from None
    if traits.embedded:
        return url.set(database=str((root / (url.database or "").removeprefix("file:")).resolve()))
    if traits.driver and "+" not in url.drivername:
        backend = "postgresql" if url.drivername == "postgres" else url.drivername
        return url.set(drivername=f"{backend}+{traits.driver}")
    return url
