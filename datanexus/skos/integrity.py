"""Checks a glossary against the built-in shapes and the workspace's own."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from pyoxigraph import Quad, QuerySolutions, Store

from datanexus.messages import Message
from datanexus.ontology import vocabulary as v
from datanexus.ontology.glossary import Glossary, with_blank_nodes
from datanexus.ontology.term import Term, id_of
from datanexus.skos.reading import read_turtle
from datanexus.skos.shacl import Violation, validated
from datanexus.skos.writing import triples

SHAPES = Path(__file__).with_name("shapes.ttl")
BUILT_IN = v.NEXUS + "shape:"
_SPARQL, _SEVERITY = v.SHACL + "sparql", v.SHACL + "severity"


def violations(glossary: Glossary) -> list[Violation]:
    everything = [*glossary, *glossary.resources.values()]
    return _in_order([*_built_in_violations(everything, _built_in()), *_own_violations(glossary)])


def errors_around(glossary: Glossary, iris: Collection[str]) -> list[Violation]:
    """The errors that a change to those terms can bring. Each built-in one shows in the term's own statements."""
    terms = [term for iri in iris if (term := glossary.described(iri))]
    shapes = [shape for shape in _built_in() if not shape.targets(_SEVERITY)]
    return _in_order(x for x in (*_built_in_violations(terms, shapes), *_own_violations(glossary)) if x.is_error)


def message(violation: Violation, glossary: Glossary, language: str) -> Message:
    def named(iri: str) -> str:
        term = glossary.described(iri)
        return (
            iri if not term else term.id if term.label(language) == term.id else f"{term.label(language)} ({term.id})"
        )

    if violation.shape.startswith(BUILT_IN):
        return Message(
            f"shapes.{id_of(violation.shape)}", {"term": named(violation.focus), "value": named(violation.value)}
        )
    return Message("shapes.own", {"term": named(violation.focus), "message": violation.message})


def _in_order(found: Iterable[Violation]) -> list[Violation]:
    return sorted(set(found), key=lambda each: (not each.is_error, each.shape, each.focus, each.value, each.message))


def _own_violations(glossary: Glossary) -> list[Violation]:
    return validated([*glossary, *glossary.resources.values()], glossary.shapes) if glossary.shapes else []


@cache
def _described() -> dict[str, Term]:
    return read_turtle(SHAPES.read_text("utf-8"))


def _built_in() -> list[Term]:
    return [shape for iri, shape in _described().items() if iri.startswith(BUILT_IN)]


def _built_in_violations(terms: Sequence[Term], shapes: Sequence[Term]) -> list[Violation]:
    core = with_blank_nodes((shape.iri for shape in shapes if not shape.targets(_SPARQL)), _described())
    return [*validated(terms, core), *_by_query(terms, shapes)]


def _by_query(terms: Sequence[Term], shapes: Sequence[Term]) -> Iterator[Violation]:
    """pySHACL would run a SPARQL constraint once for each term. The built-in ones can be run once for all."""
    queries = [(x, _described()[iri].texts(v.SHACL + "select")[0]) for x in shapes for iri in x.targets(_SPARQL)]
    seen = {v.TYPE, *(v.SKOS + name for _, query in queries for name in re.findall(r"skos:(\w+)", query))}
    store = Store()
    store.extend(Quad(*triple) for term in terms for triple in triples(term, seen))
    for shape, query in queries:
        rows = store.query(query)
        assert isinstance(rows, QuerySolutions)
        for row in rows:
            value = row["value"].value if row["value"] else ""
            yield Violation(row["this"].value, shape.iri, value=value, is_error=not shape.targets(_SEVERITY))
