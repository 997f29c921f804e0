"""The graph in Neo4j, which other DataNexus processes and other software may share."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from threading import Event
from typing import Any, NamedTuple, TypeVar
from uuid import uuid4

import neo4j
from neo4j import ManagedTransaction, graph
from neo4j.exceptions import AuthError, CypherSyntaxError, DriverError, Neo4jError

from datanexus.errors import NexusError, Refusal, ServiceError
from datanexus.settings.graph import GraphSettings
from datanexus.stores.batching import batches
from datanexus.stores.graph import facts
from datanexus.stores.graph.elements import IMPLIED_KINDS, NODE, TABLES, Dialect, Path, Rows, Step, link_from, node_from
from datanexus.stores.graph.picture import Change, Part, Picture, difference
from datanexus.stores.graph.writing import apply, fact_change
from datanexus.stores.ledger import Ledger
from datanexus.stores.ledger.schema import Transaction
from datanexus.stores.warehouse.deadline import stopped_by

T = TypeVar("T")
RECONNECT_SECONDS = 5
UPDATE_SECONDS = 3600
ROWS_A_STATEMENT = 5000

_UNIQUE = "CREATE CONSTRAINT {0}_iri IF NOT EXISTS FOR (n:{0}) REQUIRE n.iri IS UNIQUE"
# Neo4j lets a reader see part of a commit in progress. Setting a property takes the node's lock, which an update
# holds until all of it is in place; so a version that is unchanged under this lock vouches for what was read before.
_LOCK = "MERGE (m:NexusMark {iri: 'mark'}) SET m.locked = true REMOVE m.locked RETURN m"
_TAGGED = "SHOW TRANSACTIONS YIELD transactionId, metaData WHERE metaData.nexus = $tag RETURN transactionId"
_LINKS = f"MATCH (a:{NODE})-[e:{'|'.join(TABLES)}]->(b:{NODE})"


class _Mark(NamedTuple):
    """What the database holds, as its last writer left it."""

    version: str | None
    digest: int | None
    revision: int | None
    newest_fact: int | None
    newest_recorded: str | None
    turned: list[str] | None


class Bolt:
    dialect: Dialect = "neo4j"

    def __init__(self, settings: GraphSettings) -> None:
        self._settings = settings
        self._picture = Picture()
        self._driver = neo4j.GraphDatabase.driver(
            str(settings.url),
            auth=(settings.user, settings.password.get_secret_value()) if settings.password else None,
            connection_timeout=RECONNECT_SECONDS,
            max_transaction_retry_time=RECONNECT_SECONDS,
            initial_retry_delay=0.1,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
        self._constrained = False
        self._down = False

    def follow(self, picture: Picture, ledger: Ledger) -> object:
        if not self._constrained:
            self._run(lambda bolt: [bolt.run(_UNIQUE.format(label)).consume() for label in (NODE, "NexusMark")])
            self._constrained = True

        def update(bolt: ManagedTransaction) -> str | None:
            mark = _mark(bolt)
            # Only under the lock: an earlier view of the ledger would undo what another process has just written.
            with ledger.read() as tx:
                return self._update(bolt, mark, picture, tx)

        version = self._run(update)
        self._picture = picture
        return version

    def version(self) -> object:
        return self._run(_mark, seconds=self._settings.timeout).version

    def read(self, cypher: str, parameters: Mapping[str, Any], limit: int, cancel: Event | None) -> Rows:
        def fetch(bolt: ManagedTransaction) -> Rows:
            result = bolt.run(cypher, dict(parameters))
            rows = Rows(list(result.keys()), [list(map(_value, record)) for record in islice(result, limit)])
            result.consume()
            return rows

        tag = uuid4().hex
        with stopped_by(cancel, partial(self._terminate, tag)):
            return self._run(fetch, seconds=self._settings.timeout, reading=True, tag=tag)

    def read_alone(self, cypher: str, parameters: Mapping[str, Any], limit: int, cancel: Event | None) -> Rows | None:
        return self._run(
            lambda bolt: (
                self.read(cypher, parameters, limit, cancel) if _mark(bolt).digest == self._picture.digest else None
            )
        )

    def close(self) -> None:
        self._driver.close()

    def _terminate(self, tag: str) -> None:
        """If it fails, the deadline still ends the query."""
        with suppress(Neo4jError, DriverError), self._driver.session(database=self._settings.database) as session:
            if ids := session.run(_TAGGED, tag=tag).value():
                session.run("TERMINATE TRANSACTIONS $ids", ids=ids).consume()

    def _update(self, bolt: ManagedTransaction, mark: _Mark, picture: Picture, tx: Transaction) -> str | None:
        revision = facts.revision(tx)
        same_ledger = facts.recorded(tx, mark.newest_fact or 0) == mark.newest_recorded
        same_ledger &= mark.turned == sorted(picture.turned)
        if same_ledger and (mark.digest, mark.revision) == (picture.digest, revision):
            return mark.version
        write = partial(_write, bolt)
        if mark.digest == self._picture.digest:
            apply(picture.since(self._picture), write)
        elif mark.digest != picture.digest:
            apply(difference([_held(bolt, "e.key < 0", with_nodes=True)], list(picture.parts.values())), write)
        since = (mark.revision or 0) if same_ledger and (mark.revision or 0) <= revision else 0
        if not since:
            apply(Change([], [], [], list(_held(bolt, "e.key > 0").links)), write)
        changed = facts.fact_links(tx, picture.turned, since)
        while batch := list(islice(changed, ROWS_A_STATEMENT)):
            apply(fact_change(batch, fresh=not since), write)
        newest = facts.newest(tx)
        mark = _Mark(uuid4().hex, picture.digest, revision, newest, facts.recorded(tx, newest), sorted(picture.turned))
        bolt.run("MATCH (m:NexusMark) SET m += $mark", mark=mark._asdict()).consume()
        return mark.version

    def _run(
        self,
        work: Callable[[ManagedTransaction], T],
        seconds: float = UPDATE_SECONDS,
        reading: bool = False,
        tag: str = "",
    ) -> T:
        """One transaction, which the driver tries again on a new connection if the server went away."""
        bookmarks = self._driver.execute_query_bookmark_manager
        try:
            if self._down:
                # One try. Questions that each waited out the retries, in turn, would take up every thread.
                self._driver.verify_connectivity()
                self._down = False
            with self._driver.session(database=self._settings.database, bookmark_manager=bookmarks) as session:
                execute = session.execute_read if reading else session.execute_write
                return execute(neo4j.unit_of_work({"nexus": tag}, seconds)(work))
        except Neo4jError as error:
            raise _named(error, seconds) from None
        except (DriverError, ValueError):
            self._down = True
            raise ServiceError("graph.graph_unreachable") from None


def _named(error: Neo4jError, seconds: float) -> NexusError:
    cause = (error.message or error.code or "").partition("\n")[0]
    if isinstance(error, AuthError):
        return ServiceError("graph.graph_denied")
    if "TransactionTimedOut" in (error.code or "") or "LockClientStopped" in (error.code or ""):
        return Refusal("graph.timed_out", seconds=seconds)
    if isinstance(error, CypherSyntaxError) or ".ClientError.Statement." in (error.code or ""):
        return Refusal("graph.query_failed", cause=cause)
    return ServiceError("graph.graph_failed", cause=cause)


def _mark(bolt: ManagedTransaction) -> _Mark:
    return _Mark._make(map(bolt.run(_LOCK).single(strict=True)[0].get, _Mark._fields))


def _held(bolt: ManagedTransaction, which: str, with_nodes: bool = False) -> Part:
    described = f"MATCH (n:{NODE}) WHERE NOT n.kind IN {IMPLIED_KINDS} RETURN properties(n)"
    nodes = tuple(node_from(each) for (each,) in bolt.run(described)) if with_nodes else ()
    links = bolt.run(f"{_LINKS} WHERE {which} RETURN properties(e), a.iri, b.iri")
    return Part(nodes, tuple(link_from(*record) for record in links))


def _write(bolt: ManagedTransaction, statement: str, rows: list[Mapping[str, Any]]) -> None:
    for batch in batches(rows, ROWS_A_STATEMENT):
        bolt.run(f"UNWIND $rows AS row {statement}", rows=batch).consume()


def _value(value: Any) -> Any:
    match value:
        case list():
            return list(map(_value, value))
        case graph.Node():
            return node_from(value)
        case graph.Relationship():
            return link_from(value)
        case graph.Path():
            return Path(node_from(value.start_node), tuple(map(_step, value)))
    return value


def _step(link: Any) -> Step:
    source, target = map(node_from, link.nodes)
    return Step(source, link_from(link, source.iri, target.iri), target)
