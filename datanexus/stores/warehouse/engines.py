"""What differs between engines: how a connection is made read-only, and how a running query is stopped."""

import sqlite3
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine
from sqlalchemy.dialects import registry

from datanexus.settings import Settings

CONNECT_SECONDS = 10
MAX_SQLITE_VALUE_BYTES = 100_000_000

# SQLAlchemy would read the metadata of every installed package to find it.
registry.register("duckdb", "duckdb_engine", "Dialect")


@dataclass(frozen=True)
class Running:
    """A query under way, as the driver's own objects."""

    engine: Engine
    connection: Any
    cursor: Any


def _no_options(url: URL, settings: Settings) -> dict[str, Any]:
    return {}


def _cancel(running: Running) -> None:
    (running.cursor if hasattr(running.cursor, "cancel") else running.connection).cancel()


@dataclass(frozen=True)
class Traits:
    driver: str | None = None
    """The one to use when the URL names none."""
    options: Callable[[URL, Settings], dict[str, Any]] = _no_options
    session: tuple[str, ...] = ()
    """Run on each new connection. `{seconds}` lies a little past the deadline, in case this process dies first."""
    stop: Callable[[Running], None] = _cancel
    embedded: bool = False
    enforces_keys: bool = False
    set_zone: str | None = None


def open_sqlite(path: str) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{Path(path).as_uri()}?mode=ro", uri=True, check_same_thread=False)
    connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_SQLITE_VALUE_BYTES)
    connection.text_factory = lambda stored: stored.decode(errors="replace")
    return connection


def _sqlite(url: URL, settings: Settings) -> dict[str, Any]:
    return {"creator": lambda: open_sqlite(url.database or "")}


def _duckdb(url: URL, settings: Settings) -> dict[str, Any]:
    closed = {"enable_external_access": False, "autoinstall_known_extensions": False}
    return {"connect_args": {"read_only": True, "config": {k: v for k, v in closed.items() if k not in url.query}}}


def _postgres(url: URL, settings: Settings) -> dict[str, Any]:
    silence = {"keepalives_idle": CONNECT_SECONDS, "tcp_user_timeout": 1000 * CONNECT_SECONDS}
    return {"connect_args": {"connect_timeout": CONNECT_SECONDS, "application_name": "datanexus", **silence}}


def _mysql(url: URL, settings: Settings) -> dict[str, Any]:
    return {
        "connect_args": {
            "connect_timeout": CONNECT_SECONDS,
            "read_timeout": ceil(settings.warehouse.deadline_seconds) + CONNECT_SECONDS,
        }
    }


def _trino(url: URL, settings: Settings) -> dict[str, Any]:
    return {"connect_args": {"timezone": settings.timezone.key} if settings.timezone else {}}


def _interrupt(running: Running) -> None:
    running.connection.interrupt()


def _cancel_postgres(running: Running) -> None:
    getattr(running.connection, "cancel_safe", running.connection.cancel)()


def _kill_query(running: Running) -> None:
    with closing(running.engine.raw_connection()) as other, closing(other.cursor()) as cursor:
        cursor.execute(f"KILL QUERY {running.connection.thread_id():d}")


TRAITS: Mapping[str, Traits] = {
    "sqlite": Traits(None, _sqlite, ("PRAGMA query_only = ON",), _interrupt, embedded=True, enforces_keys=True),
    "duckdb": Traits(
        None, _duckdb, (), _interrupt, embedded=True, enforces_keys=True, set_zone="SET GLOBAL TimeZone = '{zone}'"
    ),
    "postgres": Traits(
        "psycopg",
        _postgres,
        (
            "SET default_transaction_read_only = on",
            "SET standard_conforming_strings = on",
            "SET statement_timeout = '{seconds}s'",
        ),
        _cancel_postgres,
        set_zone="SET TIME ZONE '{zone}'",
        enforces_keys=True,
    ),
    "mysql": Traits(
        "pymysql",
        _mysql,
        (
            "SET SESSION TRANSACTION READ ONLY",
            # Under this mode the server would end a string at a place where the gate does not.
            "SET SESSION sql_mode = REPLACE(@@sql_mode, 'NO_BACKSLASH_ESCAPES', '')",
        ),
        _kill_query,
        # Zones have names only on a server whose zone tables were loaded.
        set_zone="SET time_zone = IF(CONVERT_TZ(NOW(), '+00:00', '{zone}') IS NULL, '{offset}', '{zone}')",
        enforces_keys=True,
    ),
    "snowflake": Traits(
        session=("ALTER SESSION SET STATEMENT_TIMEOUT_IN_SECONDS = {seconds}",),
        set_zone="ALTER SESSION SET TIMEZONE = '{zone}'",
    ),
    "trino": Traits(options=_trino),
    "oracle": Traits(enforces_keys=True),
    "tsql": Traits(enforces_keys=True),
}
