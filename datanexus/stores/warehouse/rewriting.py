"""Puts in each table's place the rows and columns that the caller may read."""

from sqlglot import exp

from datanexus.stores.warehouse.references import References, cte_of
from datanexus.stores.warehouse.row_filters import RowFilters
from datanexus.stores.warehouse.tables import BoundTable
from datanexus.stores.warehouse.visibility import Visibility

MASK = "***"
_NO_LIMIT = 2**62
_INNER = "t"


class Rewriting:
    def __init__(self, query: exp.Expr, seen: Visibility, *, compiled: bool) -> None:
        self._seen = seen
        self._compiled = compiled
        self._rows = RowFilters(seen)
        self._query = query
        self._words = {word.name.casefold() for word in query.find_all(exp.Identifier)}
        self._everything = any(map(_reads_every_column, query.find_all(exp.Star, exp.Join)))
        self.masked: list[str] = []

    def apply(self, references: References) -> None:
        for reference, table in references.bound:
            restricted = self._seen.filters_table(table) or not self._words.isdisjoint(self._seen.concealed(table))
            if restricted or table.query or not self._compiled:
                alias = reference.args.get("alias") or exp.TableAlias(this=reference.this)
                reference.replace(
                    exp.Subquery(this=self._visible(table), alias=alias, joins=reference.args.get("joins"))
                )
        for column in self._query.find_all(exp.Column):
            column.set("db", None)
            column.set("catalog", None)

    def _visible(self, table: BoundTable) -> exp.Select:
        permitted = self._rows.permitted(table, _INNER)
        select = exp.Select(expressions=self._columns(table)).from_(self._source(table), copy=False)
        select.where(*self._rows.existing(table, _INNER), *permitted, copy=False)
        if self._seen.filters_table(table) and not self._compiled:
            # A limit keeps the optimiser from trying the caller's conditions on hidden rows, which errors would betray.
            select.limit(_NO_LIMIT, copy=False)
        return select

    def _source(self, table: BoundTable) -> exp.Expr:
        """An entity's `query` is held to the row filters of the tables that it reads."""
        source = table.source(_INNER)
        for reference in list(source.find_all(exp.Table)) if table.query else ():
            read = None if cte_of(reference) else self._seen.tables.stored(reference)
            if read and (permitted := self._rows.permitted(read, _INNER)):
                rows = exp.select(exp.Star()).from_(read.source(_INNER), copy=False).where(*permitted, copy=False)
                alias = reference.args.get("alias") or exp.TableAlias(this=reference.this)
                reference.replace(exp.Subquery(this=rows, alias=alias, joins=reference.args.get("joins")))
        return source

    def _columns(self, table: BoundTable) -> list[exp.Expr]:
        concealed = self._seen.concealed(table)
        columns: list[exp.Expr] = []
        for name, column in table.columns.items():
            if concealed.get(name) == "hidden" or not (self._everything or name in self._words):
                continue
            if name in concealed:
                self.masked.append(column.name)
                columns.append(exp.alias_(exp.Literal.string(MASK), column.copy()))
            else:
                columns.append(exp.column(column, _INNER))
        return columns or [exp.alias_(exp.convert(1), "one")]


def _reads_every_column(node: exp.Expr) -> bool:
    if isinstance(node, exp.Join):
        return node.method == "NATURAL"
    return not isinstance(node.parent, exp.Count)
