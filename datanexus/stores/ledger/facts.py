"""Facts. None is ever overwritten or deleted: it is superseded or retracted, and keeps when and by what."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import (
    Column,
    ColumnElement,
    Date,
    DateTime,
    Index,
    Integer,
    String,
    Table,
    insert,
    select,
    union,
    update,
)

from datanexus.ontology.fact import Fact
from datanexus.stores.batching import batches
from datanexus.stores.ledger import revisions, triples
from datanexus.stores.ledger.schema import Transaction, metadata, now

TOPIC = "facts"

facts = Table(
    "facts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("subject", String, nullable=False),
    Column("predicate", String, nullable=False),
    Column("object", String, nullable=False),
    Column("datatype", String),
    Column("subject_label", String, nullable=False),
    Column("object_label", String, nullable=False),
    Column("valid_from", Date),
    Column("valid_to", Date),
    Column("document", String, index=True),
    Column("passage", String),
    Column("evidence", String),
    Column("extractor", String),
    Column("approved_by", String),
    Column("recorded_at", DateTime, nullable=False),
    Column("state", String, nullable=False),
    Column("triple", String, nullable=False, index=True, comment="The submitted triple that it came from."),
    Column("cause", String, comment="For what remains of a superseded fact, the triple that superseded it."),
    Column("ended_at", DateTime),
    Column("ended_by", String, comment="The triple that superseded it, or who retracted it."),
    Column("revision", Integer, nullable=False, index=True),
    Index(None, "subject", "predicate"),
    Index(None, "object", "predicate"),
    sqlite_autoincrement=True,
)
_FACTS = select(*(facts.c[field.name] for field in fields(Fact))).order_by(facts.c.id)
_CURRENT = facts.c.state == "current"


class Statement(NamedTuple):
    """As much of a fact as it takes to find a contradiction."""

    subject: str
    object: str
    valid_from: date | None = None
    valid_to: date | None = None
    document: str | None = None


def current(tx: Transaction) -> list[Fact]:
    return _where(tx, _CURRENT)


def latest(tx: Transaction, limit: int) -> list[Fact]:
    newest_first = _FACTS.where(_CURRENT).order_by(None).order_by(facts.c.id.desc())
    return [Fact(*row) for row in tx.execute(newest_first.limit(limit))]


def numbered(tx: Transaction, numbers: Iterable[int]) -> list[Fact]:
    return [fact for batch in batches(sorted(numbers)) for fact in _where(tx, facts.c.id.in_(batch))]


def changed_since(tx: Transaction, revision: int) -> list[Fact]:
    """Facts recorded, ended or restored after that revision of the topic, each in its present state."""
    return _where(tx, facts.c.revision > revision)


def about(tx: Transaction, iri: str, *, ended: bool = False, limit: int | None = None) -> list[Fact]:
    named = (facts.c.subject == iri) | (facts.c.object == iri)
    return _where(tx, named if ended else named & _CURRENT, limit)


def stated_of(tx: Transaction, subject: str, predicates: Collection[str]) -> list[Fact]:
    return _where(tx, _CURRENT & (facts.c.subject == subject) & facts.c.predicate.in_(predicates))


def using(tx: Transaction, iri: str) -> list[Fact]:
    return _where(tx, _CURRENT & ((facts.c.subject == iri) | (facts.c.object == iri) | (facts.c.predicate == iri)))


def statements(tx: Transaction, predicate: str, **end: str) -> list[Statement]:
    """Those that are current, with that predicate and, if given, that `subject` or `object`."""
    query = select(*(facts.c[name] for name in Statement._fields)).filter_by(predicate=predicate, **end)
    return [Statement(*row) for row in tx.execute(query.where(_CURRENT))]


def iris_in_use(tx: Transaction) -> list[str]:
    subjects, predicates = (select(column).where(_CURRENT) for column in (facts.c.subject, facts.c.predicate))
    objects = select(facts.c.object).where(_CURRENT, facts.c.datatype.is_(None))
    return list(tx.scalars(union(subjects, predicates, objects)))


def add(tx: Transaction, rows: Iterable[Mapping[str, Any]]) -> None:
    if new := list(rows):
        shared = {"recorded_at": now(), "state": "current", "revision": revisions.bump(tx, TOPIC)}
        tx.execute(insert(facts).values(shared), new)


def supersede(tx: Transaction, fact_id: int, by: str, remains: Iterable[Mapping[str, Any]]) -> None:
    """Ends a fact, and records it anew with each set of changes in `remains`."""
    old = tx.execute(select(facts).where(facts.c.id == fact_id)).one()._asdict()
    kept = {name: old[name] for name in old.keys() - {"id", "recorded_at", "state", "revision"}}
    _end(tx, facts.c.id == fact_id, "superseded", by)
    add(tx, (kept | {"cause": by, **changes} for changes in remains))


def undo_supersession(tx: Transaction, by: str, actor: str) -> None:
    _end(tx, facts.c.cause == by, "retracted", actor)
    restored = {"state": "current", "ended_at": None, "ended_by": None, "revision": revisions.bump(tx, TOPIC)}
    tx.execute(update(facts).where(facts.c.state == "superseded", facts.c.ended_by == by).values(restored))


def retract(tx: Transaction, fact_id: int, actor: str) -> bool:
    return _end(tx, facts.c.id == fact_id, "retracted", actor) == 1


def retract_triples(tx: Transaction, keys: Iterable[str], actor: str) -> None:
    for batch in batches(keys):
        _end(tx, facts.c.triple.in_(batch), "retracted", actor)


def retract_source(tx: Transaction, document: str, keep_passages: Collection[str] = ()) -> None:
    """Takes back what was extracted from a document, stored or still waiting, but for the passages that stay."""
    gone = triples.forget_source(tx, document, keep_passages)
    retract_triples(tx, gone, f"document:{document}")


def _end(tx: Transaction, which: ColumnElement[bool], state: str, by: str) -> int:
    ended = {"state": state, "ended_at": now(), "ended_by": by, "revision": revisions.bump(tx, TOPIC)}
    return tx.execute(update(facts).where(which, _CURRENT).values(ended)).rowcount


def _where(tx: Transaction, which: ColumnElement[bool], limit: int | None = None) -> list[Fact]:
    return [Fact(*row) for row in tx.execute(_FACTS.where(which).limit(limit))]
