"""What the graph is made of, on any engine."""

from collections.abc import Iterable, Mapping
from datetime import date
from hashlib import blake2b
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote

from datanexus.ontology import vocabulary as v
from datanexus.ontology.fact import IDENTIFIER, ROW, row_of
from datanexus.ontology.term import id_of

Dialect = Literal["ladybug", "neo4j"]

NODE = "NexusNode"
# Three kinds of link, so that a walk up or down a hierarchy never reads past a million other facts.
HIERARCHY, RELATION, STRUCTURE = TABLES = ("NEXUS_HIERARCHY", "NEXUS_RELATION", "NEXUS_STRUCTURE")

USES = v.NEXUS + "Uses"
JOINS = v.NEXUS + "Joins"
STRUCTURAL = tuple(v.NEXUS + name for name in ("CONTAINS", "REFERS_TO", "IMPLEMENTS", "COVERS", "VERIFIES", "MENTIONS"))
IMPLIED_KINDS = ["row", "identifier", "literal", "unknown"]
"""Of nodes that exist only while a link names them."""
EARLIEST, LATEST = date.min.isoformat(), date.max.isoformat()


class Node(NamedTuple):
    iri: str
    kind: str
    name_ko: str | None
    name_en: str | None
    definition_ko: str | None = None
    definition_en: str | None = None
    labels: str | None = None
    owner: str | None = None
    formula_ko: str | None = None
    formula_en: str | None = None
    condition: str | None = None
    table_name: str | None = None
    column_names: str | None = None
    scope: str | None = None
    """What a policy hides it by: a bound term's IRI, or `row_scope` of its entity."""
    named_row: str | None = None
    """The row that it is, or is a value of."""
    document: str | None = None

    def name(self, language: str) -> str:
        return (self.name_ko if language == "ko" else self.name_en) or ""


class Link(NamedTuple):
    source: str
    target: str
    predicate: str
    key: int
    """A fact's id, or for any other link a negative fingerprint."""
    valid_from: str = EARLIEST
    valid_to: str = LATEST
    document: str | None = None
    operation: str | None = None
    """How a formula uses the target: +, −, × or ÷."""

    @property
    def table(self) -> str:
        return table_of(self.predicate)


class Step(NamedTuple):
    source: Node
    link: Link
    target: Node


class Path(NamedTuple):
    start: Node
    steps: tuple[Step, ...]
    """In the order walked; each points the way that its link does."""


class Rows(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]


def table_of(predicate: str) -> str:
    return HIERARCHY if predicate in (v.IS_A, v.PART_OF) else STRUCTURE if predicate in STRUCTURAL else RELATION


def fingerprint(value: tuple[object, ...]) -> int:
    return int.from_bytes(blake2b(ascii(tuple(value)).encode(), digest_size=8).digest()) >> 2


def stated(by: str, source: str, predicate: str, target: str, **details: str | None) -> Link:
    """A link that a term or document states. The same link stated by two of them is two links."""
    link = Link(source, target, predicate, 0)._replace(**details)  # type: ignore[arg-type]
    return link._replace(key=-1 - fingerprint((by, *link)))


def row_scope(entity: str) -> str:
    return ROW + entity


def implied(iri: str) -> Node:
    """The node for an IRI that a link names and nothing describes."""
    if row := row_of(iri):
        entity, name = row
        return Node(iri, "row", name, name, scope=row_scope(entity), named_row=iri)
    if iri.startswith(IDENTIFIER):
        name = unquote(iri.removeprefix(IDENTIFIER))
        return Node(iri, "identifier", name, name)
    return Node(iri, "unknown", id_of(iri), id_of(iri))


def ends(links: Iterable[Link]) -> set[str]:
    return {iri for link in links for iri in (link.source, link.target)}


def node_from(properties: Mapping[str, Any]) -> Node:
    return Node._make(map(properties.get, Node._fields))


def link_from(properties: Mapping[str, Any], source: str = "", target: str = "") -> Link:
    return Link._make((source, target, *map(properties.get, Link._fields[2:])))
