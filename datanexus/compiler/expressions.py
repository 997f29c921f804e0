"""The SQL in the bindings, parsed on first use. The trees are shared: copy one before changing it."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from sqlglot import exp

from datanexus.compiler.names import identifier
from datanexus.compiler.parsing import only_tree
from datanexus.errors import InputError, Refusal
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Bindings
from datanexus.settings.warehouse import dialect_of


def parse_expression(sql: str, dialect: str) -> exp.Expr:
    if sql.lstrip().lower().startswith("replace"):
        # At the very start, sqlglot takes the function for the REPLACE statement of SQLite and MySQL.
        return _parse(f"({sql}\n)", dialect, exp.Condition).unnest().copy()
    return _parse(sql, dialect, exp.Condition)


def _parse(sql: str, dialect: str, into: type[exp.Expr] | None = None) -> exp.Expr:
    try:
        tree = only_tree(sql, dialect, into)
    except Refusal as error:
        if error.code.startswith("sql_too_"):
            raise InputError(error.message.key, **error.message.params) from None
        raise InputError("compiler.bad_sql", sql=sql, dialect=dialect) from error
    for node in tree.walk():
        node.comments = None
    return tree


def outer_columns(tree: exp.Expr) -> Iterator[exp.Column]:
    """An expression's columns, but for those that a subquery in it reads from its own tables."""
    for column in tree.find_all(exp.Column):
        query = column.find_ancestor(exp.Select)
        while query and column.table and not _defines(query, column.table):
            query = query.find_ancestor(exp.Select)
        if query is None:
            yield column


def _defines(query: exp.Select, alias: str) -> bool:
    return any(each.alias_or_name.casefold() == alias.casefold() for each in query.find_all(exp.Table, exp.Subquery))


def qualified(tree: exp.Expr, alias: str) -> exp.Expr:
    """A copy whose columns are read from `alias`."""
    copy = tree.copy()
    for column in list(outer_columns(copy)):
        column.set("table", exp.Identifier(this=alias, quoted=False))
    return copy


class Expressions:
    def __init__(self, bindings: Bindings, dialect: str) -> None:
        self.dialect = dialect
        self._bindings = bindings
        self._trees: dict[str, exp.Expr] = {}
        self._columns: dict[str, Mapping[str, exp.Identifier]] = {}

    def attribute(self, name: str) -> exp.Expr:
        return self._expression(self._bindings.attributes[name].sql)

    def segment(self, name: str) -> exp.Expr:
        return self._expression(self._bindings.segments[name].where)

    def metric(self, name: str) -> exp.Expr:
        return self._expression(self._bindings.metrics[name].sql or "")

    def where(self, entity: str) -> exp.Expr | None:
        where = self._bindings.entities[entity].where
        return self._expression(where) if where else None

    def query(self, entity: str) -> exp.Query | None:
        """The SELECT that defines the entity, if one does."""
        sql = self._bindings.entities[entity].query
        if not sql:
            return None
        tree = _parse(sql, self.dialect)
        if not isinstance(tree, exp.Query):
            raise InputError("compiler.not_a_query", entity=entity)
        return tree

    def table(self, entity: str) -> exp.Table:
        """A new node. An entity that a query defines goes by its id, for the gate to fill in."""
        bound = self._bindings.entities[entity]
        table = exp.Table(this=identifier(bound.table or entity))
        if bound.db_schema:
            for part, name in zip(("db", "catalog"), reversed(bound.db_schema.rsplit(".", 1)), strict=False):
                table.set(part, identifier(name))
        table.meta["entity"] = entity
        return table

    def lender(self, column: exp.Column) -> str | None:
        """For `Product.UnitCost`, the entity or role whose attribute a column stands for."""
        bindings = self._bindings
        named = column.table in bindings.entities or column.table in bindings.roles
        return column.table if named and bindings.entity_of.get(column.name) == bindings.home(column.table) else None

    def columns_of(self, term: str) -> tuple[str, ...]:
        """The columns of its own table that an attribute, segment or metric reads."""
        return tuple(dict.fromkeys(column.name for column in self._read_by(term) if not self.lender(column)))

    def borrowed(self, term: str) -> tuple[str, ...]:
        """The attributes that an attribute, segment or metric reads by their ids."""
        return tuple(dict.fromkeys(column.name for column in self._read_by(term) if self.lender(column)))

    def columns(self, entity: str) -> Mapping[str, exp.Identifier]:
        """Each column of the entity's table that any binding uses, by its case-folded name."""
        if entity not in self._columns:
            self._columns[entity] = {name.name.casefold(): name.copy() for name in self._used(entity)}
        return self._columns[entity]

    def _used(self, entity: str) -> Iterator[exp.Identifier]:
        bound = self._bindings.entities[entity]
        yield from map(identifier, bound.key)
        yield from (identifier(name) for each in self._bindings.parents[entity] for name in each.columns)
        yield from (identifier(name) for each in self._bindings.children[entity] for name in each.constants)
        if where := self.where(entity):
            yield from (column.this for column in outer_columns(where) if not column.is_star)
        for term in (*bound.attributes, *self._defined_on.get(entity, ())):
            yield from (column.this for column in self._read_by(term) if not self.lender(column))

    @cached_property
    def _defined_on(self) -> Mapping[str | None, list[str]]:
        terms: dict[str | None, list[str]] = {}
        for term in (*self._bindings.segments, *self._bindings.metrics):
            terms.setdefault(self._bindings.home(term), []).append(term)
        return terms

    def _read_by(self, term: str) -> list[exp.Column]:
        if term in self._bindings.attributes:
            tree = self.attribute(term)
        elif term in self._bindings.segments:
            tree = self.segment(term)
        elif self._bindings.metrics[term].sql:
            tree = self.metric(term)
        else:
            return []
        return [column for column in outer_columns(tree) if not column.is_star]

    def _expression(self, sql: str) -> exp.Expr:
        if sql not in self._trees:
            self._trees[sql] = parse_expression(sql, self.dialect)
        return self._trees[sql]


def expressions_of(ontology: Ontology, dialect: str | None = None) -> Expressions:
    """The parsed bindings, in the warehouse's dialect unless another is named."""
    known = ontology.derived(_by_dialect)
    if dialect not in known:
        name = dialect or dialect_of(ontology.settings.database)
        known[dialect] = known.setdefault(name, Expressions(ontology.bindings, name))
    return known[dialect]


def _by_dialect(_: Ontology) -> dict[str | None, Expressions]:
    return {}
