"""Semantic SQL: each SELECT from the table `semantic` is compiled, and the SQL around it stays as written."""

from collections.abc import Iterator

from sqlglot import exp

from datanexus.compiler import aggregates, trees
from datanexus.compiler.compiled import Compiled
from datanexus.compiler.draft import Draft
from datanexus.compiler.references import References, is_measure
from datanexus.compiler.results import Result, listed, totalled
from datanexus.errors import Refusal
from datanexus.ontology import Ontology
from datanexus.ontology.plan import PERIOD, Field

TABLE = "semantic"
_AFTER_GROUPING = ("expressions", "having", "qualify", "windows", "order", "distinct")
_OPERATORS: tuple[type[exp.Expr], ...] = (
    exp.Add,
    exp.Sub,
    exp.Mul,
    exp.Div,
    exp.Neg,
    exp.Between,
    *trees.COMPARISONS.values(),
)


def is_semantic(tree: exp.Expr) -> bool:
    return bool(_semantic_tables(tree))


def expand(query: exp.Query, ontology: Ontology, dialect: str | None = None) -> Compiled:
    """A copy of the query in plain SQL. It holds what its author wrote, so it is no more trusted than that was."""
    tree = query.copy()
    draft = Draft(ontology, dialect, (each.name for each in tree.find_all(exp.Table, exp.TableAlias)))
    for table in reversed(_semantic_tables(tree)):
        select = table.parent_select
        if select is None or not isinstance(table.parent, exp.From) or select.args.get("joins"):
            raise Refusal("compiler.semantic_join")
        _compile(select, References(table.alias_or_name, ontology, draft), draft)
        _declare(draft.steps, select)
        draft.steps = []
    return draft.finish(tree)


def _semantic_tables(tree: exp.Expr) -> list[exp.Table]:
    """Outer ones first."""
    if any(step.alias.casefold() == TABLE for step in tree.find_all(exp.CTE)):
        return []
    return [table for table in tree.find_all(exp.Table) if table.name.casefold() == TABLE and not table.db]


def _compile(select: exp.Select, references: References, draft: Draft) -> None:
    """Makes the measures by groups a step, and leaves the SELECT reading that step's columns."""
    if any(each.is_star for each in select.selects):
        raise Refusal("compiler.semantic_star")
    _name_columns(select)
    _resolve_aliases(select, references)
    where = select.args.get("where")
    conditions = references.conditions(where.this) if where else ()
    measures = [(node, references.measure(node)) for node in _read_after_grouping(select) if is_measure(node)]
    alone = [measure for node, measure in measures if not _is_operand(node)]
    operands = [measure for node, measure in measures if _is_operand(node)]
    is_grouped = bool(measures or select.args.get("group"))
    groups = [references.group(each) for each in _grouped_by(select)] if is_grouped else None
    fields = [(node, field) for node, field in _fields(select, groups, references)]
    wanted = list(dict.fromkeys([*(groups or []), *(field for _, field in fields)]))
    if measures:
        result = totalled(wanted, conditions, alone, operands, draft)
    else:
        result = listed(wanted, conditions, None, is_grouped, draft)
    shown = [(node, _shown(field, result, draft)) for node, field in fields]
    totals = [(node, (result.compared if _is_operand(node) else result.measures)[each]) for node, each in measures]
    names = dict.fromkeys(name for _, name in (*shown, *totals)) or [result.stage.add("one", trees.number(1))]
    table = draft.step(result.stage.selecting(names), TABLE + "_rows")
    for node, name in shown:
        node.replace(trees.derived(table.alias, name))
    _divide_exactly(select, draft, [node.replace(trees.derived(table.alias, name)) for node, name in totals])
    _read_from(table, select)


def _shown(field: Field, result: Result, draft: Draft) -> str:
    first, *others = result.layout[field].shown or [None]
    if first is None or others:
        raise Refusal("compiler.composite_key" if others else "compiler.no_key", entity=draft.home(field.term))
    return first.name


def _is_operand(measure: exp.Expr) -> bool:
    """In arithmetic or a comparison, as in a formula, a sum of no rows is 0."""
    user = measure.parent
    while isinstance(user, exp.Paren | exp.Cast):
        user = user.parent
    return isinstance(user, _OPERATORS)


def _read_from(table: exp.Table, select: exp.Select) -> None:
    """The step has done the filtering and the grouping, so what was HAVING is now WHERE."""
    having = select.args.get("having")
    select.set("from_", exp.From(this=table))
    select.set("where", exp.Where(this=having.this) if having else None)
    select.set("group", None)
    select.set("having", None)


