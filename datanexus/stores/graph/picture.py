"""All of the graph but its facts: the ontology and the structure of documents. Only what changed is drawn again."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import xor
from typing import NamedTuple

from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.stores.graph.elements import Link, Node, fingerprint, stated
from datanexus.stores.graph.influence import turned_round
from datanexus.stores.graph.terms import bound_kind, links_of, node_of
from datanexus.stores.ledger.document_graph import Step

_DOCUMENTS = ""


class Part(NamedTuple):
    nodes: tuple[Node, ...] = ()
    links: tuple[Link, ...] = ()


class Change(NamedTuple):
    put: list[Node]
    erased: list[str]
    linked: list[Link]
    unlinked: list[Link]

    @property
    def size(self) -> int:
        return len(self.put) + len(self.erased) + len(self.linked) + len(self.unlinked)


@dataclass(frozen=True)
class Picture:
    ontology: Ontology | None = None
    parts: Mapping[str, Part] = field(default_factory=dict)
    """By the IRI of the term that states it; one more holds the documents."""
    digest: int = 0
    """Equal for equal pictures, in any process."""

    @property
    def turned(self) -> frozenset[str]:
        """The predicates whose links are drawn from object to subject."""
        return self.ontology.derived(turned_round) if self.ontology else frozenset()

    def of(self, ontology: Ontology) -> "Picture":
        if ontology is self.ontology:
            return self
        bound = {term.iri: term for term in map(ontology.term, ontology.bindings.kinds)}
        parts = {}
        for iri in self._outdated(ontology, bound):
            term = ontology.glossary.terms.get(iri) or bound.get(iri)
            parts[iri] = Part((node_of(term, ontology),), tuple(set(links_of(term, ontology)))) if term else Part()
        return replace(self._with(parts), ontology=ontology)

    def with_structure(self, steps: Iterable[Step]) -> "Picture":
        nodes, links = {}, set()
        for document, source, source_name, predicate, target, target_name in steps:
            links.add(stated(document, source, predicate, target, document=document))
            if predicate == v.NEXUS + "CONTAINS":
                for iri, name in ((source, source_name), (target, target_name)):
                    nodes[iri] = Node(iri, "passage", name, name, document=document)
        return self._with({_DOCUMENTS: Part(tuple(nodes.values()), tuple(links))})

    def since(self, earlier: "Picture") -> Change:
        sides = ((earlier.parts, self.parts), (self.parts, earlier.parts))
        old, new = ([part for key, part in own.items() if other.get(key) is not part] for own, other in sides)
        return difference(old, new)

    def _outdated(self, ontology: Ontology, bound: Iterable[str]) -> set[str]:
        old = self.ontology
        if old is None or _inverses(old) != _inverses(ontology) or self.turned != ontology.derived(turned_round):
            return {*self.parts, *ontology.glossary.terms, *bound} - {_DOCUMENTS}
        changed = ontology.glossary.changed_since(old.glossary)
        rebound = any(_binding(iri, old) != _binding(iri, ontology) for iri in changed)
        if rebound or old.bindings is not ontology.bindings:
            return {*changed, *bound, *(old.term(name).iri for name in old.bindings.kinds)}
        # A formula is shown with the labels of its parts.
        return changed | {ontology.term(name).iri for name, each in ontology.bindings.metrics.items() if each.formula}

    def _with(self, parts: Mapping[str, Part]) -> "Picture":
        swapped = (each for key, part in parts.items() for each in (part, self.parts.get(key, Part())))
        marks = (mark for part in swapped for mark in (*map(fingerprint, part.nodes), *(x.key for x in part.links)))
        return replace(self, parts={**self.parts, **parts}, digest=reduce(xor, marks, self.digest))


def difference(old: list[Part], new: list[Part]) -> Change:
    old_nodes, new_nodes = ({node.iri: node for part in side for node in part.nodes} for side in (old, new))
    old_links, new_links = ({link for part in side for link in part.links} for side in (old, new))
    put = [node for iri, node in new_nodes.items() if old_nodes.get(iri) != node]
    return Change(put, list(old_nodes.keys() - new_nodes), list(new_links - old_links), list(old_links - new_links))


def _inverses(ontology: Ontology) -> dict[str, tuple[str, ...]]:
    """What decides which statements become links, and which way they point."""
    return {iri: term.targets(v.INVERSE_OF) for iri, term in ontology.glossary.predicates.items()}


def _binding(iri: str, ontology: Ontology) -> str | None:
    term = ontology.glossary.terms.get(iri)
    return term.id if term and bound_kind(term, ontology) else None
