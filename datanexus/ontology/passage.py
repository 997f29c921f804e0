"""Documents, the passages that they are cut into, and the links between those."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

DocumentKind = Literal["statute", "specification", "text"]
PassageKind = Literal["article", "pending", "supplement", "annex", "requirement", "test", "component", "section"]
Relation = Literal["refers_to", "implements", "covers", "verifies", "mentions", "term"]
IDENTIFIED: tuple[PassageKind, ...] = ("requirement", "test", "component")


@dataclass(frozen=True)
class Document:
    name: str
    kind: DocumentKind
    collection: str
    file: str
    passages: int
    digest: str
    """Of all that was read from the file, so it changes exactly when passages or links do."""
    added_at: datetime
    short_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Passage:
    locator: str
    kind: PassageKind
    text: str
    title: str = ""
    headings: tuple[str, ...] = ()
    key: str = ""
    """What links know it by: an article's sortable number, or an identifier without case and separators."""
    outline: tuple[str, ...] = ()
    """For each line of an article, the provision that it belongs to, such as `제1항 제2호`."""
    page: int | None = None
    deleted: bool = False
    document: str = ""
    id: str = ""

    @property
    def statute(self) -> str:
        """The document within which the key holds; none for an identifier, which holds everywhere."""
        return "" if self.kind in IDENTIFIED else self.document

    @property
    def name(self) -> str:
        return f"{self.statute} {self.locator}".strip()

    def provision(self, address: str) -> str:
        """The text of one provision with those under it; empty if the article has none such."""
        if not address:
            return self.text
        lines = zip(self.text.split("\n"), self.outline, strict=False)
        return "\n".join(line for line, place in lines if within(place, address))


@dataclass(frozen=True)
class Link:
    """A link names its target, so it holds whichever of the two documents is added first."""

    source: str
    """A passage's key, or for a `term` link its id."""
    relation: Relation
    first: str
    last: str
    """The keys that bound a range of articles; otherwise both are the target's key, or a term's IRI."""
    statute: str = ""
    """The target's statute, folded. Identifiers belong to no one document."""
    provision: str = ""
    label: str = ""
    """The target as the text spells it."""
    place: str = ""
    """The provision of the source that makes the link."""


def within(place: str, address: str) -> bool:
    return not address or f"{place} ".startswith(f"{address} ")
