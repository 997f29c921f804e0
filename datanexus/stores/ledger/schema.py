"""The ledger's tables. Each topic's module declares its own on `metadata`."""

import pkgutil
from datetime import UTC, date, datetime, time, tzinfo
from hashlib import sha256
from importlib import import_module
from pathlib import Path

from sqlalchemy import Connection, MetaData

Transaction = Connection
"""Opaque outside `stores.ledger`: it is only handed back to the topics' functions."""

MAX_KEY_CHARACTERS = 500
"""PostgreSQL indexes at most 2,704 bytes."""

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def every_table() -> MetaData:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if not module.ispkg:
            import_module(f"{__package__}.{module.name}")
    return metadata


def now() -> datetime:
    """UTC, without a zone, which SQLite would drop."""
    return datetime.now(UTC).replace(tzinfo=None)


def start_of(day: date, zone: tzinfo | None) -> datetime:
    """The day's first moment in that zone, spelt as `now` is."""
    return datetime.combine(day, time(), zone).astimezone(UTC).replace(tzinfo=None)


def as_key(text: str) -> str:
    return text if len(text) <= MAX_KEY_CHARACTERS else sha256(text.encode()).hexdigest()
