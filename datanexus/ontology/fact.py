"""A statement that passed the enforcer. It stands beside the glossary and never changes what a metric computes."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal
from urllib.parse import quote, unquote

ROW = "urn:datanexus:row:"
"""Then `<entity>:<name>`, percent-encoded: a named row of a bound entity."""
IDENTIFIER = "urn:datanexus:identifier:"
"""Then an identifier that a document defines."""


@dataclass(frozen=True)
class Fact:
    id: int
    subject: str
    predicate: str
    object: str
    """An IRI, or with `datatype` a literal."""
    datatype: str | None
    subject_label: str
    object_label: str
    valid_from: date | None
    valid_to: date | None
    """The first day on which it no longer held."""
    document: str | None
    passage: str | None
    evidence: str | None
    extractor: str | None
    approved_by: str | None
    recorded_at: datetime
    state: Literal["current", "superseded", "retracted"]

    def holds_on(self, day: date) -> bool:
        return (self.valid_from or date.min) <= day < (self.valid_to or date.max)


def row_iri(entity: str, name: str) -> str:
    return f"{ROW}{quote(entity, safe='')}:{quote(name, safe='')}"


def row_of(iri: str) -> tuple[str, str] | None:
    """The entity and the name, if the IRI is a row's."""
    entity, _, name = iri.removeprefix(ROW).partition(":")
    return (unquote(entity), unquote(name)) if iri.startswith(ROW) else None
