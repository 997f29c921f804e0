"""The glossary and its bindings, as one immutable value."""

from collections.abc import Callable, Set
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_args

from datanexus.ontology import vocabulary
from datanexus.ontology.bindings import Bindings
from datanexus.ontology.glossary import Glossary
from datanexus.ontology.term import Term
from datanexus.ontology.verified import VerifiedQuestion
from datanexus.settings import Settings

T = TypeVar("T")
Part = Literal["labels", "links", "notes", "bindings", "verified"]
PARTS: frozenset[Part] = frozenset(get_args(Part))
_DEPENDENCIES: dict[object, frozenset[Part]] = {}


def depends_on(*parts: Part) -> Callable[[T], T]:
    """Declares that an index reads only these parts of an ontology, so that a change to others does not rebuild it."""

    def declare(build: T) -> T:
        _DEPENDENCIES[build] = frozenset(parts)
        return build

    return declare


@dataclass(frozen=True, eq=False)
class Ontology:
    settings: Settings
    glossary: Glossary = field(default_factory=Glossary)
    bindings: Bindings = field(default_factory=Bindings)
    verified: tuple[VerifiedQuestion, ...] = ()
    _derived: dict[Callable[..., Any], Any] = field(default_factory=dict, init=False, repr=False)

    def term(self, name: str) -> Term:
        """The term with that id or IRI, or a bare one if the glossary has none."""
        return self.glossary.get(name) or Term(name if ":" in name else vocabulary.TERM + name)

    def label(self, name: str, language: str) -> str:
        return self.term(name).label(language)

    def derived(self, build: Callable[["Ontology"], T]) -> T:
        """`build(self)`, computed once: an index lives as long as the parts of the ontology that it was built from."""
        if build not in self._derived:
            self._derived[build] = build(self)
        index: T = self._derived[build]
        return index

    def inherit(self, earlier: "Ontology", changed: Set[Part]) -> None:
        """Takes over the indexes that the change leaves true."""
        for build, index in earlier._derived.copy().items():
            if build in _DEPENDENCIES and _DEPENDENCIES[build].isdisjoint(changed):
                self._derived[build] = index
