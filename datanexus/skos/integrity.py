"""Checks a glossary against the built-in shapes and the workspace's own."""

from collections.abc import Collection, Iterator, Mapping, Sequence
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
_SPARQL = v.SHACL + "sparql"


def violations(glossary: Glossary, around: Collection[str] | None = None) -> list[Violation]:
    """With `around`, only the faults that a change to those terms can bring are sure to be found."""
    everything = [*glossary, *glossary.resources.values()]
    terms = everything if around is None else _neighbourhood(glossary, around)
    core, queried = _built_in()
    found = [*validated(terms, core), *_by_query(terms, queried)]
    if around is not None:
        found = [each for each in found if each.focus in around]
    if glossary.shapes:
        found += validated(everything, glossary.shapes)
    return sorted(set(found), key=lambda each: (not each.is_error, each.shape, each.focus, each.value, each.message))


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


def _neighbourhood(glossary: Glossary, iris: Collection[str]) -> list[Term]:
    found = {iri: term for iri in iris if (term := glossary.described(iri))}
    frontier = list(found.values())
    for term in frontier:
        for parent in term.broader:
            if parent not in found and (above := glossary.described(parent)):
                found[parent] = above
                frontier.append(above)
    return frontier


@cache
def _built_in() -> tuple[list[Term], dict[str, Term]]:
    described = read_turtle(SHAPES.read_text("utf-8"))
    core = [iri for iri, shape in described.items() if iri.startswith(BUILT_IN) and not shape.targets(_SPARQL)]
    return with_blank_nodes(core, described), described


def _by_query(terms: Sequence[Term], shapes: Mapping[str, Term]) -> Iterator[Violation]:
    """pySHACL would run a SPARQL constraint once for each term. The built-in ones are written to be run once for all."""
    store = Store()
    store.extend(Quad(*triple) for term in terms for triple in triples(term))
    for shape in shapes.values():
        for constraint in shape.targets(_SPARQL):
            rows = store.query(shapes[constraint].texts(v.SHACL + "select")[0])
            assert isinstance(rows, QuerySolutions)
            for row in rows:
                value = row["value"].value if row["value"] else ""
                yield Violation(
                    row["this"].value, shape.iri, value=value, is_error=not shape.targets(v.SHACL + "severity")
                )
