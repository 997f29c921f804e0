"""Refuses a query that uses a hidden column, or computes on a masked one.

The rewriting is what keeps their values in. This keeps a count or an order of `***` from passing for an answer.
"""

from sqlglot import exp

from datanexus.stores.warehouse.references import References
from datanexus.stores.warehouse.tables import BoundTable
from datanexus.stores.warehouse.visibility import Visibility

_SHOWING = (exp.Alias, exp.Paren, exp.Cast, exp.Coalesce, exp.Concat, exp.DPipe)


def check_concealed(query: exp.Expr, references: References, seen: Visibility) -> None:
    everywhere = [table for _, table in references.bound if seen.concealed(table)]
    if not everywhere:
        return
    aliases = {alias.alias.casefold() for alias in query.find_all(exp.Alias)}
    masked: list[tuple[exp.Column, BoundTable]] = []
    for column in query.find_all(exp.Column):
        name = column.name.casefold()
        for table in references.owners(column) or ([] if name in aliases else everywhere):
            if (how := seen.concealed(table).get(name)) == "hidden":
                raise seen.refusal(column.name)
            if how:
                masked.append((column, table))
    for column, table in masked:
        if not all(_only_shown(use, table) for use in _uses(column, query, references)):
            raise seen.refusal(column.name)
    for join in query.find_all(exp.Join):
        for key in join.args.get("using") or ():
            if any(key.name.casefold() in seen.concealed(table) for table in everywhere):
                raise seen.refusal(key.name)


def _uses(column: exp.Column, query: exp.Expr, references: References) -> list[exp.Expr]:
    """The column, and each name or position by which the query may refer to it further on."""
    uses: dict[int, exp.Expr] = {id(column): column}
    waiting = [column]
    while waiting:
        shown = _shown(waiting.pop())
        if not isinstance(select := shown.parent, exp.Select):
            continue
        name = shown.alias_or_name.casefold()
        named = (each for each in query.find_all(exp.Column) if each.name.casefold() == name and id(each) not in uses)
        found = [each for each in named if isinstance(each.parent, exp.Ordered) or not references.owners(each)]
        waiting += found
        uses |= {id(each): each for each in (*found, *_positions(select, (shown.index or 0) + 1))}
    return list(uses.values())


def _positions(select: exp.Select, position: int) -> list[exp.Expr]:
    clauses = filter(None, (select.args.get("order"), select.args.get("group")))
    keys = [each.this if isinstance(each, exp.Ordered) else each for clause in clauses for each in clause.expressions]
    return [key for key in keys if key.is_int and int(key.name) == position]


def _shown(use: exp.Expr) -> exp.Expr:
    while isinstance(use.parent, _SHOWING):
        use = use.parent
    return use


def _only_shown(use: exp.Expr, table: BoundTable) -> bool:
    """Whether the rest of the result is the same with the mask in the column's place."""
    clause = _shown(use).parent
    if isinstance(clause, exp.Ordered) and isinstance(select := clause.parent and clause.parent.parent, exp.Select):
        return bool(clause.index) or not select.args.get("limit")
    if isinstance(clause, exp.Group):
        return _groups_by_key(clause, table)
    if not isinstance(clause, exp.Select) or clause.args.get("distinct") or not _keeps_its_names(clause):
        return False
    return not clause.args.get("group") or _groups_by_key(clause.args["group"], table)


def _keeps_its_names(select: exp.Expr) -> bool:
    """Its rows are the result, or a table whose columns can be followed by name."""
    outer = select.parent
    if isinstance(outer, exp.Subquery | exp.CTE) and outer.alias_column_names:
        return False
    if isinstance(outer, exp.Union):
        return outer.parent is None and not (outer.args.get("distinct") or outer.args.get("limit"))
    if isinstance(outer, exp.Subquery):
        return _keeps_its_names(outer)
    return outer is None or isinstance(outer, exp.From | exp.Join | exp.CTE | exp.Exists)


def _groups_by_key(group: exp.Group, table: BoundTable) -> bool:
    select = group.parent_select
    shown = select.selects if select else []
    parts = [shown[int(e.name) - 1] if e.is_int and 0 < int(e.name) <= len(shown) else e for e in group.expressions]
    grouped = {column.name.casefold() for part in parts for column in part.find_all(exp.Column)}
    return any(key and key <= grouped for key in table.keys)
