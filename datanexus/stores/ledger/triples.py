"""Every triple that was submitted, what became of it, and the review items that it waits on."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from datetime import datetime

from sqlalchemy import JSON, Column, ColumnElement, Date, DateTime, Integer, String, Table, delete, func, select, update

from datanexus.ontology.triple import Action, Standing, Triple
from datanexus.stores.batching import batches
from datanexus.stores.ledger.queue import items
from datanexus.stores.ledger.schema import Transaction, metadata, now
from datanexus.stores.ledger.upsert import upsert

_GIVEN = [each.name for each in fields(Triple)]

triples = Table(
    "triples",
    metadata,
    Column("key", String, primary_key=True),
    *(Column(name, Date if name.startswith("valid_") else String, index=name == "document") for name in _GIVEN),
    Column("status", String, nullable=False),
    Column("action", String, nullable=False, index=True),
    Column("reason", String, nullable=False),
    Column("unknown_name", String),
    Column("pins", JSON(none_as_null=True)),
    Column("judged_at", DateTime, nullable=False, index=True),
)
waiting = Table(
    "waiting_triples",
    metadata,
    Column("item", Integer, primary_key=True),
    Column("triple", String, primary_key=True, index=True),
)
_QUEUED = triples.c.action == "QUEUE"


@dataclass(frozen=True)
class Submission:
    triple: Triple
    pins: Mapping[str, str] = field(default_factory=dict)
    """The term that a steward chose for a name in it, by the name's review key."""


@dataclass(frozen=True)
class Outcome:
    submission: Submission
    status: Standing
    action: Action
    reason: str
    unknown_name: str | None


@dataclass(frozen=True)
class Earlier:
    action: Action
    reason: str
    pins: Mapping[str, str]


@dataclass(frozen=True)
class Rejection:
    triple: Triple
    reason: str
    at: datetime
    unknown_name: str | None


def earlier(tx: Transaction, keys: Iterable[str]) -> dict[str, Earlier]:
    """What became of each of these triples, if it was submitted before."""
    query = select(triples.c.key, triples.c.action, triples.c.reason, triples.c.pins)
    return {
        key: Earlier(action, reason, pins or {})
        for batch in batches(keys)
        for key, action, reason, pins in tx.execute(query.where(triples.c.key.in_(batch)))
    }


def record(tx: Transaction, outcomes: Iterable[Outcome]) -> None:
    rows = [
        {name: getattr(each.submission.triple, name) for name in ("key", *_GIVEN)}
        | {name: getattr(each, name) for name in ("status", "action", "reason", "unknown_name")}
        | {"pins": dict(each.submission.pins) or None}
        for each in outcomes
    ]
    if rows:
        statement = upsert(tx, triples).values(judged_at=now())
        changing = ("status", "action", "reason", "unknown_name", "pins", "judged_at")
        fresh = {name: statement.excluded[name] for name in changing}
        tx.execute(statement.on_conflict_do_update(index_elements=["key"], set_=fresh), rows)


def wait(tx: Transaction, keys: Collection[str], waits: Collection[tuple[int, str]]) -> None:
    """These triples now wait on just these items. An item weighs what waits on it, and with nothing it is settled."""
    touched = {item for item, _ in waits}
    for batch in batches(keys):
        touched.update(tx.scalars(delete(waiting).where(waiting.c.triple.in_(batch)).returning(waiting.c.item)))
    if waits:
        tx.execute(upsert(tx, waiting).on_conflict_do_nothing(), [{"item": item, "triple": key} for item, key in waits])
    weight = select(func.count()).where(waiting.c.item == items.c.id).scalar_subquery()
    for ids in batches(touched):
        # The concatenation keeps SQLite from choosing the index on `state` over the primary key.
        still_open = update(items).where(items.c.id.in_(ids), items.c.state.concat("") == "open")
        tx.execute(still_open.values(weight=weight))
        tx.execute(still_open.where(items.c.weight == 0).values(state="settled", decided_at=now()))


def waiting_on(tx: Transaction, item_id: int, limit: int | None = None) -> list[Submission]:
    return _where(tx, triples.c.key.in_(select(waiting.c.triple).where(waiting.c.item == item_id)), limit)


def waiting_on_any(tx: Transaction, item_ids: Iterable[int]) -> list[Submission]:
    keys = (select(waiting.c.triple).where(waiting.c.item.in_(batch)) for batch in batches(item_ids))
    return list({each.triple.key: each for some in keys for each in _where(tx, triples.c.key.in_(some))}.values())


def queued(tx: Transaction) -> list[Submission]:
    return _where(tx, _QUEUED)


def still_queued(tx: Transaction, keys: Collection[str]) -> list[Submission]:
    # The concatenation keeps SQLite from choosing the index on `action` over the primary key.
    return _where(tx, triples.c.key.in_(keys) & (triples.c.action.concat("") == "QUEUE"))


def queued_predicates(tx: Transaction) -> list[str]:
    return list(tx.scalars(select(triples.c.predicate).where(_QUEUED).distinct()))


def items_with_predicates(tx: Transaction, predicates: Iterable[str]) -> set[int]:
    """Those on which a triple with one of these predicates, as it was worded, waits."""
    query = select(waiting.c.item).join(triples, triples.c.key == waiting.c.triple)
    return {item for batch in batches(predicates) for item in tx.scalars(query.where(triples.c.predicate.in_(batch)))}


def judged_since(tx: Transaction, moment: datetime) -> list[Submission]:
    return _where(tx, triples.c.judged_at >= moment)


def any_submitted(tx: Transaction) -> bool:
    return tx.scalar(select(triples.c.key).limit(1)) is not None


def rejections(tx: Transaction, limit: int, offset: int) -> list[Rejection]:
    query = select(*triples.c["reason", "judged_at", "unknown_name", *_GIVEN]).where(triples.c.action == "DISCARD")
    rows = tx.execute(query.order_by(triples.c.judged_at.desc(), triples.c.key).limit(limit).offset(offset))
    return [Rejection(Triple(*given), reason, at, name) for reason, at, name, *given in rows]


def unknown_names(tx: Transaction, but_documents: Collection[str]) -> list[tuple[str, int]]:
    """The names for which triples were rejected, most frequent first."""
    name, count = triples.c.unknown_name, func.count()
    shown = func.coalesce(triples.c.document, "").not_in(but_documents)
    query = select(name, count).where(triples.c.action == "DISCARD", name.is_not(None), shown).group_by(name)
    return [(text, times) for text, times in tx.execute(query.order_by(count.desc(), name))]


def tally(tx: Transaction) -> dict[Standing, int]:
    return {row[0]: row[1] for row in tx.execute(select(triples.c.status, func.count()).group_by(triples.c.status))}


def forget_source(tx: Transaction, document: str, keep_passages: Collection[str]) -> list[str]:
    """The keys of the forgotten triples, which may then be submitted anew."""
    kept = set(keep_passages)
    found = tx.execute(select(triples.c.key, triples.c.passage).where(triples.c.document == document))
    gone = [key for key, passage in found if passage not in kept]
    wait(tx, gone, ())
    for batch in batches(gone):
        tx.execute(delete(triples).where(triples.c.key.in_(batch)))
    return gone


def _where(tx: Transaction, which: ColumnElement[bool], limit: int | None = None) -> list[Submission]:
    rows = tx.execute(select(triples.c.pins, *triples.c[*_GIVEN]).where(which).limit(limit))
    return [Submission(Triple(*given), pins or {}) for pins, *given in rows]
