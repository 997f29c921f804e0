"""Measures by groups: each fact table is aggregated alone, and the results are lined up on the groups."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlglot import exp

from datanexus.compiler import aggregates, trees
from datanexus.compiler.draft import Draft
from datanexus.compiler.groups import Layout
from datanexus.compiler.names import Names
from datanexus.compiler.outputs import grouping
from datanexus.compiler.scans import scan_rows
from datanexus.compiler.stage import Stage
from datanexus.compiler.totals import Across, Calculation, OrZero, Regrouped, Term, Total, totals_in
from datanexus.ontology.plan import Aggregate, Field

_OPERATORS = {"+": exp.Add, "-": exp.Sub, "*": exp.Mul}


@dataclass(frozen=True)
class _Branch:
    stage: Stage
    totals: Sequence[str]
    is_whole: bool
    """It has all the groups, unlike the total that a share is taken of."""
    is_shifted: bool


def summarise(groups: Sequence[Field], terms: Mapping[str, Term], layout: Layout, names: Names, draft: Draft) -> Stage:
    """A stage with a row for each group that has facts, holding the groups' columns and each term under its name."""
    totals = _named_totals(terms, layout)
    inner = Names([*totals.values(), *(name for each in layout.values() for name in each.names)])
    branches = [_branch(each, totals, groups, layout, inner, draft) for each in _by_scan(totals)]
    columns = [name for group in groups for name in layout[group].names]
    stage, has_facts = _line_up(branches, columns, inner, draft)
    values = {name: _render(term, stage, totals, layout) for name, term in terms.items()}
    stage.values = {name: stage.values[name] for name in columns} | values
    stage.names = names
    if has_facts:
        flag = stage.add("has_facts", has_facts)
        stage.settle()
        stage.restrict(trees.compare(stage.values.pop(flag), "=", trees.number(1)))
    return stage


def _named_totals(terms: Mapping[str, Term], layout: Layout) -> dict[Total | Regrouped, str]:
    names = Names(name for each in layout.values() for name in each.names)
    totals = dict.fromkeys(total for term in terms.values() for total in totals_in(term))
    return {total: names.new(total.name) for total in totals}


def _by_scan(totals: Iterable[Total | Regrouped]) -> Iterable[list[Total | Regrouped]]:
    together: dict[Hashable, list[Total | Regrouped]] = {}
    for total in totals:
        alone = isinstance(total, Regrouped) or (isinstance(total.of, Aggregate) and total.of.function == "median")
        together.setdefault(total.scan if isinstance(total, Total) and not alone else total, []).append(total)
    return together.values()


def _branch(
    together: list[Total | Regrouped],
    totals: Mapping[Total | Regrouped, str],
    groups: Sequence[Field],
    layout: Layout,
    names: Names,
    draft: Draft,
) -> _Branch:
    first = together[0]
    if isinstance(first, Regrouped):
        finer = {**layout, **{field: grouping(field, names, draft) for field in first.per if field not in layout}}
        stage = summarise(first.groups + first.per, {totals[first]: first.of}, finer, names, draft)
        stage.regroup(first.function, totals[first], [name for group in first.groups for name in layout[group].names])
        return _Branch(stage, [totals[first]], len(first.groups) == len(groups), first.shifted)
    named = {total: totals[total] for total in together if isinstance(total, Total)}
    stage = scan_rows(first.scan, named, layout, names, draft)
    is_whole = len(first.scan.groups) == len(groups) and not first.scan.calendar
    return _Branch(stage, list(named.values()), is_whole, bool(first.scan.shift))


