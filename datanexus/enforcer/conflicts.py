"""Reasons why a triple whose names are all known still needs a steward. Each rule is one function."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal
from urllib.parse import unquote

from datanexus.enforcer.knowledge import Knowledge, Neighbours, Relation, Span, overlap
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.glossary import reachable
from datanexus.ontology.signature import Signature

Place = Literal["subject", "predicate", "object"]
DISJOINT = v.OWL + "disjointWith"


@dataclass(frozen=True)
class Claim:
    """A triple as it would be stored."""

    subject: str
    signature: Signature
    object: str
    datatype: str | None
    span: Span


@dataclass(frozen=True)
class Quoted:
    """A statement that a reason gives away."""

    ends: tuple[str, str]
    documents: frozenset[str]


@dataclass(frozen=True)
class Clash:
    place: Place
    message: Message
    quotes: tuple[Quoted, ...] | None = ()
    """None if it could rest on any fact."""


def outside_domain(claim: Claim, knowledge: Knowledge) -> Iterator[Clash]:
    if not fits(claim.subject, claim.signature.domain, knowledge):
        yield _clash("subject", "outside_domain", claim, knowledge, kinds=claim.signature.domain)


def outside_range(claim: Claim, knowledge: Knowledge) -> Iterator[Clash]:
    wanted = claim.signature.datatype
    if claim.datatype and not wanted:
        yield _clash("object", "takes_no_literal", claim, knowledge)
    elif not claim.datatype and not fits(claim.object, claim.signature.range, knowledge):
        yield _clash("object", "outside_range", claim, knowledge, kinds=claim.signature.range)


def makes_cycle(claim: Claim, knowledge: Knowledge) -> Iterator[Clash]:
    relation = knowledge.relation(claim.signature.iri) if claim.signature.acyclic else None
    if relation and not _repeats(claim, relation.objects(claim.subject)):
        path = relation.path(claim.object, claim.subject, claim.span)
        if path:
            cycle = " → ".join(label(iri, knowledge) for iri in (claim.subject, *path))
            yield Clash(
                "predicate", Message("enforcer.makes_cycle", {"cycle": cycle}), _quoted(relation, pairwise(path))
            )


def second_object(claim: Claim, knowledge: Knowledge) -> Iterator[Clash]:
    if claim.signature.one_object:
        relation = knowledge.relation(claim.signature.iri)
        if rivals := _rivals(relation.objects(claim.subject), claim.object, claim.span):
            clash = _clash("predicate", "second_object", claim, knowledge, rivals=rivals)
            yield replace(clash, quotes=_quoted(relation, ((claim.subject, each) for each in rivals)))


def second_subject(claim: Claim, knowledge: Knowledge) -> Iterator[Clash]:
    if claim.signature.one_subject:
        relation = knowledge.relation(claim.signature.iri)
        if rivals := _rivals(relation.subjects(claim.object), claim.subject, claim.span):
            clash = _clash("predicate", "second_subject", claim, knowledge, rivals=rivals)
            yield replace(clash, quotes=_quoted(relation, ((each, claim.object) for each in rivals)))


def not_in_formula(claim: Claim, knowledge: Knowledge) -> Iterator[Clash]:
    """A formula is complete: another metric that is not in it takes no part in the result."""
    if claim.signature.iri != v.CALCULATED_FROM:
        return
    ontology, metrics = knowledge.ontology, knowledge.ontology.bindings.metrics
    metric = metrics.get(ontology.term(claim.subject).id)
    if metric and metric.formula and ontology.term(claim.object).id in metrics:
        used = reachable(claim.subject, knowledge.relation(v.CALCULATED_FROM).objects)
        if claim.object not in used:
            yield _clash("predicate", "not_in_formula", claim, knowledge, formula=metric.formula)


def disjoint_kinds(claim: Claim, knowledge: Knowledge) -> Iterator[Clash]:
    if claim.signature.iri == v.IS_A and (pairs := knowledge.ontology.derived(_disjoint)):
        held, gained = knowledge.kinds(claim.subject), knowledge.kinds(claim.object)
        if barred := next(((a, b) for a in sorted(held) for b in pairs.get(a, ()) if b in gained), None):
            yield replace(_clash("predicate", "disjoint_kinds", claim, knowledge, kinds=barred), quotes=None)


RULES = (outside_domain, outside_range, makes_cycle, second_object, second_subject, not_in_formula, disjoint_kinds)


def fits(iri: str, kinds: tuple[str, ...], knowledge: Knowledge) -> bool:
    return not kinds or not knowledge.kinds(iri).isdisjoint(kinds)


def label(iri: str, knowledge: Knowledge) -> str:
    if iri.startswith(v.NEXUS):
        return unquote(iri.rpartition(":")[2])
    glossary = knowledge.ontology.glossary
    term = glossary.predicates.get(iri) or glossary.terms.get(iri)
    return term.label(knowledge.ontology.settings.language) if term else iri


def _repeats(claim: Claim, held: Neighbours) -> bool:
    return any(overlap(span, claim.span) == claim.span for span in held.get(claim.object, ()))


def _rivals(held: Neighbours, own: str, during: Span) -> tuple[str, ...]:
    return tuple(iri for iri, spans in held.items() if iri != own and any(overlap(span, during) for span in spans))


def _quoted(relation: Relation, statements: Iterable[tuple[str, str]]) -> tuple[Quoted, ...]:
    return tuple(Quoted(ends, frozenset(relation.documents.get(ends, ()))) for ends in statements)


def _clash(place: Place, key: str, claim: Claim, knowledge: Knowledge, **more: str | tuple[str, ...]) -> Clash:
    named = {"subject": (claim.subject,), "predicate": (claim.signature.iri,), "object": (claim.object,), **more}
    params = {k: each if isinstance(each, str) else [label(i, knowledge) for i in each] for k, each in named.items()}
    return Clash(place, Message(f"enforcer.{key}", params))


def _disjoint(ontology: Ontology) -> Mapping[str, list[str]]:
    pairs: dict[str, list[str]] = {}
    for term in ontology.glossary:
        for other in term.targets(DISJOINT):
            pairs.setdefault(term.iri, []).append(other)
            pairs.setdefault(other, []).append(term.iri)
    return pairs
