"""The questions that each user has pinned."""

from dataclasses import dataclass

from sqlalchemy import JSON, Column, DateTime, String, Table, delete, select

from datanexus.stores.ledger.schema import Transaction, metadata, now
from datanexus.stores.ledger.upsert import upsert

pins = Table(
    "pins",
    metadata,
    Column("owner", String, primary_key=True),
    Column("id", String, primary_key=True),
    Column("questions", JSON, nullable=False),
    Column("area", String),
    Column("pinned_at", DateTime, nullable=False),
)


@dataclass(frozen=True)
class Pin:
    id: str
    questions: tuple[str, ...]
    """To be asked in order: a follow-up comes after the questions that it builds on."""
    area: str | None


def add(tx: Transaction, owner: str, pin: Pin) -> None:
    row = {"owner": owner, "id": pin.id, "questions": list(pin.questions), "area": pin.area, "pinned_at": now()}
    tx.execute(upsert(tx, pins).on_conflict_do_nothing(), row)


def listed(tx: Transaction, owner: str) -> list[Pin]:
    query = (
        select(*pins.c["id", "questions", "area"]).where(pins.c.owner == owner).order_by(pins.c.pinned_at, pins.c.id)
    )
    return [Pin(pin_id, tuple(asked), area) for pin_id, asked, area in tx.execute(query)]


def drop(tx: Transaction, owner: str, pin_id: str) -> bool:
    return tx.execute(delete(pins).where(pins.c.owner == owner, pins.c.id == pin_id)).rowcount > 0
