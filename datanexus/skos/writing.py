"""Terms to RDF, always in the same order, so that a small change gives a small diff."""

from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

from datanexus.errors import InputError
from datanexus.ontology import vocabulary as v
from datanexus.ontology.term import Label, Link, Note, Term
from datanexus.skos.reading import LABELS

PREFIXES = {
    "": v.TERM,
    "dcterms": v.DCTERMS,
    "nexus": v.NEXUS,
    "node": v.NODE,
    "owl": v.OWL,
    "rdfs": v.RDFS,
    "skos": v.SKOS,
    "xsd": v.XSD,
}
LABEL_PREDICATES = {kind: predicate for predicate, kind in LABELS.items()}


def turtle(terms: Iterable[Term]) -> str:
    directives = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items())
    return "\n".join([directives, *(paragraph(term, PREFIXES) for term in _by_iri(terms) if not term.is_empty)])


def paragraph(term: Term, prefixes: Mapping[str, str]) -> str:
    """One term in Turtle, for a file that declares these prefixes."""
    lines = (serialize(triples(term), format=RdfFormat.TURTLE, prefixes=dict(prefixes)) or b"").decode().split("\n")
    return "\n".join(line.replace("\t", "    ", 1) for line in lines if not line.startswith("@prefix"))


def write_rdf(terms: Iterable[Term], syntax: RdfFormat) -> bytes:
    if syntax == RdfFormat.TURTLE:
        return turtle(terms).encode()
    return serialize((triple for term in _by_iri(terms) for triple in triples(term)), format=syntax) or b""


def triples(term: Term, predicates: Container[str] | None = None) -> Iterator[Triple]:
    types = [link for link in term.links if link.predicate == v.TYPE]
    labels = sorted(term.labels, key=lambda label: (label.kind != "pref", label.kind, label.language, label.text))
    said: list[Label | Link | Note] = [*sorted(types), *labels, *sorted(term.notes), *sorted({*term.links} - {*types})]
    if predicates is not None:
        said = [x for x in said if (LABEL_PREDICATES[x.kind] if isinstance(x, Label) else x.predicate) in predicates]
    try:
        subject = node(term.iri)
        yield from (Triple(subject, *_predicate_and_object(each)) for each in said)
    except ValueError as error:
        raise InputError("glossary.not_rdf", term=term.iri, cause=error) from None


def is_iri(text: str) -> bool:
    with suppress(ValueError):
        return bool(NamedNode(text))
    return False


def node(iri: str) -> NamedNode | BlankNode:
    return BlankNode(iri.removeprefix(v.BLANK)) if iri.startswith(v.BLANK) else NamedNode(iri)


def _predicate_and_object(said: Label | Link | Note) -> tuple[NamedNode, NamedNode | BlankNode | Literal]:
    if isinstance(said, Link):
        return NamedNode(said.predicate), node(said.target)
    if isinstance(said, Label):
        return NamedNode(LABEL_PREDICATES[said.kind]), Literal(said.text, language=said.language or None)
    datatype = NamedNode(said.datatype) if said.datatype else None
    return NamedNode(said.predicate), Literal(said.text, language=said.language or None, datatype=datatype)


def _by_iri(terms: Iterable[Term]) -> list[Term]:
    return sorted(terms, key=lambda term: (term.iri.startswith(v.BLANK), term.iri))
