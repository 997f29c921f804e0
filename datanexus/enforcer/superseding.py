"""Makes room for a fact that a steward approved over others."""

from collections.abc import Iterator
from datetime import date

from datanexus.enforcer.conflicts import Claim
from datanexus.enforcer.knowledge import Span, overlap, span_of
from datanexus.ontology.fact import Fact
from datanexus.stores.ledger import facts
from datanexus.stores.ledger.schema import Transaction


def supersede_rivals(tx: Transaction, claim: Claim, triple_key: str) -> None:
    """A contradicted fact still holds before and after the time for which it is contradicted."""
    nearby = {fact.id: fact for end in (claim.subject, claim.object) for fact in facts.about(tx, end)}
    for fact in nearby.values():
        held = span_of(fact.valid_from, fact.valid_to)
        if _contradicts(claim, fact) and overlap(held, claim.span):
            facts.supersede(tx, fact.id, triple_key, _remains(held, claim.span))


def _contradicts(claim: Claim, fact: Fact) -> bool:
    signature = claim.signature
    same_subject, same_object = fact.subject == claim.subject, fact.object == claim.object
    return fact.predicate == signature.iri and (
        (signature.one_object and same_subject and not same_object)
        or (signature.one_subject and same_object and not same_subject)
        or (signature.acyclic and (fact.subject, fact.object) == (claim.object, claim.subject))
    )


def _remains(held: Span, taken: Span) -> Iterator[dict[str, date | None]]:
    for start, end in ((held[0], taken[0]), (taken[1], held[1])):
        if start < end:
            yield {"valid_from": None if start == date.min else start, "valid_to": None if end == date.max else end}
