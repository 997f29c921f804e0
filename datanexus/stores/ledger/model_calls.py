"""What each call to the model used and cost. Prompts and replies are not kept."""

from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import Column, DateTime, Float, Integer, String, Table, func, insert, select

from datanexus.answer import Usage
from datanexus.stores.ledger.schema import Transaction, metadata, now

calls = Table(
    "model_calls",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", DateTime, nullable=False, index=True),
    Column("actor", String, nullable=False),
    Column("purpose", String, nullable=False),
    Column("model", String, nullable=False),
    Column("prompt_tokens", Integer, nullable=False),
    Column("cached_tokens", Integer, nullable=False),
    Column("completion_tokens", Integer, nullable=False),
    Column("cost", Float, nullable=False),
)


@dataclass(frozen=True)
class Spending:
    calls: int
    usage: Usage


def record(tx: Transaction, actor: str, purpose: str, model: str, usage: Usage) -> None:
    tx.execute(insert(calls), {"at": now(), "actor": actor, "purpose": purpose, "model": model, **asdict(usage)})


def spent(tx: Transaction, since: datetime) -> Spending:
    sums = (func.coalesce(func.sum(calls.c[name]), 0) for name in asdict(Usage()))
    count, *totals = tx.execute(select(func.count(), *sums).where(calls.c.at >= since)).one()
    return Spending(count, Usage(*totals))
