"""Rules on SQL that runs, but does not do what it seems to."""

from collections.abc import Iterator

from sqlglot import exp
from sqlglot.optimizer.scope import find_all_in_scope

from datanexus.compiler.trees import conjuncts
from datanexus.nl2sql.case import Case, finding
from datanexus.nl2sql.checks.joins import comparable
from datanexus.nl2sql.grain import Grain
from datanexus.nl2sql.query import aggregates_of, arms, columns_of
from datanexus.nl2sql.retrieval import stems
from datanexus.stores.model.repair import Finding


def made_up_result(case: Case) -> Iterator[Finding]:
    """A result that is written into the query is its author's word, not the data's."""
    outputs = [each for arm in arms(case.query.tree) for each in arm.selects]
    parts = (part for each in outputs for part in case.query.traced(each))
    read = any(isinstance(part, exp.AggFunc | exp.Window | exp.Exists | exp.In | exp.Star) for part in parts)
    if case.question.text and not (case.query.tables and (read or any(map(case.query.origins, outputs)))):
        yield finding("made_up_result")


def stray_column(case: Case) -> Iterator[Finding]:
    """A subquery that selects a column which its own tables lack takes the outer row's, and so matches every row."""
    for grain in case.grains:
        test = grain.select.parent and grain.select.parent.parent
        if grain.sources and isinstance(test, exp.In | exp.Binary) and len(grain.select.selects) == 1:
            shown = columns_of(grain.select.selects[0])
            if shown and all(column.table not in grain.sources for column in shown):
                yield finding("stray_column", column=shown[0].name, tables=list(map(grain.name, grain.sources)))


def counted_gap(case: Case) -> Iterator[Finding]:
    """A LEFT JOIN gives one row where it finds none, and COUNT(*) counts that row."""
    for grain in case.grains:
        counts = [each for each in aggregates_of(grain.select) if each.key == "count" and not columns_of(each)]
        for alias, key in _optional(grain) if counts and grain.select.args.get("group") else ():
            many = alias in grain.given(set(grain.sources) - {alias}).unsettled
            counted = exp.Count(this=exp.column(key.name, alias))
            if many and not _tested_for_null(grain, key) and case.changes(counts[0], counted):
                yield finding("counted_gap", table=grain.name(alias), column=case.query.origin(key) or key.name)


def self_defeating_join(case: Case) -> Iterator[Finding]:
    """The rows that a LEFT JOIN did not find have no values, so a filter on them leaves nothing."""
    for grain in case.grains:
        where = grain.select.args.get("where")
        required = set(map(id, conjuncts(where.this))) if where else set()
        valued = [each.subject for each in case.filters if id(each.node) in required and each.text]
        for alias, key in _optional(grain):
            if _tested_for_null(grain, key) and any(each.args.get("table") == key.args["table"] for each in valued):
                yield finding("self_defeating_join", table=grain.name(alias))


def unlike_extreme(case: Case) -> Iterator[Finding]:
    """ "Heavier than the fastest one" compares weights, not a weight with the highest speed."""
    for _, select in case.query.selects:
        for test in find_all_in_scope(select, exp.GT, exp.GTE, exp.LT, exp.LTE):
            one, other = case.query.origin(test.left), case.query.origin(test.right, exp.Min, exp.Max)
            if one and other and isinstance(test.right, exp.Subquery) and not comparable(case, one, other):
                units = [binding and binding.unit for binding in map(case.schema.binding, (one, other))]
                if stems(one.column).isdisjoint(stems(other.column)) and (not units[0] or units[0] != units[1]):
                    yield finding("unlike_extreme", left=one, right=other)


def unused_rank(case: Case) -> Iterator[Finding]:
    """Rows that are ranked in a subquery, and then all kept, are no ranking."""
    columns = case.query.tree.find_all(exp.Column)
    read = {id(each) for column in columns for each in case.query.definitions(column)}
    for scope, select in case.query.selects:
        for output in (
            select.selects if (scope.is_derived_table or scope.is_cte) and not select.args.get("qualify") else ()
        ):
            if output.find(exp.RowNumber, exp.Rank, exp.DenseRank) and id(output.unalias()) not in read:
                yield finding("unused_rank", name=output.alias_or_name)


def _optional(grain: Grain) -> Iterator[tuple[str, exp.Column]]:
    """Each source of a LEFT JOIN, with a column that is null only where it found no row."""
    for join in grain.select.args.get("joins") or ():
        tests = conjuncts(join.args["on"]) if join.side == "LEFT" and join.args.get("on") else []
        sides = (side for each in tests if isinstance(each, exp.EQ) for side in each.iter_expressions())
        keys = [side for side in sides if isinstance(side, exp.Column) and side.table == join.alias_or_name]
        yield from ((join.alias_or_name, key) for key in keys[:1])


def _tested_for_null(grain: Grain, key: exp.Column) -> bool:
    return key.is_(exp.null()) in grain.conditions
