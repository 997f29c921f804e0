"""Refuses a query that names a column which it would not get, rather than let it compute on something else."""

from sqlglot import exp

from datanexus.errors import Refusal
from datanexus.stores.warehouse.references import References
from datanexus.stores.warehouse.tables import BoundTable
from datanexus.stores.warehouse.visibility import Visibility

_SHOWING = (exp.Alias, exp.Paren, exp.Cast, exp.Coalesce, exp.Concat, exp.DPipe)
_COMPARING = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Like, exp.In, exp.Between)


def check_known(query: exp.Expr, references: References, dialect: str) -> None:
    known = {name for _, table in references.bound for name in table.columns}
    known |= {alias.alias.casefold() for alias in query.find_all(exp.Alias)}
    known |= {column.name.casefold() for alias in query.find_all(exp.TableAlias) for column in alias.columns}
    exempt = {id(each.parent_select) for each in references.unbound}
    for column in list(query.find_all(exp.Column)):
        if column.is_star or id(column.parent_select) in exempt:
            continue
        name, owners = column.name.casefold(), references.owners(column)
        if name in (owners[0].columns if owners else known):
            continue
        if not (dialect == "sqlite" and _quoted_text(column)):
            raise Refusal("warehouse.unknown_column", name=".".join(filter(None, (column.table, column.name))))
        column.replace(exp.Literal.string(column.name))


def check_concealed(query: exp.Expr, references: References, seen: Visibility) -> None:
    everywhere = [table for _, table in references.bound if seen.concealed(table)]
    if not everywhere:
        return
    aliases = {alias.alias.casefold() for alias in query.find_all(exp.Alias)}
    for column in query.find_all(exp.Column):
        name = column.name.casefold()
        for table in references.owners(column) or ([] if name in aliases else everywhere):
            how = seen.concealed(table).get(name)
            if how == "hidden" or (how == "masked" and not _only_shown(column, table)):
                raise seen.refusal(column.name)


def _quoted_text(column: exp.Column) -> bool:
    """SQLite takes a double-quoted word that names no column for a string, as in `city = "Paris"`."""
    compared = isinstance(column.parent, _COMPARING) and column.arg_key != "this"
    return bool(compared and column.this.quoted and not column.table)


def _only_shown(column: exp.Column, table: BoundTable) -> bool:
    """Whether the rest of the result is the same with the mask in the column's place."""
    clause = column.parent
    while isinstance(clause, _SHOWING):
        clause = clause.parent
    if isinstance(clause, exp.Ordered) and isinstance(select := clause.parent and clause.parent.parent, exp.Select):
        return bool(clause.index) or not select.args.get("limit")
    if isinstance(clause, exp.Group):
        return _groups_by_key(clause, table)
    if not isinstance(clause, exp.Select) or clause.args.get("distinct"):
        return False
    return "group" not in clause.args or not clause.args["group"] or _groups_by_key(clause.args["group"], table)


def _groups_by_key(group: exp.Group, table: BoundTable) -> bool:
    select = group.parent_select
    shown = select.selects if select else []
    parts = [shown[int(e.name) - 1] if e.is_int and 0 < int(e.name) <= len(shown) else e for e in group.expressions]
    grouped = {column.name.casefold() for part in parts for column in part.find_all(exp.Column)}
    return any(key and key <= grouped for key in table.keys)
