"""Edits to the ontology, in the order in which they were made."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any, get_args

from pydantic import TypeAdapter
from sqlalchemy import JSON, Column, DateTime, Integer, String, Table, delete, insert, select

from datanexus.ontology.edits import Edit
from datanexus.stores.ledger import revisions
from datanexus.stores.ledger.schema import Transaction, metadata, now

TOPIC = "edits"

edits = Table(
    "edits",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("edit", JSON, nullable=False),
    Column("actor", String, nullable=False),
    Column("origin", String, nullable=False, index=True),
    Column("made_at", DateTime, nullable=False),
    sqlite_autoincrement=True,
)


@dataclass(frozen=True)
class RecordedEdit:
    id: int
    edit: Edit
    actor: str
    origin: str
    made_at: datetime


def record(tx: Transaction, made: Iterable[Edit], actor: str, origin: str) -> None:
    """`origin`, such as "review:12", is the handle by which they can be undone."""
    if rows := [{"edit": dump(edit), "actor": actor, "origin": origin, "made_at": now()} for edit in made]:
        revisions.bump(tx, TOPIC)
        tx.execute(insert(edits), rows)


def undo(tx: Transaction, origin: str) -> None:
    revisions.bump(tx, TOPIC)
    tx.execute(delete(edits).where(edits.c.origin == origin))


def recorded(tx: Transaction) -> list[RecordedEdit]:
    rows = tx.execute(select(edits).order_by(edits.c.id))
    return [RecordedEdit(row.id, load(row.edit), row.actor, row.origin, row.made_at) for row in rows]


def dump(edit: Edit) -> dict[str, Any]:
    kind = type(edit).__name__
    return {"kind": kind, **_adapter(kind).dump_python(edit, mode="json")}


def load(stored: dict[str, Any]) -> Edit:
    return _adapter(stored["kind"]).validate_python(stored)


@cache
def _adapter(kind: str) -> TypeAdapter[Edit]:
    return TypeAdapter(next(each for each in get_args(Edit) if each.__name__ == kind))