def _line_up(
    branches: Sequence[_Branch], columns: Sequence[str], names: Names, draft: Draft
) -> tuple[Stage, exp.Expr | None]:
    """One stage with every branch's totals, and what is 1 in those of its rows that are groups with facts."""
    if len(branches) == 1:
        return branches[0].stage, None
    stage = Stage(draft, "totals", exp.Select(), names)
    if not columns:
        tables = [draft.step(branch.stage.selecting(branch.totals), branch.stage.title) for branch in branches]
        stage.select.set("from_", exp.From(this=tables[0]))
        stage.select.set("joins", [exp.Join(this=table, kind="CROSS") for table in tables[1:]])
        for table, branch in zip(tables, branches, strict=True):
            stage.values |= {name: trees.derived(table.alias, name) for name in branch.totals}
        return stage, None
    whole = [branch for branch in branches if branch.is_whole]
    counted = [branch for branch in whole if not branch.is_shifted] or whole
    flag = names.new("has_facts") if len(counted) < len(branches) else None
    table = draft.step(
        _stacked(counted + [each for each in branches if each not in counted], columns, flag, len(counted), draft),
        "stacked",
    )
    stage.select.set("from_", exp.From(this=table))
    stage.values = {name: trees.derived(table.alias, name) for name in columns}
    stage.values |= {name: exp.Max(this=trees.derived(table.alias, name)) for each in branches for name in each.totals}
    stage.group(columns)
    return stage, exp.Max(this=trees.derived(table.alias, flag)) if flag else None


def _stacked(
    branches: Sequence[_Branch], columns: Sequence[str], flag: str | None, counted: int, draft: Draft
) -> exp.Query:
    """UNION ALL, to be grouped again: unlike a full join on null-safe equality, it is fast on every engine."""
    for branch in branches:
        branch.stage.close()
    wanted = [*columns, *(name for branch in branches for name in branch.totals)]
    selects = []
    for index, branch in enumerate(branches):
        stage = branch.stage
        if index == 0 and draft.engine.dialect in ("postgres", "redshift"):
            stage.values |= {name: _typed_null(later.stage, name) for later in branches[2:] for name in later.totals}
        stage.values = {name: stage.values.get(name) or exp.Null() for name in wanted}
        if flag:
            stage.values[flag] = trees.number(int(index < counted))
        selects.append(stage.selecting(stage.values))
    union: exp.Query = selects[0]
    for select in selects[1:]:
        union = exp.Union(this=union, expression=select, distinct=False)
    return union


def _typed_null(stage: Stage, name: str) -> exp.Expr:
    """PostgreSQL takes a column that is NULL in a union's first two branches for text."""
    nothing = exp.Select(
        expressions=[stage[name]], from_=stage.select.args["from_"].copy(), where=exp.Where(this=exp.false())
    )
    return exp.Subquery(this=nothing)


def _render(term: Term, stage: Stage, totals: Mapping[Total | Regrouped, str], layout: Layout) -> exp.Expr:
    match term:
        case Total() | Regrouped():
            return stage[totals[term]]
        case OrZero():
            value = _render(term.of, stage, totals, layout)
            return value if isinstance(value, exp.Count) else trees.or_zero(value)
        case Across():
            stage.windowed = True
            partition = [stage[key] for group in term.partition for key in layout[group].names]
            order = [key for group in term.order for key in _by_date(stage, layout[group].keys[0])]
            return trees.window(term.function(this=stage[totals[term.of]]), partition, order)
        case Calculation(operator="beside"):
            return _render(term.left, stage, totals, layout)
        case Calculation():
            left, right = (_render(side, stage, totals, layout) for side in (term.left, term.right))
            if term.operator in _OPERATORS:
                return _OPERATORS[term.operator](this=trees.operand(left), expression=trees.operand(right))
            return aggregates.fraction(
                left, exp.Abs(this=right) if term.operator == "/abs" else right, stage.draft.engine
            )
    return trees.number(term)


def _by_date(stage: Stage, name: str) -> list[exp.Ordered]:
    """Facts with no date come last. BigQuery has NULLS LAST, but not in the window of an aggregate."""
    engine = stage.draft.engine
    if engine.orders_nulls and engine.dialect != "bigquery":
        return [trees.ordered(stage[name])]
    undated = trees.when(trees.is_null(stage[name]), trees.number(1), trees.number(0))
    return [exp.Ordered(this=key, nulls_first=True) for key in (undated, stage[name])]
