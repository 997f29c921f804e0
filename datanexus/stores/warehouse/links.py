"""A relationship as SQL: the rows that it can lead to, and a search for two that one child would both match."""

from sqlglot import exp

from datanexus.compiler.expressions import qualified
from datanexus.compiler.names import identifier
from datanexus.ontology.bindings import Relationship, Validity
from datanexus.stores.warehouse.tables import BoundTables


def parent_rows(link: Relationship, alias: str, tables: BoundTables) -> exp.Select:
    """A SELECT with no columns yet."""
    fixed = [column(name, alias).eq(value) for name, value in link.constants.items()]
    rows = exp.Select().from_(tables.of[link.parent].source(alias), copy=False)
    return rows.where(*filter(None, [tables.where(link.parent, alias)]), *fixed, copy=False)


def in_force(valid: Validity, alias: str, at: exp.Expr, tables: BoundTables) -> exp.Expr:
    start, end = (qualified(tables.parsed.attribute(name), alias) for name in (valid.start, valid.end))
    begun = exp.or_(start.is_(exp.null()), start <= at)
    return exp.and_(begun, exp.or_(end.is_(exp.null()), at <= end if valid.end_inclusive else at < end))


def duplicates(link: Relationship, tables: BoundTables) -> exp.Select:
    """Gives a row if joining over the relationship could repeat a child's row."""
    names = [parent for _, parent in tables.bindings.join_columns(link)]
    key: list[exp.Expr] = [column(name, "a") for name in names]
    rows = parent_rows(link, "a", tables).where(*(part.is_(exp.null()).not_() for part in key))
    if link.valid:
        # Ranges overlap if more than one is in force on the day that one of them starts.
        start = qualified(tables.parsed.attribute(link.valid.start), "a")
        other = parent_rows(link, "b", tables)
        same = [column(name, "a").eq(column(name, "b")) for name in names]
        covers = exp.or_(in_force(link.valid, "b", start, tables), _both_open(link.valid, tables))
        rows = rows.join(other.args["from_"].this, on=exp.and_(*same, covers))
        rows = rows.where(
            other.args.get("where"), exp.or_(start.is_(exp.null()), in_force(link.valid, "a", start, tables))
        )
        key.append(start)
    return rows.select(exp.convert(1)).group_by(*key).having(exp.Count(this=exp.Star()) > 1).limit(1)


def column(written: str, alias: str) -> exp.Column:
    return exp.column(identifier(written), alias)


def _both_open(valid: Validity, tables: BoundTables) -> exp.Expr:
    return exp.and_(*(qualified(tables.parsed.attribute(valid.start), alias).is_(exp.null()) for alias in "ab"))
