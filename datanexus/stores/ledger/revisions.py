"""A counter for each topic, by which every process sees that another has changed it."""

from sqlalchemy import Column, Integer, String, Table, select

from datanexus.stores.ledger.schema import Transaction, metadata
from datanexus.stores.ledger.upsert import upsert

revisions = Table(
    "revisions",
    metadata,
    Column("topic", String, primary_key=True),
    Column("number", Integer, nullable=False),
)
_ALL = select(revisions)


def bump(tx: Transaction, topic: str) -> int:
    """The row stays locked until the transaction ends, so a topic's writers commit in the order of their numbers."""
    first = upsert(tx, revisions).values(topic=topic, number=1)
    statement = first.on_conflict_do_update(index_elements=["topic"], set_={"number": revisions.c.number + 1})
    return int(tx.execute(statement.returning(revisions.c.number)).scalar_one())


def current(tx: Transaction) -> dict[str, int]:
    return {row.topic: row.number for row in tx.execute(_ALL)}


def put(tx: Transaction, topic: str, number: int) -> None:
    statement = upsert(tx, revisions).values(topic=topic, number=number)
    tx.execute(statement.on_conflict_do_update(index_elements=["topic"], set_={"number": number}))
