"""A vocabulary file in any of the RDF syntaxes. Nothing that it names is fetched: no import, context or entity."""

import json
from typing import Any

from lxml import etree
from pyoxigraph import RdfFormat

from datanexus.errors import InputError
from datanexus.ontology.term import Term
from datanexus.skos.reading import bad_rdf, read_rdf
from datanexus.skos.statements import MAX_DEPTH, refuse_deep_nesting

SYNTAXES = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".jsonld": RdfFormat.JSON_LD,
    ".json": RdfFormat.JSON_LD,
    ".rdf": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
}


def read_vocabulary(text: str, syntax: RdfFormat, name: str) -> dict[str, Term]:
    if syntax == RdfFormat.RDF_XML:
        return read_rdf(_entities_expanded(text, name), syntax, name)
    refuse_deep_nesting(text, name)
    if syntax == RdfFormat.JSON_LD:
        _refuse_long_chains(text, name)
    return read_rdf(text, syntax, name)


def _entities_expanded(text: str, name: str) -> str:
    """By libxml2, which bounds their expansion and the nesting of elements; the RDF parser bounds neither."""
    parser = etree.XMLParser(encoding="utf-8", resolve_entities="internal", no_network=True, load_dtd=False)
    try:
        return etree.tostring(etree.fromstring(text.lstrip().encode(), parser), encoding="unicode")
    except etree.XMLSyntaxError as error:
        raise bad_rdf(RdfFormat.RDF_XML, error.msg, name, error.lineno) from None


def _refuse_long_chains(text: str, name: str) -> None:
    """A context may define each term by another. The parser follows that by recursion, and can crash on it."""

    def check(members: list[tuple[str, Any]]) -> dict[str, Any]:
        given = (value if isinstance(value, list) else [value] for key, value in members if key == "@context")
        if any(isinstance(context, dict) and _chains_too_far(context) for each in given for context in each):
            raise InputError("glossary.too_deep", file=name, limit=MAX_DEPTH)
        return dict(members)

    try:
        json.loads(text, object_pairs_hook=check, parse_int=str)
    except json.JSONDecodeError as error:
        raise bad_rdf(RdfFormat.JSON_LD, error.msg, name, error.lineno) from None


def _chains_too_far(context: dict[str, Any]) -> bool:
    waiting = {term: _rests_on(term, definition) for term, definition in context.items() if term[:1] != "@"}
    for _ in range(MAX_DEPTH):
        waiting = {term: others for term, others in waiting.items() if not waiting.keys().isdisjoint(others)}
    return bool(waiting)


def _rests_on(term: str, definition: Any) -> set[str]:
    said = map(definition.get, ("@id", "@type", "@reverse", "@index")) if isinstance(definition, dict) else [definition]
    names = [each for each in (term, *said) if isinstance(each, str)]
    return {*names, *(prefix for prefix, _, rest in (x.partition(":") for x in names) if rest[:2] != "//")} - {term}
