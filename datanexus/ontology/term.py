"""A term: everything that the glossary says about one IRI."""

import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from datanexus.ontology import vocabulary as v

LabelKind = Literal["pref", "alt", "hidden"]


class Label(NamedTuple):
    text: str
    language: str = ""
    kind: LabelKind = "pref"


class Link(NamedTuple):
    """A statement whose object is an IRI."""

    predicate: str
    target: str


class Note(NamedTuple):
    """A statement whose object is a literal other than a label."""

    predicate: str
    text: str
    language: str = ""
    datatype: str = ""


@dataclass(frozen=True, slots=True)
class Term:
    iri: str
    labels: tuple[Label, ...] = ()
    links: tuple[Link, ...] = ()
    notes: tuple[Note, ...] = ()

    @property
    def id(self) -> str:
        return id_of(self.iri)

    def label(self, language: str) -> str:
        """The name to show: the preferred label in that language, or the nearest thing to it."""
        shown = [label for label in self.labels if label.kind != "hidden"]
        best = min(shown, key=lambda x: (*_distance(x.language, language), x.kind != "pref"), default=None)
        return best.text if best else self.id

    def definition(self, language: str) -> str | None:
        notes = [note for note in self.notes if note.predicate == v.DEFINITION]
        return min(notes, key=lambda note: _distance(note.language, language)).text if notes else None

    def targets(self, predicate: str) -> tuple[str, ...]:
        return tuple(link.target for link in self.links if link.predicate == predicate)

    def texts(self, predicate: str) -> tuple[str, ...]:
        return tuple(note.text for note in self.notes if note.predicate == predicate)

    def is_a(self, rdf_type: str) -> bool:
        return (v.TYPE, rdf_type) in self.links

    @property
    def broader(self) -> tuple[str, ...]:
        return self.targets(v.IS_A)

    @property
    def is_predicate(self) -> bool:
        return not _PREDICATE_TYPES.isdisjoint(self.links)

    @property
    def deprecated(self) -> bool:
        return any(text in ("true", "1") for text in self.texts(v.DEPRECATED))

    def merged(self, other: "Term") -> "Term":
        """This term with the other's statements added."""
        return replace(
            self,
            labels=tuple(dict.fromkeys(self.labels + other.labels)),
            links=tuple(dict.fromkeys(self.links + other.links)),
            notes=tuple(dict.fromkeys(self.notes + other.notes)),
        )

    def without(self, other: "Term") -> "Term":
        return replace(
            self,
            labels=tuple(label for label in self.labels if label not in other.labels),
            links=tuple(link for link in self.links if link not in other.links),
            notes=tuple(note for note in self.notes if note not in other.notes),
        )


_PREDICATE_TYPES = frozenset(
    Link(v.TYPE, kind) for kind in (v.OBJECT_PROPERTY, v.DATATYPE_PROPERTY, v.TRANSITIVE, v.FUNCTIONAL)
)
_SEPARATOR = re.compile(r"[:/#]")


def id_of(iri: str) -> str:
    return _SEPARATOR.split(iri.rstrip("/#"))[-1]


def concept(term_id: str, *labels: Label) -> Term:
    """A new local term."""
    return Term(v.TERM + term_id, labels, (Link(v.TYPE, v.CONCEPT),))


def _distance(tag: str, wanted: str) -> tuple[bool, bool, bool]:
    language = tag.partition("-")[0]
    return language != wanted, language != "", language != "en"
