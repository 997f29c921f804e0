"""The glossary and its bindings, as one immutable value."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from datanexus.ontology import vocabulary
from datanexus.ontology.bindings import Bindings
from datanexus.ontology.glossary import Glossary
from datanexus.ontology.term import Term
from datanexus.ontology.verified import VerifiedQuestion
from datanexus.settings import Settings

T = TypeVar("T")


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
        """`build(self)`, computed once: an index lives exactly as long as the ontology that it was built from."""
        if build not in self._derived:
            self._derived[build] = build(self)
        index: T = self._derived[build]
        return index
