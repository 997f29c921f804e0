"""The stewards' one queue."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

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
    bindparam,
    func,
    or_,
    select,
    update,
)

from datanexus.answer.caller import OPERATOR
from datanexus.ontology.proposal import Proposal, ProposalKind
from datanexus.stores.batching import batches
from datanexus.stores.ledger import edits
from datanexus.stores.ledger.schema import Transaction, metadata, now
from datanexus.stores.ledger.upsert import upsert

State = Literal["open", "approved", "corrected", "remapped", "created", "rejected", "settled"]
DECIDED: tuple[State, ...] = ("approved", "corrected", "remapped", "created", "rejected")
_OF_THE_GLOSSARY = ("draft", "held")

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
    # Holds all that choosing, ordering and counting need, so that none of them reads an item's JSON.
    Index(None, "state", "kind", "weight", "opened_at"),
)
marks = Table(
    "review_marks",
    metadata,
    Column("sort", String, primary_key=True),
    Column("name", String, primary_key=True),
    Column("item", Integer, primary_key=True, index=True),
)


class Mark(NamedTuple):
    """A document that an item quotes, a term or row that it is about, or a user whose question it holds."""

    sort: Literal["document", "about", "asker"]
    name: str


_OPEN: tuple[State] = ("open",)


@dataclass(frozen=True)
class Choice:
    kinds: Collection[ProposalKind] = ()
    """All, if empty."""
    states: Collection[State] = _OPEN
    text: str = ""
    """A part of the title."""
    hidden: Collection[Mark] = ()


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
    marked = {(*mark, ids[each.kind, each.key]) for each in wanted for mark in _marks(each)}
    if marked:
        tx.execute(
            upsert(tx, marks).on_conflict_do_nothing(), [dict(zip(marks.c.keys(), x, strict=True)) for x in marked]
        )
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


def open_keys(tx: Transaction, kind: ProposalKind) -> dict[str, int]:
    """With the id of each."""
    return dict(tx.execute(select(items.c.key, items.c.id).where(*_chosen(Choice((kind,))))).all())


def about(tx: Transaction, iris: Iterable[str]) -> set[int]:
    """The ids of the items that are about any of these terms."""
    marked = select(marks.c.item).where(marks.c.sort == "about")
    return {item for batch in batches(iris) for item in tx.scalars(marked.where(marks.c.name.in_(batch)))}


def get(tx: Transaction, item_id: int) -> Item | None:
    row = tx.execute(select(items).where(items.c.id == item_id)).first()
    return _item(row) if row else None


def listed(tx: Transaction, kind: ProposalKind, state: State) -> list[Item]:
    return page(tx, Choice((kind,), (state,)))


def page(tx: Transaction, choice: Choice, limit: int | None = None, offset: int = 0) -> list[Item]:
    """Open items come heaviest first, decided ones latest first."""
    order = (items.c.weight if "open" in choice.states else items.c.decided_at).desc(), items.c.id
    ids = select(items.c.id).where(*_chosen(choice)).order_by(*order).limit(limit).offset(offset)
    return [_item(row) for row in tx.execute(select(items).where(items.c.id.in_(ids)).order_by(*order))]


def total(tx: Transaction, choice: Choice) -> int:
    return tx.execute(select(func.count()).where(*_chosen(choice))).scalar_one()


def counts(tx: Transaction, choice: Choice) -> dict[tuple[ProposalKind, State], int]:
    query = select(items.c.kind, items.c.state, func.count()).where(*_chosen(choice))
    return {(kind, state): count for kind, state, count in tx.execute(query.group_by(items.c.state, items.c.kind))}


def oldest(tx: Transaction, choice: Choice) -> datetime | None:
    opened: datetime | None = tx.scalar(select(func.min(items.c.opened_at)).where(*_chosen(choice)))
    return opened


def marks_in_use(tx: Transaction) -> set[Mark]:
    return {Mark(*row) for row in tx.execute(select(marks.c.sort, marks.c.name).distinct())}


def marks_of(tx: Transaction, ids: Iterable[int]) -> list[tuple[int, Mark]]:
    rows = (row for batch in batches(ids) for row in tx.execute(select(marks).where(marks.c.item.in_(batch))))
    return [(item, Mark(sort, name)) for sort, name, item in rows]


def move(tx: Transaction, item_id: int, before: State, after: State, actor: str) -> bool:
    """False if someone else moved it first."""
    decided = (
        {"decided_by": actor, "decided_at": now()} if after != "open" else {"decided_by": None, "decided_at": None}
    )
    statement = update(items).where(items.c.id == item_id, items.c.state == before).values(state=after, **decided)
    return tx.execute(statement).rowcount == 1


def _chosen(choice: Choice) -> Iterator[ColumnElement[bool]]:
    yield items.c.state.in_(choice.states)
    if choice.kinds:
        yield items.c.kind.in_(choice.kinds)
    if choice.text:
        yield items.c.title.icontains(choice.text, autoescape=True)
    if choice.hidden:
        sorts = {mark.sort for mark in choice.hidden}
        names = {sort: [mark.name for mark in choice.hidden if mark.sort == sort] for sort in sorts}
        # Written into the statement, as there can be more hidden rows than a statement may have parameters.
        among = {
            sort: bindparam(None, each, String, expanding=True, literal_execute=True) for sort, each in names.items()
        }
        barred = or_(*((marks.c.sort == sort) & marks.c.name.in_(among[sort]) for sort in sorts))
        yield items.c.id.not_in(select(marks.c.item).where(barred))


def _marks(proposal: Proposal) -> Iterator[Mark]:
    """An item that says neither what it is about nor who asked could hold anything that the operator sees."""
    detail = proposal.detail
    if "asker" in detail or not ("about" in detail or proposal.kind in _OF_THE_GLOSSARY):
        yield Mark("asker", detail.get("asker", OPERATOR.name))
    yield from (Mark("document", name) for name in detail.get("documents", ()))
    yield from (Mark("about", iri) for iri in detail.get("about", ()))


def _row(proposal: Proposal) -> dict[str, Any]:
    made = [edits.dump(edit) for edit in proposal.edits]
    return vars(proposal) | {"edits": made, "detail": dict(proposal.detail), "state": "open", "opened_at": now()}


def _item(row: Row[Any]) -> Item:
    made = tuple(edits.load(edit) for edit in row.edits)
    proposal = Proposal(row.kind, row.key, row.title, tuple(row.evidence), made, row.detail, row.weight)
    return Item(row.id, proposal, row.state, row.opened_at, row.decided_by, row.decided_at)
