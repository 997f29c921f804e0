"""The glossary as a person looks through it: by search, down the tree, along links, and one term at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from heapq import nsmallest
from typing import Any

from rapidfuzz import fuzz, process

from datanexus.compiler.formulas import parts
from datanexus.messages import Language, say
from datanexus.ontology import Ontology, depends_on
from datanexus.ontology import vocabulary as v
from datanexus.ontology.bindings import Bindings, Kind
from datanexus.ontology.glossary import fold
from datanexus.ontology.term import LabelKind, Term, id_of
from datanexus.workspace.assembly import Assembled

NEAR = 75
"""How alike, out of 100, a misspelling must be to a label."""
_RELATIONS = {v.IS_A, v.RELATED_TO, v.HAS_PART, v.HAS_VALUE, v.REPLACED_BY}


@dataclass(frozen=True)
class Entry:
    iri: str
    id: str
    label: str
    definition: str | None
    kind: Kind | None
    """What it is bound as."""
    narrower: int
    deprecated: bool


@dataclass(frozen=True)
class Branch:
    entries: tuple[Entry, ...]
    total: int


@dataclass(frozen=True)
class Edge:
    source: str
    predicate: str
    label: str
    target: str


@dataclass(frozen=True)
class Neighbourhood:
    nodes: tuple[Entry, ...]
    edges: tuple[Edge, ...]
    truncated: bool


@dataclass(frozen=True)
class Name:
    text: str
    language: str = ""
    kind: LabelKind = "pref"


@dataclass(frozen=True)
class Article:
    entry: Entry
    labels: tuple[Name, ...]
    definitions: Mapping[str, str]
    owners: tuple[str, ...]
    broader: tuple[Entry, ...]
    related: tuple[Entry, ...]
    sources: tuple[str, ...]
    """The Turtle files, by stem, that say something about it."""
    binding: Mapping[str, Any] | None
    relationships: Mapping[str, Mapping[str, Any]]


def entry(term: Term, ontology: Ontology, language: str) -> Entry:
    glossary = ontology.glossary
    kind = ontology.bindings.kinds.get(term.id) if glossary.get(term.id) is term else None
    narrower = len(glossary.narrower(term.iri))
    return Entry(term.iri, term.id, term.label(language), term.definition(language), kind, narrower, term.deprecated)


def search(text: str, ontology: Ontology, language: str, limit: int) -> list[Entry]:
    """Whole labels first, then those that begin with the text, those that hold it, and those spelled nearly so."""
    glossary, wanted = ontology.glossary, fold(text)
    if not wanted:
        return []
    holding = (label for label in glossary.by_label if wanted in label)
    labels = nsmallest(limit * 4, holding, key=lambda label: (not label.startswith(wanted), len(label), label))
    if not labels:
        near = process.extract(wanted, list(glossary.by_label), scorer=fuzz.ratio, limit=limit, score_cutoff=NEAR)
        labels = [label for label, _, _ in near]
    named = [term.iri] if (term := glossary.get(text.strip())) else []
    iris = dict.fromkeys([*named, *(iri for label in labels for iri in glossary.by_label[label])])
    return [entry(glossary.terms[iri], ontology, language) for iri in list(iris)[:limit]]


def branch(parent: Term | None, ontology: Ontology, language: str, limit: int, offset: int) -> Branch:
    """Those with terms under them come first."""
    glossary = ontology.glossary
    iris = glossary.narrower(parent.iri) if parent else ontology.derived(_roots)
    terms = (glossary.terms[iri] for iri in iris)
    first = nsmallest(offset + limit, terms, key=lambda x: (not glossary.narrower(x.iri), x.label(language).casefold()))
    return Branch(tuple(entry(term, ontology, language) for term in first[offset:]), len(iris))


def neighbourhood(centre: Term, ontology: Ontology, language: Language, depth: int, limit: int) -> Neighbourhood:
    edges, distance, truncated = ontology.derived(_edges), {centre.iri: 0}, False
    frontier = [centre.iri]
    for iri in frontier:
        ends = (end for source, _, target in edges.get(iri, ()) for end in (source, target))
        for end in (each for each in ends if distance[iri] < depth and each not in distance):
            if truncated := len(distance) >= limit:
                break
            distance[end] = distance[iri] + 1
            frontier.append(end)
        if truncated:
            break
    inside = {edge for iri in distance for edge in edges.get(iri, ()) if edge[0] in distance and edge[2] in distance}
    return Neighbourhood(
        tuple(entry(ontology.term(iri), ontology, language) for iri in distance),
        tuple(Edge(a, said, _edge_label(said, ontology, language), b) for a, said, b in sorted(inside)),
        truncated,
    )


def article(term: Term, state: Assembled, language: str) -> Article:
    ontology, bindings = state.ontology, state.ontology.bindings
    shown = entry(term, ontology, language)
    joins = (*bindings.parents.get(term.id, ()), *bindings.children.get(term.id, ())) if shown.kind else ()

    def entries(iris: Iterable[str]) -> tuple[Entry, ...]:
        return tuple(entry(ontology.term(iri), ontology, language) for iri in iris)

    return Article(
        shown,
        tuple(Name(*label) for label in term.labels),
        {note.language: note.text for note in reversed(term.notes) if note.predicate == v.DEFINITION},
        term.texts(v.OWNER),
        entries(term.broader),
        entries(term.targets(v.RELATED_TO)),
        tuple(name for name, terms in state.contents.sources.items() if term.iri in terms),
        binding_of(term.id, bindings) if shown.kind else None,
        {each.id: each.model_dump(mode="json", by_alias=True, exclude_defaults=True) for each in joins},
    )


def binding_of(name: str, bindings: Bindings) -> dict[str, Any] | None:
    """As it would stand in `bindings.yaml`."""
    if not (kind := bindings.kinds.get(name)):
        return None
    section = getattr(bindings, "entities" if kind == "entity" else f"{kind}s")
    return dict(section[name].model_dump(mode="json", by_alias=True, exclude_defaults=True))


@depends_on("links")
def _roots(ontology: Ontology) -> list[str]:
    """With one term of each cycle that hangs under nothing, or the tree would never lead there."""
    glossary = ontology.glossary
    roots = [term.iri for term in glossary if not any(iri in glossary.terms for iri in term.broader)]
    reached = {*roots, *(iri for root in roots for iri in glossary.descendants(root))}
    for iri in sorted(glossary.terms.keys() - reached):
        if iri not in reached and iri in (below := glossary.descendants(iri)):
            roots.append(iri)
            reached.update(below)
    return roots


@depends_on("links", "bindings")
def _edges(ontology: Ontology) -> Mapping[str, list[tuple[str, str, str]]]:
    """Each under both of its ends."""
    glossary, found = ontology.glossary, defaultdict(list)
    meaningful = _RELATIONS | glossary.predicates.keys()
    linked = [
        (x.iri, said, to) for x in glossary for said, to in x.links if said in meaningful and to in glossary.terms
    ]
    bound = [(ontology.term(a).iri, said, ontology.term(b).iri) for a, said, b in _bound_edges(ontology.bindings)]
    for edge in (*bound, *linked):
        found[edge[0]].append(edge)
        found[edge[2]].append(edge)
    return dict(found)


def _bound_edges(bindings: Bindings) -> Iterator[tuple[str, str, str]]:
    for name, metric in bindings.metrics.items():
        yield from ((name, v.CALCULATED_FROM, part) for part in (parts(metric.formula) if metric.formula else ()))
    yield from ((each.child, v.NEXUS + "refersTo", each.parent) for each in bindings.relationships)
    for name in bindings.kinds:
        if (home := bindings.values[name].attribute if name in bindings.values else bindings.home(name)) not in (
            None,
            name,
        ):
            yield name, v.NEXUS + "boundTo", str(home)


def _edge_label(predicate: str, ontology: Ontology, language: Language) -> str:
    declared = ontology.glossary.predicates.get(predicate)
    return declared.label(language) if declared else say(f"glossary.edge_{id_of(predicate)}", language)
