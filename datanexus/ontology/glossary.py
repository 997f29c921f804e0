"""All terms, and the ways to find one."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from datanexus.ontology import vocabulary as v
from datanexus.ontology.predicates import BUILT_IN
from datanexus.ontology.term import Term


def fold(text: str) -> str:
    """One spelling for names that differ only in case, spacing or width."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


@dataclass(frozen=True, eq=False)
class Glossary:
    terms: Mapping[str, Term] = field(default_factory=dict)
    """By IRI."""

    def __iter__(self) -> Iterator[Term]:
        return iter(self.terms.values())

    def __len__(self) -> int:
        return len(self.terms)

    def get(self, name: str) -> Term | None:
        """The term with that IRI or id. A local term wins over an imported one with the same id."""
        return self.terms.get(name) or self.terms.get(v.TERM + name) or self._by_id.get(name)

    def labelled(self, text: str) -> tuple[Term, ...]:
        """The terms that have this label, of any kind and language, but for case, spacing and width."""
        return tuple(self.terms[iri] for iri in self.by_label.get(fold(text), ()))

    def narrower(self, iri: str) -> tuple[str, ...]:
        return tuple(self._narrower.get(iri, ()))

    def ancestors(self, iri: str) -> list[str]:
        return reachable(iri, lambda each: self.terms[each].broader if each in self.terms else ())

    def descendants(self, iri: str) -> list[str]:
        return reachable(iri, self.narrower)

    @cached_property
    def predicates(self) -> Mapping[str, Term]:
        """By IRI: the built-in predicates and the glossary's own."""
        known = {term.iri: term for term in BUILT_IN.values()}
        for term in self:
            if term.iri in known or term.is_predicate:
                known[term.iri] = term.merged(known.get(term.iri, term))
        return known

    @cached_property
    def by_label(self) -> Mapping[str, tuple[str, ...]]:
        """IRIs by folded label."""
        index: dict[str, dict[str, None]] = defaultdict(dict)
        for term in self:
            for label in term.labels:
                index[fold(label.text)][term.iri] = None
        return {text: tuple(iris) for text, iris in index.items()}

    @cached_property
    def _by_id(self) -> Mapping[str, Term]:
        return {term.id: term for term in self}

    @cached_property
    def _narrower(self) -> Mapping[str, list[str]]:
        index = defaultdict(list)
        for term in self:
            for parent in term.broader:
                index[parent].append(term.iri)
        return index


def reachable(start: str, step: Callable[[str], Iterable[str]]) -> list[str]:
    """Everything that one or more steps lead to, nearest first. A cycle leads back to `start`."""
    found: dict[str, None] = {}
    frontier = [start]
    for node in frontier:
        for neighbour in step(node):
            if neighbour not in found:
                found[neighbour] = None
                frontier.append(neighbour)
    return list(found)
