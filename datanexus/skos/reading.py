"""RDF to terms."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from hashlib import blake2b
from itertools import islice
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from datanexus.errors import InputError, Problem, ProblemsError
from datanexus.messages import Message
from datanexus.ontology import vocabulary as v
from datanexus.ontology.term import Label, LabelKind, Link, Note, Term
from datanexus.skos.statements import refuse_deep_nesting

MAX_TRIPLES = 3_000_000
BASE = "urn:datanexus:local/"
"""What a relative IRI is read against, so that it is the same wherever the file lies."""
LABELS: dict[str, LabelKind] = {
    v.SKOS + "prefLabel": "pref",
    v.SKOS + "altLabel": "alt",
    v.SKOS + "hiddenLabel": "hidden",
}
_SPELLINGS = {v.TERM + "IsA": v.IS_A, v.TERM + "RelatedTo": v.RELATED_TO}
_STRING = v.XSD + "string"


def read_turtle(text: str, name: str = "") -> dict[str, Term]:
    refuse_deep_nesting(text, name)
    return read_rdf(text, RdfFormat.TURTLE, name)


def read_rdf(text: str, syntax: RdfFormat, name: str) -> dict[str, Term]:
    """What the text says about each IRI. The parser has no way to fetch anything."""
    try:
        quads = parse(text.replace("\r\n", "\n"), syntax, base_iri=BASE)
        terms = _described(islice(quads, MAX_TRIPLES), name)
        if next(quads, None):
            raise InputError("glossary.too_many_triples", file=name, limit=MAX_TRIPLES)
    except SyntaxError as error:
        cause = error.msg.partition(": ")[2] if error.msg.startswith("Parser error") else error.msg
        raise bad_rdf(syntax, cause, name, error.lineno) from None
    return _blank_nodes_named(terms)


def bad_rdf(syntax: RdfFormat, cause: str, name: str, line: int | None) -> ProblemsError:
    message = Message("glossary.bad_rdf", {"syntax": syntax.name, "cause": cause.rstrip(".")})
    return ProblemsError([Problem(message, name, line)])


def _described(quads: Iterable[Quad], name: str) -> dict[str, Term]:
    said: dict[str, tuple[dict[Any, None], ...]] = defaultdict(lambda: ({}, {}, {}))
    for quad in quads:
        subject, predicate, value = _iri(quad.subject, name), quad.predicate.value, quad.object
        labels, links, notes = said[subject]
        if not isinstance(value, Literal):
            if predicate == v.NARROWER:
                said[_iri(value, name)][1][Link(v.IS_A, subject)] = None
            else:
                links[Link(_SPELLINGS.get(predicate, predicate), _iri(value, name))] = None
        elif predicate in LABELS:
            labels[Label(value.value, value.language or "", LABELS[predicate])] = None
        else:
            language = value.language or ""
            datatype = _STRING if language else value.datatype.value
            notes[Note(predicate, value.value, language, "" if datatype == _STRING else datatype)] = None
    return {iri: Term(iri, tuple(a), tuple(b), tuple(c)) for iri, (a, b, c) in said.items() if a or b or c}


def _iri(node: object, name: str) -> str:
    if isinstance(node, NamedNode):
        return node.value
    if isinstance(node, BlankNode):
        return v.BLANK + node.value
    raise InputError("glossary.quoted_triple", file=name)


def _blank_nodes_named(terms: dict[str, Term]) -> dict[str, Term]:
    """Each after its content, so that reading a file twice gives the same names, and two files never clash."""
    inner = {iri: [to for _, to in term.links if to.startswith(v.BLANK)] for iri, term in terms.items()}
    mentioning = {iri: blanks for iri, blanks in inner.items() if blanks or iri.startswith(v.BLANK)}
    if not mentioning:
        return terms
    names: dict[str, str] = {}

    def renamed(term: Term) -> Term:
        links = dict.fromkeys(Link(predicate, names.get(to, to)) for predicate, to in term.links)
        return replace(term, iri=names.get(term.iri, term.iri), links=tuple(links))

    try:
        for iri in TopologicalSorter(mentioning).static_order():
            if iri.startswith(v.BLANK):
                names[iri] = _blank_name(sorted(renamed(terms.get(iri, Term(iri))).statements))
    except CycleError:
        blanks = dict.fromkeys(
            each for iri, to in mentioning.items() for each in (iri, *to) if each.startswith(v.BLANK)
        )
        salt = _blank_name([(each.labels, each.notes) for each in terms.values()])
        names = {iri: f"{salt}n{number}" for number, iri in enumerate(blanks)}
    return {names.get(iri, iri): renamed(term) if iri in mentioning else term for iri, term in terms.items()}


def _blank_name(content: object) -> str:
    return f"{v.BLANK}b{blake2b(repr(content).encode(), digest_size=10).hexdigest()}"
