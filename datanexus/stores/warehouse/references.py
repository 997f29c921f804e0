"""Which bound table each name in a query refers to."""

from collections.abc import Iterator

from sqlglot import exp

from datanexus.stores.warehouse.tables import BoundTable, BoundTables


def cte_of(reference: exp.Table) -> exp.CTE | None:
    """The WITH clause's entry that a table's name means, if any."""
    if reference.db:
        return None
    name = reference.name.casefold()
    inner: exp.Expr = reference
    while outer := inner.parent:
        if isinstance(outer, exp.With):
            visible = outer.expressions[: (inner.index or 0) + 1]
            if not (outer.args.get("recursive") or isinstance(inner.this, exp.Union)):
                visible.pop()
        else:
            clause = outer.args.get("with_")
            visible = clause.expressions if clause and clause is not inner else []
        if found := next((cte for cte in reversed(visible) if cte.alias.casefold() == name), None):
            return found  # type: ignore[no-any-return]
        inner = outer
    return None


def rename_ctes(query: exp.Expr, tables: BoundTables) -> None:
    """So that none can stand in for a table that a row filter reads, and no table can pass for one of them."""
    references = [(each, cte) for each in query.find_all(exp.Table) if (cte := cte_of(each))]
    for cte in query.find_all(exp.CTE):
        name = cte.alias.casefold() + "_cte"
        while tables.names(name):
            name += "_"
        cte.args["alias"].set("this", exp.to_identifier(name))
    for reference, cte in references:
        if not reference.alias:
            reference.set("alias", exp.TableAlias(this=reference.this))
        reference.set("this", cte.args["alias"].this.copy())


class References:
    def __init__(self, query: exp.Expr, tables: BoundTables) -> None:
        named = [each for each in query.find_all(exp.Table) if not cte_of(each)]
        found = [(each, tables.find(each)) for each in named]
        self.bound = [(each, table) for each, table in found if table]
        self.unbound = [each for each, table in found if not table]
        self._sources: dict[int, dict[str, BoundTable | None]] = {}
        table_at = {id(each): table for each, table in self.bound}
        for source in query.find_all(exp.Table, exp.Subquery):
            if source.alias_or_name:
                sources = self._sources.setdefault(id(source.parent_select), {})
                sources[source.alias_or_name.casefold()] = table_at.get(id(source))

    def owners(self, column: exp.Column) -> list[BoundTable]:
        """The tables that the column is read from. None if it is a subquery's, an alias, or unknown."""
        qualifier, name = column.table.casefold(), column.name.casefold()
        for select in _selects_around(column):
            sources = self._sources.get(id(select), {})
            if qualifier in sources:
                return [table] if (table := sources[qualifier]) else []
            if not qualifier and (found := [table for table in sources.values() if table and name in table.columns]):
                return found
        return []


def _selects_around(node: exp.Expr) -> Iterator[exp.Select]:
    while select := node.parent_select:
        yield select
        node = select
