"""Refuses a query that names a column which it would not get, rather than let it compute on something else."""

from sqlglot import exp

from datanexus.errors import Refusal
from datanexus.stores.warehouse.references import References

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


def _quoted_text(column: exp.Column) -> bool:
    """SQLite takes a double-quoted word that names no column for a string, as in `city = "Paris"`."""
    compared = isinstance(column.parent, _COMPARING) and column.arg_key != "this"
    return bool(compared and column.this.quoted and not column.table)
