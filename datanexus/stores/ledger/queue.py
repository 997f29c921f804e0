"""The stewards' one queue."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import (
    JSON,
    Column,
    ColumnElement,
    DateTime,
    Index,
    Integer,
    Row,
    String,
    Table,
    UniqueConstraint,
    func,
    select,
    update,
)

from datanexus.ontology.proposal import Proposal, ProposalKind
from datanexus.stores.ledger import edits
from datanexus.stores.ledger.schema import Transaction, batches, metadata, now
from datanexus.stores.ledger.upsert import upsert

State = Literal["open", "approved", "corrected", "remapped", "created", "rejected", "settled"]

items = Table(
    "review_items",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", String, nullable=False),
    Column("key", String, nullable=False),
    Column("title", String, nullable=False),
    Column("evidence", JSON, nullable=False),
    Column("edits", JSON, nullable=False),
    Column("detail", JSON, nullable=False),
    Column("weight", Integer, nullable=False),
    Column("state", String, nullable=False),
    Column("opened_at", DateTime, nullable=False),
    Column("decided_by", String),
    Column("decided_at", DateTime),
    UniqueConstraint("kind", "key"),
    Index(None, "state", "weight"),
    Index(None, "state", "kind", "weight"),
)


@dataclass(frozen=True)
class Item:
    id: int
    proposal: Proposal
    state: State
    opened_at: datetime
    decided_by: str | None
    decided_at: datetime | None


def propose(tx: Transaction, proposals: Iterable[Proposal], *, reopen: Sequence[State] = ("settled",)) -> list[int]:
    """The items' ids, in order. An open item with the same key is brought up to date; a decided one stays decided."""
    wanted = list(proposals)
    rows = {(each.kind, each.key): _row(each) for each in wanted}
    if not rows:
        return []
    statement = upsert(tx, items)
    fresh = {name: statement.excluded[name] for name in ("title", "evidence", "edits", "detail", "weight", "state")}
    undecided = items.c.state == "open"
    for state in reopen:
        undecided |= items.c.state == state
    tx.execute(
        statement.on_conflict_do_update(index_elements=["kind", "key"], set_=fresh, where=undecided),
        list(rows.values()),
    )
    ids = {
        (kind, key): item_id
        for kind in {kind for kind, _ in rows}
        for key, (item_id, _) in states(tx, kind, (key for each, key in rows if each == kind)).items()
    }
    return [ids[each.kind, each.key] for each in wanted]


def states(tx: Transaction, kind: ProposalKind, keys: Iterable[str]) -> dict[str, tuple[int, State]]:
    """The id and state of the item with each key, where there is one."""
    query = select(items.c.key, items.c.id, items.c.state).where(items.c.kind == kind)
    return {
        key: (item_id, state)
        for batch in batches(keys)
        for key, item_id, state in tx.execute(query.where(items.c.key.in_(batch)))
    }


def keys(tx: Transaction, kind: ProposalKind) -> list[str]:
    return list(tx.scalars(select(items.c.key).where(items.c.kind == kind)))


def get(tx: Transaction, item_id: int) -> Item | None:
    row = tx.execute(select(items).where(items.c.id == item_id)).first()
    return _item(row) if row else None


def listed(
    tx: Transaction, kind: ProposalKind | None, state: State, limit: int | None = None, offset: int = 0
) -> list[Item]:
    order = (items.c.weight.desc(), items.c.id) if state == "open" else (items.c.decided_at.desc(),)
    query = select(items).where(_chosen(kind, state)).order_by(*order).limit(limit).offset(offset)
    return [_item(row) for row in tx.execute(query)]


def counts(tx: Transaction) -> dict[tuple[ProposalKind, State], int]:
    query = select(items.c.kind, items.c.state, func.count()).group_by(items.c.kind, items.c.state)
    return {(kind, state): count for kind, state, count in tx.execute(query)}


def oldest_open(tx: Transaction) -> datetime | None:
    opened: datetime | None = tx.scalar(select(func.min(items.c.opened_at)).where(items.c.state == "open"))
    return opened


def move(tx: Transaction, item_id: int, before: State, after: State, actor: str) -> bool:
    """False if someone else moved it first."""
    decided = (
        {"decided_by": actor, "decided_at": now()} if after != "open" else {"decided_by": None, "decided_at": None}
    )
    statement = update(items).where(items.c.id == item_id, items.c.state == before).values(state=after, **decided)
    return tx.execute(statement).rowcount == 1


def _chosen(kind: ProposalKind | None, state: State) -> ColumnElement[bool]:
    return (items.c.state == state) & (items.c.kind == kind) if kind else items.c.state == state


def _row(proposal: Proposal) -> dict[str, Any]:
    made = [edits.dump(edit) for edit in proposal.edits]
    return vars(proposal) | {"edits": made, "detail": dict(proposal.detail), "state": "open", "opened_at": now()}


def _item(row: Row[Any]) -> Item:
    made = tuple(edits.load(edit) for edit in row.edits)
    proposal = Proposal(row.kind, row.key, row.title, tuple(row.evidence), made, row.detail, row.weight)
    return Item(row.id, proposal, row.state, row.opened_at, row.decided_by, row.decided_at)
