"""All terms, and the ways to find one."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from datanexus.ontology import vocabulary as v
from datanexus.ontology.predicates import BUILT_IN
from datanexus.ontology.term import Term, id_of

Node = TypeVar("Node", bound=Hashable)
Index = Mapping[str, tuple[str, ...]]
Keys = Callable[[Term], Iterable[str]]


def fold(text: str) -> str:
    """One spelling for names that differ only in case, spacing or width."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


@dataclass(frozen=True, eq=False)
class Glossary:
    terms: Mapping[str, Term] = field(default_factory=dict)
    """By IRI."""
    resources: Mapping[str, Term] = field(default_factory=dict)
    """All else that the files describe: schemes, shapes, blank nodes."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """The IRI for each name in the bindings that is not an id."""

    def __iter__(self) -> Iterator[Term]:
        return iter(self.terms.values())

    def __len__(self) -> int:
        return len(self.terms)

    def get(self, name: str) -> Term | None:
        """The term with that IRI or id. A local term wins over an imported one with the same id."""
        return self.terms.get(name) or self.terms.get(self.aliases.get(name, "")) or self.with_id(name)

    def with_id(self, name: str) -> Term | None:
        return self.terms.get(v.TERM + name) or next((self.terms[iri] for iri in self._by_id.get(name, ())), None)

    def described(self, iri: str) -> Term | None:
        """The term or other resource."""
        return self.terms.get(iri) or self.resources.get(iri)

    def labelled(self, text: str) -> tuple[Term, ...]:
        """The terms that have this label, of any kind and language, but for case, spacing and width."""
        return tuple(self.terms[iri] for iri in self.by_label.get(fold(text), ()))

    def preferring(self, text: str) -> list[Term]:
        """The terms whose preferred label this is. A deprecated one counts only if there is no other."""
        terms = [
            term
            for term in self.labelled(text)
            if any(label.kind == "pref" and fold(label.text) == fold(text) for label in term.labels)
        ]
        return [term for term in terms if not term.deprecated] or terms

    def narrower(self, iri: str) -> tuple[str, ...]:
        return self._narrower.get(iri, ())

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
    def shapes(self) -> tuple[Term, ...]:
        """The workspace's own SHACL shapes, with the blank nodes that they are made of."""
        statements = ((each.iri, each.predicated) for each in self.resources.values())
        shapes = [iri for iri, said in statements if any(each.predicate.startswith(v.SHACL) for each in said)]
        return tuple(with_blank_nodes(shapes, self.resources))

    @cached_property
    def by_label(self) -> Index:
        """IRIs by folded label."""
        return _index(self, _KEYS["by_label"])

    @cached_property
    def _by_id(self) -> Index:
        return _index(self, _KEYS["_by_id"])

    @cached_property
    def _narrower(self) -> Index:
        return _index(self, _KEYS["_narrower"])

    def changed_since(self, earlier: "Glossary") -> set[str]:
        """The IRIs of the terms that were added, removed or changed."""
        return differing(earlier.terms, self.terms)

    def updated(self, changes: Mapping[str, Term | None], *, patch_indexes: bool = True) -> "Glossary":
        """With these terms or resources put in, or for None taken out. Other terms stay the same objects."""
        terms, resources = dict(self.terms), dict(self.resources)
        for iri, term in changes.items():
            home = None if term is None else terms if term.is_term else resources
            for each in (terms, resources):
                if each is not home:
                    each.pop(iri, None)
            if term and home is not None:
                home[iri] = term
        glossary = Glossary(terms, resources, self.aliases)
        if patch_indexes:
            gone, come = ([each[iri] for iri in changes if iri in each] for each in (self.terms, terms))
            for name in _KEYS.keys() & vars(self).copy():
                vars(glossary)[name] = _patched(vars(self)[name], _KEYS[name], gone, come)
            if "predicates" in vars(self) and not any(t.is_predicate or t.iri in self.predicates for t in gone + come):
                vars(glossary)["predicates"] = self.predicates
        return glossary

    def aliased(self, aliases: Mapping[str, str]) -> "Glossary":
        names = dict.fromkeys(self.aliases.values(), "") | {iri: name for name, iri in aliases.items()}
        renamed = {iri: replace(self.terms[iri], alias=name) for iri, name in names.items() if iri in self.terms}
        glossary = self.updated(renamed)
        vars(glossary)["aliases"] = aliases
        return glossary


_KEYS: dict[str, Keys] = {
    "by_label": lambda term: {fold(label.text) for label in term.labels},
    "_by_id": lambda term: (id_of(term.iri),),
    "_narrower": lambda term: term.broader,
}


def _index(terms: Iterable[Term], keys: Keys) -> dict[str, tuple[str, ...]]:
    index = defaultdict(list)
    for term in terms:
        for key in keys(term):
            index[key].append(term.iri)
    return {key: tuple(sorted(iris)) for key, iris in index.items()}


def _patched(index: Index, keys: Keys, gone: Iterable[Term], come: Iterable[Term]) -> Index:
    lost, gained, patched = _index(gone, keys), _index(come, keys), dict(index)
    for key in lost.keys() | gained.keys():
        if iris := set(patched.pop(key, ())).difference(lost.get(key, ())).union(gained.get(key, ())):
            patched[key] = tuple(sorted(iris))
    return patched


def differing(before: Mapping[str, Term], after: Mapping[str, Term]) -> set[str]:
    if before is after:
        return set()
    changed = {iri for iri, term in after.items() if (old := before.get(iri)) is not term and old != term}
    return changed | (before.keys() - after.keys())


def with_blank_nodes(iris: Iterable[str], described: Mapping[str, Term]) -> list[Term]:
    found = [described[iri] for iri in iris]
    seen = {each.iri for each in found}
    for each in found:
        for _, target in each.links:
            if target.startswith(v.BLANK) and target not in seen and target in described:
                seen.add(target)
                found.append(described[target])
    return found


def reachable(start: Node, step: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """Everything that one or more steps lead to, nearest first. A cycle leads back to `start`."""
    found: dict[Node, None] = {}
    frontier = [start]
    for node in frontier:
        for neighbour in step(node):
            if neighbour not in found:
                found[neighbour] = None
                frontier.append(neighbour)
    return list(found)
