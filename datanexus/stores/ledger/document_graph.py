"""The structure of documents as edges, for the graph's projection."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple
from urllib.parse import quote

from sqlalchemy import Row, and_, select

from datanexus.ontology.fact import IDENTIFIER
from datanexus.ontology.passage import IDENTIFIED
from datanexus.ontology.vocabulary import NEXUS
from datanexus.stores.ledger.documents import links, passages
from datanexus.stores.ledger.schema import Transaction

DOCUMENT = NEXUS + "document:"
Node = tuple[str, str]


class Step(NamedTuple):
    document: str
    source: str
    source_label: str
    predicate: str
    target: str
    target_label: str


def structure(tx: Transaction) -> Iterator[Step]:
    """Predicates are `NEXUS` + `CONTAINS`, `REFERS_TO`, `IMPLEMENTS`, `COVERS`, `VERIFIES` or `MENTIONS`."""
    nodes: dict[tuple[str, str], Node] = {}
    for row in tx.execute(select(*(column for column in passages.c if column.name != "text"))):
        nodes[row.document, row.id] = nodes["" if row.kind in IDENTIFIED else row.document, row.key] = _node(row)
        yield from (Step(row.document, *whole, NEXUS + "CONTAINS", *part) for whole, part in _containment(row))
    target = passages.c.document.label("home"), passages.c.key
    reaches = and_(passages.c.statute == links.c.statute, passages.c.key.between(links.c.first, links.c.last))
    for link in tx.execute(select(links, *target).outerjoin(passages, reaches)):
        source = nodes.get((link.document, link.source)) or nodes.get(("", link.source))
        if source and link.relation == "term":
            yield Step(link.document, *source, NEXUS + "MENTIONS", link.first, link.label)
        elif source and link.key:
            reached = nodes[link.home if link.statute else "", link.key]
            yield Step(link.document, *source, NEXUS + link.relation.upper(), *reached)


def _node(row: Row[Any]) -> Node:
    if row.kind in IDENTIFIED:
        return IDENTIFIER + quote(row.locator), row.locator
    return _under(_root(row.document), row.locator)


def _containment(row: Row[Any]) -> Iterator[tuple[Node, Node]]:
    chain = [_root(row.document)]
    for heading in row.headings:
        chain.append((_under(chain[-1], heading)[0], f"{row.document} {heading}"))
    yield from ((whole, part) for whole, part in pairwise([*chain, _node(row)]) if whole != part)
    for address in dict.fromkeys(filter(None, row.outline)):
        above = address.rpartition(" ")[0]
        yield _under(_node(row), above) if above else _node(row), _under(_node(row), address)


def _root(document: str) -> Node:
    return DOCUMENT + quote(document, safe=""), document


def _under(whole: Node, name: str) -> Node:
    return f"{whole[0]}/{quote(name, safe='')}", f"{whole[1]} {name}"