def _name_columns(select: exp.Select) -> None:
    """A column keeps the name that it was asked for by, for the queries around it."""
    for each in list(select.selects):
        named = (
            each.expressions[0] if isinstance(each, exp.Anonymous) and is_measure(each) and each.expressions else each
        )
        if isinstance(named, exp.Column):
            each.replace(exp.Alias(this=each.copy(), alias=named.this.copy()))
        elif isinstance(each, exp.DateTrunc | exp.TimestampTrunc):
            each.replace(exp.Alias(this=each.copy(), alias=exp.Identifier(this=PERIOD, quoted=False)))


def _resolve_aliases(select: exp.Select, references: References) -> None:
    """Spells out the aliases and positions in clauses that are compiled, or that become WHERE."""
    aliases = {each.alias.casefold(): each.this for each in select.selects if isinstance(each, exp.Alias)}
    group = select.args.get("group")
    for position in [each for each in group.expressions if each.is_int] if group else ():
        if not 0 < int(position.name) <= len(select.selects):
            raise Refusal("compiler.semantic_unknown", name=position.name)
        position.replace(select.selects[int(position.name) - 1].unalias().copy())
    for clause in filter(None, map(select.args.get, ("group", "having", "qualify", "order"))):
        for column in [node for node in clause.walk(prune=_is_opaque) if isinstance(node, exp.Column)]:
            alias = None if column.table else aliases.get(column.name.casefold())
            if (
                alias
                and not _is_sort_key(column)
                and (not references.knows(column.name) or column.name.casefold() == PERIOD)
            ):
                column.replace(trees.operand(alias.copy()))


def _is_opaque(node: exp.Expr) -> bool:
    return isinstance(node, exp.Query) or is_measure(node) or isinstance(node, exp.DateTrunc | exp.TimestampTrunc)


def _is_sort_key(column: exp.Expr) -> bool:
    return isinstance(column.parent, exp.Ordered) and column.parent.depth == (column.parent_select or column).depth + 2


def _clauses(select: exp.Select) -> Iterator[exp.Expr]:
    return (each for each in select.iter_expressions() if each.arg_key in _AFTER_GROUPING)


def _read_after_grouping(select: exp.Select) -> Iterator[exp.Expr]:
    for clause in _clauses(select):
        yield from clause.walk(prune=lambda node: isinstance(node, exp.Query) or is_measure(node))


def _grouped_by(select: exp.Select) -> list[exp.Expr]:
    """With no GROUP BY, or GROUP BY ALL, every column that is no measure."""
    group = select.args.get("group")
    if group and (group.find(exp.Rollup, exp.Cube, exp.GroupingSets) or group.args.get("totals")):
        raise Refusal("compiler.semantic_subtotals")
    given = (
        group.expressions
        if group and group.expressions
        else [each.unalias() for each in select.selects if _is_plain(each)]
    )
    return [each for each in given if each.find(exp.Column)]


def _is_plain(node: exp.Expr) -> bool:
    return not any(is_measure(each) or isinstance(each, exp.Window | exp.Query) for each in node.walk())


def _fields(select: exp.Select, groups: list[Field] | None, references: References) -> Iterator[tuple[exp.Expr, Field]]:
    """The largest expressions after grouping that are groups; with no grouping, that can be read from a row."""
    aliases = {each.alias.casefold() for each in select.selects}
    pending = list(_clauses(select))
    for node in pending:
        if is_measure(node) or isinstance(node, exp.Query):
            continue
        if isinstance(node, exp.Column) and not node.table and _is_sort_key(node) and node.name.casefold() in aliases:
            continue
        field = (
            references.group(node)
            if isinstance(node, exp.Condition) and _is_plain(node) and node.find(exp.Column)
            else None
        )
        if field and (groups is None or field in groups):
            yield node, field
        elif field and isinstance(node, exp.Column):
            raise Refusal("compiler.semantic_ungrouped", name=node.sql())
        else:
            pending.extend(node.iter_expressions())


def _divide_exactly(select: exp.Select, draft: Draft, measures: list[exp.Expr]) -> None:
    """A ratio of measures is a fraction, and null over 0, as it is in a formula."""
    for division in reversed([node for node in _read_after_grouping(select) if isinstance(node, exp.Div)]):
        if any(node in measures for node in division.find_all(exp.Column)):
            division.replace(aggregates.fraction(division.this, division.expression, draft.engine))


def _declare(steps: list[exp.CTE], select: exp.Select) -> None:
    """Puts the steps in the nearest WITH clause, after those of its steps that the SELECT may read."""
    node: exp.Expr = select
    while not node.args.get("with_") and not isinstance(node, exp.CTE) and node.parent:
        node = node.parent
    clause = node.parent if isinstance(node, exp.CTE) else node.args.get("with_")
    if clause is None:
        node.unnest().set("with_", exp.With(expressions=steps))
        return
    earlier = list(clause.expressions)
    at = node.index if isinstance(node, exp.CTE) else len(earlier)
    clause.set("expressions", [*earlier[:at], *steps, *earlier[at:]])
