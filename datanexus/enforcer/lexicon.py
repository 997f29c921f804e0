"""What a name can mean, going by the glossary alone."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from datanexus.enforcer.near import NearLabels
from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.glossary import fold, reachable
from datanexus.ontology.predicates import BUILT_IN
from datanexus.ontology.term import Term
from datanexus.ontology.triple import Candidate, Standing

Why = Literal[
    "exact", "synonym", "replaced", "shared", "near", "deprecated", "namesakes", "new", "unknown", "bad_literal"
]
MAX_CANDIDATES = 5
STANDINGS: Mapping[Why, Standing] = {
    "exact": "ACCEPT",
    "synonym": "REMAP",
    "replaced": "REMAP",
    "unknown": "REJECT",
    "bad_literal": "REJECT",
}


@dataclass(frozen=True)
class Meaning:
    name: str
    why: Why
    candidates: tuple[Candidate, ...] = ()
    """Best first. A name that is known has just one."""
    datatype: str | None = None
    new_type: str | None = None
    like_rows: tuple[str, ...] = ()
    """The IRIs that a new instance would have as a row. Who may not see all such rows may not see its name."""

    @cached_property
    def status(self) -> Standing:
        return STANDINGS.get(self.why, "REVIEW")

    @cached_property
    def uri(self) -> str | None:
        return self.candidates[0].uri if self.status in ("ACCEPT", "REMAP") else None

    @cached_property
    def similarity(self) -> float:
        return self.candidates[0].similarity if self.candidates else 0.0

    def settled_on(self, candidate: Candidate) -> "Meaning":
        return replace(self, why="synonym", candidates=(candidate,))


class Lexicon:
    def __init__(self, terms: Iterable[Term], language: str, aliases: Mapping[str, str]) -> None:
        self._terms = {term.iri: term for term in terms}
        self._language = language
        self._exact: dict[str, dict[str, bool]] = defaultdict(dict)
        self._folded: dict[str, dict[str, bool]] = defaultdict(dict)
        for alias, iri in aliases.items():
            self._enter(alias, iri, preferred=True)
        for term in self._terms.values():
            self._enter(term.id, term.iri, preferred=True)
            for text, tag, kind in term.labels:
                self._enter(text, term.iri, kind == "pref" and tag.partition("-")[0] in (language, ""))

    def _enter(self, name: str, iri: str, preferred: bool) -> None:
        self._exact[name][iri] = preferred or self._exact[name].get(iri, False)
        self._folded[fold(name)][iri] = False

    def known(self, name: str) -> Meaning | None:
        """The name is a term's URN, id or label, though perhaps of several."""
        found = {name: True} if name in self._terms else self._exact.get(name) or self._folded.get(fold(name))
        if not found:
            return None
        live = self._live(found)
        if not live:
            return Meaning(name, "deprecated", tuple(map(self.candidate, found)))
        if len(live) > 1:
            return Meaning(name, "shared", tuple(map(self.candidate, sorted(live, key=lambda i: not found.get(i)))))
        why: Why = "replaced" if live[0] not in found else "exact" if found[live[0]] else "synonym"
        return Meaning(name, why, (self.candidate(live[0]),))

    def near(self, names: Collection[str]) -> dict[str, Meaning]:
        """Of these names, those that are spelt nearly like a label."""
        labels = self._near.of({fold(name) for name in names}) if names else {}
        ranked = {name: self._ranked(fold(name), labels.get(fold(name), {})) for name in names}
        return {name: Meaning(name, "near", candidates) for name, candidates in ranked.items() if candidates}

    def meanings(self, names: Collection[str]) -> dict[str, Meaning]:
        found = {name: meaning for name in names if (meaning := self.known(name))}
        found |= self.near([name for name in names if name not in found])
        return {name: found.get(name) or Meaning(name, "unknown") for name in names}

    def candidate(self, iri: str, similarity: float = 1.0) -> Candidate:
        return Candidate(iri, self._terms[iri].label(self._language), similarity)

    def __contains__(self, iri: str) -> bool:
        return iri in self._terms

    def _ranked(self, name: str, labels: Mapping[str, float]) -> tuple[Candidate, ...]:
        """Of labels that are equally near, one that begins like the name comes first."""
        best: dict[str, float] = {}
        for label, similarity in sorted(labels.items(), key=lambda each: (-each[1], each[0][:1] != name[:1], each[0])):
            for iri in self._live(self._folded[label]) or self._folded[label]:
                best.setdefault(iri, similarity)
        return tuple(self.candidate(iri, similarity) for iri, similarity in list(best.items())[:MAX_CANDIDATES])

    def _live(self, iris: Iterable[str]) -> list[str]:
        """The terms themselves, with each deprecated one giving way to what replaced it."""
        found = (each for iri in iris for each in (iri, *reachable(iri, self._successors)))
        return list(dict.fromkeys(iri for iri in found if not self._terms[iri].deprecated))

    def _successors(self, iri: str) -> list[str]:
        term = self._terms[iri]
        return [each for each in term.targets(v.REPLACED_BY) if each in self._terms] if term.deprecated else []

    @cached_property
    def _near(self) -> NearLabels:
        labels = {fold(label.text) for term in self._terms.values() for label in term.labels}
        return NearLabels(labels)


def term_lexicon(ontology: Ontology) -> Lexicon:
    predicates = ontology.glossary.predicates
    terms = (term for term in ontology.glossary if term.iri not in predicates)
    return Lexicon(terms, ontology.settings.language, {})


def predicate_lexicon(ontology: Ontology) -> Lexicon:
    aliases = {alias: term.iri for name, term in BUILT_IN.items() for alias in (name, v.TERM + name)}
    return Lexicon(ontology.glossary.predicates.values(), ontology.settings.language, aliases)
