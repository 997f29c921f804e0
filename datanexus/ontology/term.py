"""A term: everything that the glossary says about one IRI."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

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
    alias: str = ""
    """What the bindings call it, if not the last part of its IRI."""

    @property
    def id(self) -> str:
        return self.alias or id_of(self.iri)

    @property
    def is_empty(self) -> bool:
        return not (self.labels or self.links or self.notes)

    @property
    def is_term(self) -> bool:
        """False of what a vocabulary holds beside its terms: schemes, headers, shapes, blank nodes, its own schema."""
        if self.iri.startswith(v.BLANK) or not _OTHER_TYPES.isdisjoint(self.links):
            return False
        if self.labels or self.is_a(v.CONCEPT):
            return True
        predicates = [link.predicate for link in self.links]
        if any(each.startswith(v.SHACL) for each in predicates):
            return False
        return self.iri.startswith(v.TERM) or any(
            x.startswith(v.TERM) or x in (v.IS_A, v.RELATED_TO) for x in predicates
        )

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
        gone = other.statements
        return replace(
            self,
            labels=tuple(label for label in self.labels if label not in gone),
            links=tuple(link for link in self.links if link not in gone),
            notes=tuple(note for note in self.notes if note not in gone),
        )

    @property
    def predicated(self) -> tuple[Link | Note, ...]:
        """The statements but for labels."""
        return *self.links, *self.notes

    @property
    def statements(self) -> frozenset[Label | Link | Note]:
        return frozenset((*self.labels, *self.links, *self.notes))

    def plain(self) -> "PlainTerm":
        """As nested tuples of text, for storing."""
        return self.iri, tuple(map(tuple, self.labels)), tuple(map(tuple, self.links)), tuple(map(tuple, self.notes))


PlainTerm = tuple[str, Sequence[Sequence[str]], Sequence[Sequence[str]], Sequence[Sequence[str]]]
# Several times quicker than the named tuples' own constructors, which matters when a large glossary is loaded.
_label, _link, _note = (partial(tuple.__new__, kind) for kind in (Label, Link, Note))


def from_plain(plain: PlainTerm) -> Term:
    iri, labels, links, notes = plain
    parts: Any = tuple(map(_label, labels)), tuple(map(_link, links)), tuple(map(_note, notes))
    return Term(iri, *parts)


_PREDICATE_TYPES = frozenset(
    Link(v.TYPE, kind) for kind in (v.OBJECT_PROPERTY, v.DATATYPE_PROPERTY, v.TRANSITIVE, v.FUNCTIONAL)
)
_OTHER_TYPES = frozenset(
    Link(v.TYPE, kind)
    for kind in (
        v.SCHEME,
        v.SKOS + "Collection",
        v.SKOS + "OrderedCollection",
        v.SKOS_XL + "Label",
        v.OWL + "Ontology",
    )
)
_UNSAFE = re.compile(r"[^\w\-.~:/?@!$&'()*+,;=%]|%(?![0-9A-Fa-f]{2})")
_SEPARATOR = re.compile(r"[:/#]")


def id_of(iri: str) -> str:
    return iri[len(v.TERM) :] if iri.startswith(v.TERM) else _SEPARATOR.split(iri.rstrip("/#"))[-1]


def concept(term_id: str, *labels: Label) -> Term:
    """A new local term."""
    return Term(v.TERM + term_id, labels, (Link(v.TYPE, v.CONCEPT),))


def iri_safe(text: str) -> str:
    """With the characters that no IRI may hold percent-encoded."""
    return _UNSAFE.sub(lambda match: quote(match[0], safe=""), text)


def _distance(tag: str, wanted: str) -> tuple[bool, bool, bool]:
    language = tag.partition("-")[0]
    return language != wanted, language != "", language != "en"
