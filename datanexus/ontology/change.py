"""How far a change to an ontology reaches, and so how much is rebuilt."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from datanexus.ontology import Ontology, Part
from datanexus.ontology.glossary import Glossary
from datanexus.ontology.term import Term

Strategy = Literal["INCREMENTAL", "PARTIAL_REBUILD", "FULL_REBUILD"]
ChangeKind = Literal["added", "edited", "moved", "removed"]

SEVERITY: dict[ChangeKind, float] = {"added": 0.02, "edited": 0.05, "moved": 0.3, "removed": 0.3}
REBINDING_SEVERITY = 0.3
SMALL_GLOSSARY = 20
"""A smaller glossary counts as this size, so that one of its few terms is not taken for a large share."""
PARTIAL_FROM, FULL_FROM = 0.3, 0.7


@dataclass(frozen=True)
class Change:
    before: Glossary
    terms: Mapping[str, Term | None]
    """What each changed term has become."""
    rebinds: bool = False

    @cached_property
    def kinds(self) -> Mapping[str, ChangeKind]:
        return {iri: _kind(self.before.terms.get(iri), term) for iri, term in self.terms.items()}

    @cached_property
    def subtree(self) -> list[str]:
        """The unchanged terms under those that were moved or removed."""
        frontier = [iri for iri, kind in self.kinds.items() if kind in ("moved", "removed")]
        roots, seen = len(frontier), set(frontier)
        for iri in frontier:
            below = [each for each in self.before.narrower(iri) if each not in seen]
            seen.update(below)
            frontier.extend(below)
        return [iri for iri in frontier[roots:] if iri not in self.terms]

    @property
    def score(self) -> float:
        """From the severity of the gravest kind of change, up to 1 as the share of terms touched grows."""
        severities = [SEVERITY[kind] for kind in set(self.kinds.values())]
        severity = max([REBINDING_SEVERITY * self.rebinds, *severities])
        share = min(1, (len(self.terms) + len(self.subtree)) / max(len(self.before), SMALL_GLOSSARY))
        return round(severity + (1 - severity) * share, 4)

    @property
    def strategy(self) -> Strategy:
        score = self.score
        return "INCREMENTAL" if score < PARTIAL_FROM else "PARTIAL_REBUILD" if score < FULL_FROM else "FULL_REBUILD"

    @property
    def parts(self) -> set[Part]:
        changed: set[Part] = {"bindings"} if self.rebinds else set()
        of_terms: tuple[Part, ...] = ("labels", "links", "notes")
        for iri, new in self.terms.items():
            old = self.before.terms.get(iri)
            if not (old and new) or old.deprecated != new.deprecated:
                return changed.union(of_terms)
            changed.update(part for part in of_terms if getattr(old, part) != getattr(new, part))
        return changed


def between(before: Ontology, after: Ontology) -> Change:
    terms = {iri: after.glossary.terms.get(iri) for iri in sorted(after.glossary.changed_since(before.glossary))}
    rebinds = after.bindings is not before.bindings and after.bindings.model_dump() != before.bindings.model_dump()
    return Change(before.glossary, terms, rebinds)


def _kind(old: Term | None, new: Term | None) -> ChangeKind:
    if not (old and new):
        return "removed" if old else "added"
    return "edited" if set(old.broader) == set(new.broader) else "moved"
