"""The one gate to the warehouse. Every query, from any route, passes `Warehouse.run`."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import lru_cache
from threading import Event
from time import monotonic, time
from typing import TYPE_CHECKING

from sqlalchemy import Connection
from sqlglot import exp

from datanexus.answer import Cell
from datanexus.answer.caller import Caller
from datanexus.compiler.compiled import Compiled
from datanexus.errors import NexusError, Refusal
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.settings.warehouse import dialect_of
from datanexus.stores.tracing import span
from datanexus.stores.warehouse.admission import Admitted, admit_compiled, admit_written
from datanexus.stores.warehouse.database import Database, Rows
from datanexus.stores.warehouse.results import RecentResults
from datanexus.stores.warehouse.statement import MAX_SQL_CHARACTERS, printed
from datanexus.stores.warehouse.trail import QueryTrail
from datanexus.stores.warehouse.uniqueness import UniqueKeys
from datanexus.stores.warehouse.visibility import Visibility, visibility

if TYPE_CHECKING:
    from datanexus.stores import Stores

MAX_REMEMBERED_QUERIES = 512


@dataclass(frozen=True)
class Result:
    columns: tuple[str, ...]
    rows: Sequence[tuple[Cell, ...]]
    truncated: bool
    sql: str
    cache_age: float | None = None
    notes: tuple[Message, ...] = ()
    terms: tuple[str, ...] = ()


class Warehouse:
    def __init__(self, stores: "Stores") -> None:
        self._stores = stores
        self._limits = stores.settings.warehouse
        self._recent = RecentResults(self._limits.cache_seconds)
        self.dialect = dialect_of(stores.settings.database)

    def admit(
        self, query: str | exp.Expr | Compiled, ontology: Ontology, caller: Caller, *, compiled: bool = False
    ) -> Admitted:
        """What would run, or the reason why nothing would."""
        seen = visibility(ontology, caller)
        if isinstance(query, Compiled):
            return ontology.derived(self._admitted)(query, seen)
        if compiled and not isinstance(query, str):
            return admit_compiled(query, seen, self.dialect)
        return admit_written(query, seen, self.dialect)

    def run(
        self,
        query: str | exp.Expr | Compiled,
        ontology: Ontology,
        caller: Caller,
        *,
        compiled: bool = False,
        cancel: Event | None = None,
        max_rows: int | None = None,
    ) -> Result:
        """`compiled` vouches that a tree was built from the bindings alone, as a compiled plan is."""
        trail, admitted = self._stores.shared(_trail), None
        try:
            with span("query") as traced:
                admitted = self.admit(query, ontology, caller, compiled=compiled)
                traced["input"] = admitted.sql
                rows, age = self._rows(admitted, ontology, max_rows or self._limits.max_rows, cancel)
                traced["rows"] = len(rows.rows)
        except NexusError as error:
            sql = admitted.sql if admitted else str(query.tree if isinstance(query, Compiled) else query)
            trail.record(caller.name, error.code, sql=sql[:MAX_SQL_CHARACTERS])
            if admitted and admitted.discreet and error.code == "query_failed":
                raise Refusal("warehouse.query_failed", cause=Message("warehouse.cause_withheld")) from None
            raise
        trail.record(caller.name, "ran" if age is None else "cached", sql=admitted.sql, rows=len(rows.rows))
        # A file's results are dropped as soon as it changes, so only a server's can be out of date.
        stale = age is not None and not self._database.traits.embedded
        notes = (
            (*admitted.notes, Message("warehouse.cached", {"seconds": round(age or 0)})) if stale else admitted.notes
        )
        return Result(rows.columns, rows.rows, rows.truncated, admitted.sql, age, notes, admitted.terms)

    def version(self) -> Hashable:
        """Differs once the data has changed or, on a server, may have."""
        return self._database.version() or int(time() / self._limits.refresh_seconds)

    def connect(self) -> AbstractContextManager[Connection]:
        """A read-only connection under the deadline, past the gate: for reading the schema before it is bound."""
        return self._database.connect()

    def ping(self) -> None:
        with self.connect():
            return

    @property
    def _database(self) -> Database:
        return self._stores.shared(_database)

    def _rows(
        self, admitted: Admitted, ontology: Ontology, cap: int, cancel: Event | None
    ) -> tuple[Rows, float | None]:
        database = self._database
        version = database.version()
        key = (admitted.sql, admitted.links, cap, version)
        if recent := self._recent.get(key):
            return recent
        started = monotonic()
        sql = admitted.sql if database.traits.embedded else printed(_capped(admitted.tree, cap + 1), self.dialect)
        ontology.derived(self._unique_keys).require(admitted.links, version, cancel)
        rows = database.fetch(sql, cap, cancel)
        self._recent.put(key, rows, started)
        return rows, None

    def _admitted(self, _: Ontology) -> Callable[[Compiled, Visibility], Admitted]:
        return lru_cache(MAX_REMEMBERED_QUERIES)(lambda query, seen: admit_compiled(query.tree, seen, self.dialect))

    def _unique_keys(self, ontology: Ontology) -> UniqueKeys:
        return UniqueKeys(ontology, self._database)


def _capped(tree: exp.Expr, rows: int) -> exp.Expr:
    """A server's driver would otherwise fetch the whole result before handing over the first row."""
    assert isinstance(tree, exp.Query)
    if not (limit := tree.args.get("limit")):
        return tree.limit(rows)
    count = limit.expression or limit.args.get("count")
    if count and count.is_int and not limit.find(exp.LimitOptions):
        return tree if int(count.name) <= rows else tree.limit(rows)
    return exp.select(exp.Star()).from_(tree.subquery("capped")).limit(rows)


def _database(stores: "Stores") -> Database:
    return Database(stores.settings, stores.root)


def _trail(stores: "Stores") -> QueryTrail:
    return QueryTrail(stores.ledger)
