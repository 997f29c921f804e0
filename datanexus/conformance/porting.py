"""Bindings that were written for SQLite, for a copy of its tables on another engine."""

from collections.abc import Mapping
from typing import TypeVar

import sqlglot
from sqlglot import exp

from datanexus.compiler.expressions import expressions_of
from datanexus.compiler.names import identifier
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Binding, Bindings, Entity, Relationship

B = TypeVar("B", bound=Binding)


def ported(ontology: Ontology, tables: Mapping[str, str], dialect: str) -> Bindings:
    """`tables` gives each table's new name. The copy's columns have their names in lower case."""
    bindings, parsed = ontology.bindings, expressions_of(ontology)

    def translated(sql: str) -> str:
        tree = sqlglot.parse_one(sql, "sqlite").transform(_days_between, dialect)
        for column in tree.find_all(exp.Column):
            if not (parsed.lender(column) or column.is_star):
                column.set("this", identifier(column.name.lower()))
        for alias in tree.find_all(exp.Alias):
            alias.set("alias", identifier(alias.alias.lower()))
        for table in tree.find_all(exp.Table):
            if name := tables.get(table.name.casefold()):
                table.set("alias", table.args.get("alias") or exp.TableAlias(this=table.this))
                table.set("this", identifier(name))
        return tree.sql(dialect)

    def port(binding: B, **changes: object) -> B:
        texts = {key: translated(sql) for key in ("sql", "where", "query") if (sql := getattr(binding, key, None))}
        return binding.model_copy(update=texts | changes)

    def entity(name: str, bound: Entity) -> Entity:
        table = None if bound.query else tables.get(parsed.table(name).name.casefold())
        attributes = {term: port(each) for term, each in bound.attributes.items()}
        return port(bound, table=table, db_schema=None, key=tuple(map(_column, bound.key)), attributes=attributes)

    def relationship(link: Relationship) -> Relationship:
        constants = {_column(name): value for name, value in link.constants.items()}
        return port(link, columns=tuple(map(_column, link.columns)), constants=constants)

    return Bindings(
        entities={name: entity(name, bound) for name, bound in bindings.entities.items()},
        relationships=tuple(map(relationship, bindings.relationships)),
        segments={name: port(each) for name, each in bindings.segments.items()},
        metrics={name: port(each) for name, each in bindings.metrics.items()},
        values=bindings.values,
        periods=bindings.periods,
        areas=bindings.areas,
    )


def joined_columns(ontology: Ontology) -> dict[str, set[tuple[str, ...]]]:
    found: dict[str, set[tuple[str, ...]]] = {}
    for name, entity in ontology.bindings.entities.items():
        keys = filter(None, (entity.key, *(link.columns for link in ontology.bindings.parents[name])))
        if not entity.query:
            table = expressions_of(ontology).table(name).name.casefold()
            found.setdefault(table, set()).update(tuple(map(_column, key)) for key in keys)
    return found


def _column(name: str) -> str:
    return identifier(name).name.lower()


def _days_between(node: exp.Expr, dialect: str) -> exp.Expr:
    """`julianday(a) - julianday(b)`, which is how SQLite subtracts dates, and which sqlglot does not translate."""
    sides = (node.this, node.expression) if isinstance(node, exp.Sub) else ()
    if not sides or not all(isinstance(side, exp.Anonymous) and side.name.lower() == "julianday" for side in sides):
        return node
    later, earlier = (exp.cast(side.expressions[0], exp.DType.TIMESTAMP) for side in sides)
    seconds = (exp.TimestampDiff if dialect == "mysql" else exp.DateDiff)(
        this=later, expression=earlier, unit=exp.var("SECOND")
    )
    return exp.paren(exp.Div(this=exp.cast(seconds, exp.DType.DOUBLE), expression=exp.convert(86400), typed=True))
