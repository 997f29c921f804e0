"""Who did what, and when. Questions have a table of their own."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Column, DateTime, Index, Integer, String, Table, delete, insert, select

from datanexus.stores.ledger.schema import MAX_KEY_CHARACTERS, Transaction, metadata, now

audit = Table(
    "audit",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", DateTime, nullable=False, index=True),
    Column("actor", String, nullable=False),
    Column("action", String, nullable=False),
    Column("subject", String, nullable=False, index=True),
    Column("detail", JSON, nullable=False),
    Index(None, "actor", "at"),
)


@dataclass(frozen=True)
class Entry:
    id: int
    at: datetime
    actor: str
    action: str
    subject: str
    detail: Mapping[str, Any]


def record(tx: Transaction, actor: str, action: str, subject: str, **detail: Any) -> None:
    record_all(tx, action, subject, [(actor, detail)])


def record_all(tx: Transaction, action: str, subject: str, deeds: Iterable[tuple[str, Mapping[str, Any]]]) -> None:
    """Each deed is an actor and the detail."""
    shared = {"at": now(), "action": action, "subject": subject[:MAX_KEY_CHARACTERS]}
    whole = {"whole_subject": subject} if len(subject) > MAX_KEY_CHARACTERS else {}
    tx.execute(insert(audit), [shared | {"actor": actor, "detail": {**detail, **whole}} for actor, detail in deeds])


def entries(tx: Transaction, subject: str | None = None, limit: int = 100, offset: int = 0) -> list[Entry]:
    """Latest first. `subject` is a LIKE pattern."""
    query = select(audit).order_by(audit.c.id.desc()).limit(limit).offset(offset)
    return [Entry(*row) for row in tx.execute(query.where(audit.c.subject.like(subject)) if subject else query)]


def forget(tx: Transaction, before: datetime) -> None:
    tx.execute(delete(audit).where(audit.c.at < before))
