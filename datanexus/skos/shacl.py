"""Runs pySHACL on terms, giving it only the statements that the shapes can see."""

import logging
from collections.abc import Collection, Container, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any

import rdflib.plugins.sparql
from pyshacl import Validator
from pyshacl.graph_abstraction import DataGraph
from rdflib import RDF, SH, BNode, Graph, Literal, URIRef

from datanexus.errors import InputError
from datanexus.ontology import vocabulary as v
from datanexus.ontology.term import Link, Note, Term, id_of
from datanexus.skos.writing import LABEL_PREDICATES

# Else `FROM <url>` in a shape's query would be fetched.
rdflib.plugins.sparql.SPARQL_LOAD_GRAPHS = False
# rdflib logs a traceback for each literal that does not fit its datatype, which is for a shape to report.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)

SUBCLASS_OF = v.RDFS + "subClassOf"
_SEEING_ALL = {v.SHACL + name for name in ("closed", "select", "ask")}


@dataclass(frozen=True)
class Violation:
    focus: str
    shape: str
    message: str = ""
    path: str = ""
    value: str = ""
    is_error: bool = True


def validated(terms: Iterable[Term], shapes: Collection[Term]) -> list[Violation]:
    data, rules = rdflib_graph(terms, seen_by(shapes)), rdflib_graph(shapes)
    try:
        validator: Any = Validator(DataGraph.from_rdflib(data), shacl_graph=rules, options={"inplace": True})
        _, report, _ = validator.run()
    # A faulty shape raises whatever its part does, down to rdflib's bare `Exception` for an undeclared prefix.
    except Exception as error:  # noqa: BLE001
        raise InputError("shapes.unusable", cause=str(error).partition("\n")[0]) from None
    results = report.objects(report.value(None, RDF.type, SH.ValidationReport), SH.result)
    return [_violation(dict(report.predicate_objects(result))) for result in results]


def seen_by(shapes: Collection[Term]) -> set[str] | None:
    """The predicates on which the shapes' verdicts can depend, or None if they can depend on any."""
    said = {each.predicate for shape in shapes for each in shape.predicated}
    if said & _SEEING_ALL:
        return None
    return {v.TYPE, SUBCLASS_OF, *(link.target for shape in shapes for link in shape.links)}


def rdflib_graph(terms: Iterable[Term], predicates: Container[str] | None = None) -> Graph:
    graph = Graph()
    node = cache(lambda iri: BNode(iri.removeprefix(v.BLANK)) if iri.startswith(v.BLANK) else URIRef(iri))
    for term in terms:
        labels = (Note(LABEL_PREDICATES[kind], text, language) for text, language, kind in term.labels)
        for said in chain(term.predicated, labels):
            if predicates is None or said.predicate in predicates:
                value = node(said.target) if isinstance(said, Link) else _literal(said)
                graph.add((node(term.iri), node(said.predicate), value))
    return graph


def _literal(note: Note) -> Literal:
    return Literal(note.text, note.language or None, note.datatype or None, normalize=False)


def _violation(result: dict[Any, Any]) -> Violation:
    path = result.get(SH.resultPath)
    return Violation(
        str(result[SH.focusNode]),
        str(result[SH.sourceShape]),
        str(result.get(SH.resultMessage) or id_of(result[SH.sourceConstraintComponent])),
        str(path) if isinstance(path, URIRef) else "",
        str(result.get(SH.value, "")),
        result[SH.resultSeverity] == SH.Violation,
    )
