"""The Cypher that changes the graph. Each statement is run for every `row`."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from datanexus.stores.graph.elements import IMPLIED_KINDS, NODE, TABLES, Link, Node, ends, implied
from datanexus.stores.graph.facts import FactLink
from datanexus.stores.graph.picture import Change

Write = Callable[[str, list[Mapping[str, Any]]], None]

_SET = "SET " + ", ".join(f"n.{name} = row.{name}" for name in Node._fields[1:])
_MERGE = f"MERGE (n:{NODE} {{iri: row.iri}})"
_DETAILS = ", ".join(f"{name}: row.{name}" for name in Link._fields[2:])
_SOURCE, _TARGET = f"(a:{NODE} {{iri: row.source}})", f"(b:{NODE} {{iri: row.target}})"
# A node that someone else's relationship hangs on is left where it is.
_PRUNE = (
    f"MATCH (n:{NODE} {{iri: row.iri}}) WHERE n.kind IN {IMPLIED_KINDS} "
    "AND NOT EXISTS { MATCH (n)-[]->() } AND NOT EXISTS { MATCH (n)<-[]-() } DELETE n"
)


def apply(change: Change, write: Write) -> None:
    write(f"{_MERGE} {_SET}", _rows([*change.put, *map(implied, change.erased)]))
    write(f"{_MERGE} ON CREATE {_SET}", _rows(map(implied, ends(change.linked))))
    for table in TABLES:
        unlinked, linked = ([x for x in links if x.table == table] for links in (change.unlinked, change.linked))
        write(f"MATCH {_SOURCE}-[e:{table}]->{_TARGET} WHERE e.key = row.key DELETE e", _rows(unlinked))
        write(f"MATCH {_SOURCE}, {_TARGET} CREATE (a)-[:{table} {{{_DETAILS}}}]->(b)", _rows(linked))
    write(_PRUNE, [{"iri": iri} for iri in ends(change.unlinked).union(change.erased) - ends(change.linked)])


def fact_change(changed: Iterable[FactLink], *, fresh: bool = False) -> Change:
    """Unless the graph is `fresh` of facts, a link is removed before it is made, so that doing it twice is harmless."""
    every = list(changed)
    current = [each for each in every if each.current]
    literals = [each.literal for each in current if each.literal]
    return Change(literals, [], [each.link for each in current], [] if fresh else [each.link for each in every])


def _rows(elements: Iterable[Node | Link]) -> list[Mapping[str, Any]]:
    return [each._asdict() for each in elements]
