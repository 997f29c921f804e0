"""The ledger: the one home of all that changes while DataNexus runs."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from threading import RLock
from time import monotonic, sleep
from typing import TYPE_CHECKING

from sqlalchemy import URL, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DatabaseError, DataError, InterfaceError, OperationalError

from datanexus.errors import InputError, ServiceError
from datanexus.stores.ledger import revisions
from datanexus.stores.ledger.group_commit import GroupCommit, Work
from datanexus.stores.ledger.migrations import FORMAT, format_of, migrate
from datanexus.stores.ledger.schema import Transaction

if TYPE_CHECKING:
    from datanexus.stores import Stores

LOCK_WAIT_SECONDS = 60
_PRAGMAS = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON"


class Ledger:
    def __init__(self, stores: "Stores") -> None:
        self.url = ledger_url(stores.settings.ledger.get_secret_value(), stores.root)
        self._embedded = self.url.get_backend_name() == "sqlite"
        if not (self._embedded or find_spec("psycopg")):
            raise InputError("ledger.no_driver")
        if _is_the_warehouse(self.url, stores):
            raise InputError("ledger.is_warehouse")
        self._one_writer = RLock()
        self._write_failed = False
        self._engine = create_engine(
            self.url,
            json_serializer=partial(json.dumps, ensure_ascii=False),
            hide_parameters=True,
            pool_pre_ping=not self._embedded,
            max_overflow=-1 if self._embedded else 20,
            connect_args={"timeout": LOCK_WAIT_SECONDS} if self._embedded else {"connect_timeout": 10},
        )
        if self._embedded:
            Path(self.url.database or "").parent.mkdir(parents=True, exist_ok=True)
            event.listen(self._engine, "connect", _tune_sqlite)
        self._group = GroupCommit(self.write if self._embedded else self._begin)
        with self.read() as tx:
            current = format_of(tx) == FORMAT
        if not current:
            with self.write() as tx:
                migrate(tx)

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        with _faults_named(), self._engine.connect() as tx:
            yield tx

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """All or nothing, and on disk when the block ends. Do not nest."""
        # Threads queue on a lock rather than in SQLite's busy handler, which sleeps between tries.
        with self._one_writer, self._begin() as tx:
            yield tx

    def append(self, work: Work) -> None:
        """A small write that reads nothing first. It is on disk on return, in one commit with other threads'."""
        self._group.write(work)

    def revisions(self) -> dict[str, int]:
        with self.read() as tx:
            return revisions.current(tx)

    def probe(self) -> None:
        """A full disk still reads. A write may wait behind a long one, so it is tried only after one has failed."""
        self.revisions()
        if self._write_failed:
            with self.write() as tx:
                revisions.bump(tx, "probe")

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _begin(self) -> Iterator[Transaction]:
        try:
            with _faults_named(), self._engine.begin() as tx:
                if self._embedded:
                    tx.exec_driver_sql("BEGIN IMMEDIATE")
                yield tx
        except ServiceError:
            self._write_failed = True
            raise
        self._write_failed = False


def ledger_url(setting: str, root: Path) -> URL:
    try:
        url = make_url(setting)
    except (ArgumentError, ValueError):
        raise InputError("ledger.bad_url") from None
    if url.get_backend_name() == "postgresql":
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or not url.database:
        raise InputError("ledger.bad_url")
    return url.set(database=str((root / url.database).resolve()))


def _is_the_warehouse(url: URL, stores: "Stores") -> bool:
    database = stores.settings.database.get_secret_value() if stores.settings.database else ""
    with suppress(InputError):
        other = ledger_url(database, stores.root)
        return other.database == url.database if url.get_backend_name() == "sqlite" else other == url
    return False


def _tune_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None
    deadline = monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            return connection.executescript(_PRAGMAS).close()
        except sqlite3.OperationalError as error:
            # SQLite does not wait to turn a new file to WAL, which processes that start together all try.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or monotonic() > deadline:
                raise
            sleep(0.01)


@contextmanager
def _faults_named() -> Iterator[None]:
    try:
        yield
    except UnicodeEncodeError:
        raise InputError("ledger.unstorable") from None
    except (DatabaseError, InterfaceError) as error:
        if isinstance(error, DataError) and "NUL" in str(error.orig):
            raise InputError("ledger.unstorable") from None
        # SQLite reports a damaged file as a bare DatabaseError. Its other subclasses are faults of ours.
        if type(error) is not DatabaseError and not isinstance(error, OperationalError | InterfaceError):
            raise
        raise ServiceError("ledger.ledger_failed", cause=str(error.orig).partition("\n")[0]) from error
