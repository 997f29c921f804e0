"""A vocabulary file in any of the RDF syntaxes. Nothing that it names is fetched: no import, context or entity."""

from lxml import etree
from pyoxigraph import RdfFormat

from datanexus.errors import Problem, ProblemsError
from datanexus.messages import Message
from datanexus.ontology.term import Term
from datanexus.skos.reading import read_rdf
from datanexus.skos.statements import refuse_deep_nesting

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
    return read_rdf(text, syntax, name)


def _entities_expanded(text: str, name: str) -> str:
    """By libxml2, which bounds their expansion and the nesting of elements; the RDF parser bounds neither."""
    parser = etree.XMLParser(encoding="utf-8", resolve_entities="internal", no_network=True, load_dtd=False)
    try:
        return etree.tostring(etree.fromstring(text.lstrip().encode(), parser), encoding="unicode")
    except etree.XMLSyntaxError as error:
        message = Message("glossary.bad_rdf", {"syntax": "RDF/XML", "cause": error.msg})
        raise ProblemsError([Problem(message, name, error.lineno)]) from None
