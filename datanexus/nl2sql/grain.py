"""Which rows of a SELECT's sources settle which others: the ground of every check on repeated rows."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from datanexus.nl2sql.probes import Probes
from datanexus.nl2sql.query import Query, aggregates_of, columns_of, conditions_of, groups_of
from datanexus.nl2sql.schema import Origin
from datanexus.stores.warehouse.tables import BoundTable


@dataclass
class Known:
    """What has one value once the given sources' rows and expressions are fixed."""

    unsettled: set[str]
    expressions: set[exp.Expr]

    def has(self, node: exp.Expr) -> bool:
        return not self.missing_from(node)

    def missing_from(self, node: exp.Expr) -> list[exp.Column]:
        """The columns, outside aggregates and subqueries, that keep it from having one value."""

        def closed(part: exp.Expr) -> bool:
            return part in self.expressions or isinstance(part, exp.Query | exp.Filter) or id(part) in aggregated

        aggregated = set(map(id, aggregates_of(node)))
        columns = (each for each in node.walk(prune=closed) if isinstance(each, exp.Column) and not closed(each))
        return [column for column in columns if column.table in self.unsettled]


class Grain:
    def __init__(self, scope: Scope, query: Query, probes: Probes) -> None:
        assert isinstance(scope.expression, exp.Select)
        self.select = scope.expression
        self.sources = {alias: source for alias, (_, source) in scope.selected_sources.items()}
        self.conditions = conditions_of(self.select)
        self._query, self._probes = query, probes
        equal = [(each.left, each.right) for each in self.conditions if isinstance(each, exp.EQ | exp.NullSafeEQ)]
        self._equal = equal + [(right, left) for left, right in equal]

    def table(self, alias: str) -> BoundTable | None:
        """The stored table that a source is, or that it only filters."""
        source = self.sources[alias]
        while isinstance(source, Scope) and len(source.selected_sources) == 1 and not summarises(source.expression):
            source = next(iter(source.selected_sources.values()))[1]
        return self._query.table(source)

    def name(self, alias: str) -> str:
        return table.name if (table := self.table(alias)) else alias

    def given(self, aliases: Iterable[str] = (), expressions: Iterable[exp.Expr] = ()) -> Known:
        """Declared keys are tried first. The data is asked only about what they leave open."""
        known = Known(set(self.sources) - set(aliases), {each.unnest() for each in expressions})
        while known.unsettled and (self._advance(known, ask_data=False) or self._advance(known, ask_data=True)):
            pass
        return known

    def _advance(self, known: Known, *, ask_data: bool) -> bool:
        equal = {right for left, right in self._equal if known.has(left)} - known.expressions
        known.expressions |= equal
        settled = {alias for alias in known.unsettled if self._one_row(alias, known, ask_data)}
        known.unsettled -= settled
        return bool(equal or settled)

    def _one_row(self, alias: str, known: Known, ask_data: bool) -> bool:
        source = self.sources[alias]
        names = {each.name for each in known.expressions if isinstance(each, exp.Column) and each.table == alias}
        if isinstance(source, Scope):
            return self._one_row_of(source, names)
        if (table := self._query.table(source)) is None:
            return True
        origins = frozenset(Origin(table, name) for name in names if name in table.columns)
        if ask_data:
            return bool(origins) and self._probes.unique(origins)
        return any(key <= origins | self._in_force(alias, table) for key in self._query.schema.keys(table))

    def _one_row_of(self, scope: Scope, names: set[str]) -> bool:
        self._query.step()
        inner = scope.expression
        if not isinstance(inner, exp.Select):
            return not isinstance(inner, exp.SetOperation) or (
                bool(inner.args.get("distinct")) and names >= set(inner.named_selects)
            )
        fixed = [each.unalias() for each in inner.selects if each.alias_or_name in names]
        if gives_one_row(inner) or any(each.find(exp.Window) for each in fixed):
            return True
        known = Grain(scope, self._query, self._probes).given((), fixed)
        if distinct := inner.args.get("distinct"):
            return all(known.has(each.unalias()) for each in columns_of(distinct) or inner.selects)
        return all(map(known.has, groups_of(inner))) if groups_of(inner) else not known.unsettled

    def _in_force(self, alias: str, table: BoundTable) -> set[Origin]:
        """The dates of a table of versions, if the query picks the version by both."""
        schema = self._query.schema
        compared = {c.name for each in self.conditions for c in columns_of(each) if c.table == alias}
        valid = (link.valid for name in table.entities for link in schema.bindings.children[name] if link.valid)
        spans = (schema.origins(each.start) | schema.origins(each.end) for each in valid)
        return {origin for span in spans if {origin.column for origin in span} <= compared for origin in span}


def summarises(query: exp.Expr) -> bool:
    return bool(query.args.get("group") or query.args.get("distinct") or aggregates_of(query))


def gives_one_row(select: exp.Select) -> bool:
    return limit_of(select) == 1 or (bool(aggregates_of(select)) and not select.args.get("group"))


def limit_of(query: exp.Expr) -> int | None:
    limit = query.args.get("limit")
    count = limit and (limit.args.get("expression") or limit.args.get("count"))
    return int(count.name) if count and count.is_int else None
