"""Terms and bindings that a source suggests, before they meet a workspace."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Binding, Bindings, Entity, Metric, Relationship, Segment, Value
from datanexus.ontology.paths import JoinPaths
from datanexus.ontology.term import Label, Term
from datanexus.settings import Settings


@dataclass
class Draft:
    terms: dict[str, Term] = field(default_factory=dict)
    entities: dict[str, Entity] = field(default_factory=dict)
    relationships: list[Relationship] = field(default_factory=list)
    segments: dict[str, Segment] = field(default_factory=dict)
    values: dict[str, Value] = field(default_factory=dict)
    metrics: dict[str, Metric] = field(default_factory=dict)
    evidence: dict[str, list[Message]] = field(default_factory=lambda: defaultdict(list))
    """By the id of a term or a relationship."""
    origins: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The table and column that a term was drafted from. An entity's column is empty."""
    notes: list[Message] = field(default_factory=list)
    """What was left out or assumed."""
    outdated: dict[str, tuple[Label, ...]] = field(default_factory=dict)
    """Labels that the workspace has for a term, and that the draft's own replace."""
    coded: set[str] = field(default_factory=set)
    """Attributes whose stored codes a list names."""
    not_additive: set[str] = field(default_factory=set)
    """Attributes that are known not to add up, such as balances."""
    _taken: set[str] = field(default_factory=set)

    def reserve(self, ids: Iterable[str]) -> None:
        self._taken.update(map(str.lower, ids))

    def has_one_path(self, source: str, target: str, steps: int | None = None) -> bool:
        """Whether the compiler would join the two in one way only, and in that many steps."""
        paths = JoinPaths(Ontology(Settings(language="en"), bindings=self.bindings)).between(source, target)
        return len(paths) == 1 and steps in (None, len(paths[0]))

    def new_id(self, words: Iterable[str]) -> str:
        return claim(camel_case(words), self._taken)

    def add(self, term: Term, *evidence: Message) -> str:
        self.terms[term.id] = term
        self.evidence[term.id] += evidence
        return term.id

    @property
    def bindings(self) -> Bindings:
        return Bindings(
            entities=self.entities,
            relationships=tuple(self.relationships),
            segments=self.segments,
            values=self.values,
            metrics=self.metrics,
        )


def camel_case(words: Iterable[str]) -> str:
    name = "".join(part[0].upper() + part[1:] for word in words for part in re.findall(r"[^\W_]+", word))
    return name if name[:1].isalpha() else f"Term{name}"


def claim(wanted: str, taken: set[str]) -> str:
    """That id, numbered if need be. SQL ignores letter case, so `taken` holds ids in lower case."""
    name, number = wanted, 1
    while name.lower() in taken:
        number += 1
        name = f"{wanted}{number}"
    taken.add(name.lower())
    return name


def as_yaml(binding: Binding) -> Any:
    """As a person would put it in `bindings.yaml`."""
    return _shortened(binding.model_dump(mode="json", by_alias=True, exclude_defaults=True))


def _shortened(content: Any) -> Any:
    if not isinstance(content, dict):
        return content
    return content["sql"] if content.keys() == {"sql"} else {key: _shortened(each) for key, each in content.items()}
