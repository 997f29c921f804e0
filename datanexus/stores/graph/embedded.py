"""The graph in this process's memory, on Ladybug."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, pairwise
from pathlib import Path as File
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

import ladybug

from datanexus.errors import Refusal, ServiceError
from datanexus.stores.graph import facts
from datanexus.stores.graph.elements import (
    NODE,
    TABLES,
    Dialect,
    Link,
    Node,
    Path,
    Rows,
    Step,
    implied,
    link_from,
    node_from,
)
from datanexus.stores.graph.picture import Picture
from datanexus.stores.graph.writing import apply, fact_change
from datanexus.stores.ledger import Ledger
from datanexus.stores.ledger.schema import Transaction
from datanexus.stores.warehouse.deadline import stopped_by

DEADLINE_SECONDS = 30
MAX_MEMORY_BYTES = 4 * 2**30
RELOAD_FROM = 1000
RELOAD_SHARE = 0.02
"""A change of so many elements, and that share of the graph, is loaded in bulk: single writes would take longer."""

_NODE_COLUMNS = ", ".join(f"{name} STRING" for name in Node._fields)
_LINK_COLUMNS = ", ".join(f"{name} {'INT64' if name == 'key' else 'STRING'}" for name in Link._fields[2:])
_CSV = "(header=false, parallel=false, auto_detect=false, escape='\"')"


class Embedded:
    dialect: Dialect = "ladybug"

    def __init__(self) -> None:
        self._database: _Database | None = None
        self._picture = Picture()
        self._revision = 0
        self._writes = 0

    def follow(self, picture: Picture, ledger: Ledger) -> object:
        self._writes += 1
        # After a write that failed, the next one starts from nothing.
        database, self._database = self._database, None
        try:
            with ledger.read() as tx:
                revision = facts.revision(tx)
                if database is None or not self._patch(database, picture, tx, revision):
                    database = _load(picture, tx)
        except (RuntimeError, OSError) as error:
            raise ServiceError("graph.graph_failed", cause=error) from error
        self._database, self._picture, self._revision = database, picture, revision
        return self._writes

    def version(self) -> object:
        return self._writes if self._database else None

    def read(self, cypher: str, parameters: Mapping[str, Any], limit: int, cancel: Event | None) -> Rows:
        if (database := self._database) is None:
            return Rows([], [])
        with database.connection() as connection, stopped_by(cancel, connection.interrupt):
            return _read(connection, cypher, parameters, limit)

    def read_alone(self, cypher: str, parameters: Mapping[str, Any], limit: int, cancel: Event | None) -> Rows | None:
        return self.read(cypher, parameters, limit, cancel)

    def close(self) -> None:
        self._database = None

    def _patch(self, database: "_Database", picture: Picture, tx: Transaction, revision: int) -> bool:
        change = picture.since(self._picture)
        size = change.size + facts.count_changed(tx, self._revision)
        if revision < self._revision or picture.turned != self._picture.turned:
            return False
        if size > max(RELOAD_FROM, database.size * RELOAD_SHARE):
            return False
        with database.connection() as connection:
            connection.execute("BEGIN TRANSACTION")
            for each in (change, fact_change(facts.fact_links(tx, picture.turned, self._revision))):
                apply(each, partial(_write, connection))
            connection.execute("COMMIT")
        return True


class _Database:
    """Freed with its last reference, so a reader keeps the one that it began on."""

    def __init__(self) -> None:
        # Left to its defaults, each database reserves terabytes of address space, and a process can hold only a few.
        self._database = ladybug.Database(buffer_pool_size=MAX_MEMORY_BYTES, max_db_size=MAX_MEMORY_BYTES)
        self._idle: list[ladybug.Connection] = []
        self.size = 0

    @contextmanager
    def connection(self) -> Iterator[ladybug.Connection]:
        """Connections are kept, because each remembers the plans of its queries."""
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = ladybug.Connection(self._database, num_threads=1)
            connection.execute("CALL var_length_extend_max_depth = 1000")
        yield connection
        self._idle.append(connection)


def _read(connection: ladybug.Connection, cypher: str, parameters: Mapping[str, Any], limit: int) -> Rows:
    try:
        connection.set_query_timeout(round(DEADLINE_SECONDS * 1000))
        result: Any = connection.execute(cypher, dict(parameters))
        with result:
            return Rows(result.get_column_names(), [list(map(_value, row)) for row in result.get_n(limit)])
    except RuntimeError as error:
        if "Interrupted" in str(error):
            raise Refusal("graph.timed_out", seconds=DEADLINE_SECONDS) from None
        raise Refusal("graph.query_failed", cause=str(error).partition("\n")[0]) from None


def _write(connection: ladybug.Connection, statement: str, rows: list[Mapping[str, Any]]) -> None:
    """A row at a time: under UNWIND, Ladybug scans the whole table instead of looking a key up."""
    for row in rows:
        connection.execute(statement.replace("row.", "$"), {k: v for k, v in row.items() if f"row.{k}" in statement})


def _load(picture: Picture, tx: Transaction) -> _Database:
    database = _Database()
    with TemporaryDirectory() as folder, database.connection() as connection:
        files = {table: File(folder, f"{table}.csv") for table in (NODE, *TABLES)}
        database.size = _export(picture, facts.fact_links(tx, picture.turned), files)
        connection.execute(f"CREATE NODE TABLE {NODE} ({_NODE_COLUMNS}, PRIMARY KEY (iri))")
        for table in TABLES:
            connection.execute(f"CREATE REL TABLE {table} (FROM {NODE} TO {NODE}, {_LINK_COLUMNS})")
        for table, file in files.items():
            if file.stat().st_size:
                connection.execute(f"COPY {table} FROM {file.as_posix()!r} {_CSV}")
    return database


def _export(picture: Picture, fact_links: Iterable[facts.FactLink], files: Mapping[str, File]) -> int:
    """Gives the number of links. Facts pass through without being held."""
    with ExitStack() as stack:
        opened = (stack.enter_context(each.open("w", encoding="utf-8", newline="")) for each in files.values())
        writers = dict(zip(files, map(csv.writer, opened), strict=True))
        nodes = {node.iri: node for part in picture.parts.values() for node in part.nodes}
        writers[NODE].writerows(nodes.values())
        written, count = set(nodes), 0
        drawn = ((link, None, True) for part in picture.parts.values() for link in part.links)
        for count, (link, literal, _) in enumerate(chain(drawn, fact_links), 1):  # noqa: B007
            writers[link.table].writerow(link)
            for iri in (link.source, link.target):
                if iri not in written:
                    written.add(iri)
                    writers[NODE].writerow(literal if literal and iri == literal.iri else implied(iri))
    return count


def _value(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_value, value))
    if not isinstance(value, dict):
        return value
    if "_NODES" in value:
        return _path(value["_NODES"], value["_RELS"])
    if value.get("_ID") is None:
        return None if "_ID" in value else value
    return link_from(value) if "_SRC" in value else node_from(value)


def _path(nodes: list[dict[str, Any]] | None, links: list[dict[str, Any]] | None) -> Path | None:
    if not nodes or not links or links[0]["_ID"] is None:
        return None
    steps = []
    for pair, link in zip(pairwise(nodes), links, strict=True):
        source, target = map(node_from, pair if link["_SRC"] == pair[0]["_ID"] else pair[::-1])
        steps.append(Step(source, link_from(link, source.iri, target.iri), target))
    return Path(node_from(nodes[0]), tuple(steps))
