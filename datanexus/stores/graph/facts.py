"""The ledger's facts as links."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from sqlalchemy import Executable, func, select

from datanexus.ontology import vocabulary as v
from datanexus.stores.batching import batches
from datanexus.stores.graph.elements import EARLIEST, LATEST, Link, Node, implied
from datanexus.stores.ledger import revisions
from datanexus.stores.ledger.facts import TOPIC, facts
from datanexus.stores.ledger.schema import Transaction

LITERAL = v.NEXUS + "literal:"
_COLUMNS = ("id", "subject", "predicate", "object", "datatype", "valid_from", "valid_to", "document", "state")


class FactLink(NamedTuple):
    link: Link
    literal: Node | None
    current: bool


def fact_links(tx: Transaction, turned: Collection[str], since: int = 0) -> Iterator[FactLink]:
    """Those that changed after that revision, streamed; from the start, only the current ones."""
    query = select(*facts.c[_COLUMNS]).where(facts.c.revision > since if since else facts.c.state == "current")
    return _links(tx, query, turned)


def links_from(
    tx: Transaction, subjects: Iterable[str], predicates: Collection[str], turned: Collection[str]
) -> Iterator[Link]:
    current = select(*facts.c[_COLUMNS]).where(facts.c.state == "current", facts.c.predicate.in_(predicates))
    for batch in batches(subjects):
        yield from (each.link for each in _links(tx, current.where(facts.c.subject.in_(batch)), turned))


def _links(tx: Transaction, query: Executable, turned: Collection[str]) -> Iterator[FactLink]:
    rows = tx.execute(query, execution_options={"yield_per": 10_000})
    for number, subject, predicate, target, datatype, start, end, document, state in rows:
        literal = None
        if datatype:
            # It is seen by exactly those who see its subject and its document.
            owner = implied(subject)
            literal = Node(f"{LITERAL}{number}", "literal", target, target, document=document)
            literal = literal._replace(scope=owner.scope or subject, named_row=owner.named_row)
        validity = str(start or EARLIEST), str(end or LATEST)
        ends = (subject, literal.iri) if literal else (target, subject) if predicate in turned else (subject, target)
        link = Link(ends[0], ends[1], predicate, number, *validity, document)
        yield FactLink(link, literal, state == "current")


def revision(tx: Transaction) -> int:
    return revisions.current(tx).get(TOPIC, 0)


def count_changed(tx: Transaction, since: int) -> int:
    return tx.scalar(select(func.count()).where(facts.c.revision > since)) or 0


def newest(tx: Transaction) -> int:
    return tx.scalar(select(func.max(facts.c.id))) or 0


def recorded(tx: Transaction, number: int) -> str:
    """When that fact was recorded, which tells this ledger from a new or restored one."""
    return str(tx.scalar(select(facts.c.recorded_at).where(facts.c.id == number)))


def sources_naming(tx: Transaction, iris: Iterable[str]) -> set[tuple[str, str | None]]:
    """Each of the IRIs that a current fact names, with the document that it came from."""
    queries = (
        select(end, facts.c.document).where(end.in_(batch), facts.c.state == "current", *more).distinct()
        for batch in batches(iris)
        for end, more in ((facts.c.subject, ()), (facts.c.object, (facts.c.datatype.is_(None),)))
    )
    return {(iri, document) for query in queries for iri, document in tx.execute(query)}
