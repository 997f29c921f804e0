"""A query with each column traced to where it is stored."""

from collections.abc import Iterator
from functools import cached_property

from sqlglot import exp
from sqlglot.errors import OptimizeError
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, find_all_in_scope, traverse_scope
from sqlglot.schema import MappingSchema

from datanexus.compiler.references import is_measure
from datanexus.compiler.semantic import expand, is_semantic
from datanexus.compiler.trees import conjuncts
from datanexus.errors import Refusal
from datanexus.nl2sql.schema import Origin, Schema
from datanexus.ontology import Ontology
from datanexus.stores.warehouse.statement import parse
from datanexus.stores.warehouse.tables import BoundTable

MAX_STEPS = 50_000
_WRITTEN, _PLACE = "written", "place"


class Query:
    """`written` is what runs. `tree` is for reading only: semantic SQL expanded, names folded and qualified."""

    def __init__(self, sql: str, ontology: Ontology) -> None:
        self._steps = 0
        self.schema = ontology.derived(Schema)
        self.written = parse(sql, self.schema.dialect)
        if not isinstance(self.written, exp.Query):
            raise Refusal("warehouse.not_read_only")
        for select in self.written.find_all(exp.Select):
            source = select.args.get("from_")
            select.meta[_WRITTEN] = not (source and source.name.lower() == "semantic")
        for place, node in enumerate(self.written.find_all(exp.AggFunc, exp.Column)):
            node.meta[_PLACE] = place
        self.measured = {
            each.expressions[0].name for each in self.written.walk() if is_measure(each) and each.expressions
        }
        compiled = expand(self.written, ontology) if is_semantic(self.written) else None
        self.compiled_terms = compiled.terms if compiled else ()
        self.tables: dict[str, BoundTable] = {}
        try:
            self.tree = self._qualified((compiled.tree if compiled else self.written).copy())
            self.scopes = traverse_scope(self.tree)
            self._sources = {id(c): _source(c, scope) for scope in self.scopes for c in columns_of(scope.expression)}
        except OptimizeError as error:
            raise Refusal("checks.unresolved", cause=error) from None

    @cached_property
    def selects(self) -> list[tuple[Scope, exp.Select]]:
        """Those written by hand. What the compiler wrote needs no check of its joins and sums."""
        found = ((scope, scope.expression) for scope in self.scopes)
        return [(scope, each) for scope, each in found if isinstance(each, exp.Select) and each.meta.get(_WRITTEN)]

    @cached_property
    def used(self) -> set[Origin]:
        """The stored columns that bear on the result. One that a subquery only passes on counts where it is used."""
        passed = (each for scope in self.scopes if scope.is_derived_table or scope.is_cte for each in outputs(scope))
        idle = {id(each.unalias()) for each in passed}
        return {origin for c in self.tree.find_all(exp.Column) if id(c) not in idle for origin in self.origins(c)}

    @cached_property
    def recursive(self) -> bool:
        return any(cte.alias in {t.name for t in cte.find_all(exp.Table)} for cte in self.tree.find_all(exp.CTE))

    def rewritten(self, node: exp.Expr, other: exp.Expr) -> exp.Expr | None:
        """What runs, with something else in the place of one of `tree`'s aggregates or columns."""
        copy = self.written.copy()
        found = [each for each in copy.find_all(type(node)) if each.meta.get(_PLACE, -1) == node.meta.get(_PLACE)]
        for each in found:
            each.replace(other)
        return copy if found else None

    def step(self) -> None:
        """Counts a look into a subquery. Each may read the one before it twice, so the work can double with each."""
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise Refusal("checks.too_intricate")

    def source(self, column: exp.Column) -> exp.Expr | Scope | None:
        return self._sources.get(id(column))

    def table(self, source: exp.Expr | Scope | None) -> BoundTable | None:
        return self.tables.get(source.name) if isinstance(source, exp.Table) else None

    def definitions(self, column: exp.Column) -> list[exp.Expr]:
        """What a subquery's column, or an output's alias, stands for: one expression for each arm of a union."""
        source = self.source(column)
        if not isinstance(source, Scope):
            return []
        self.step()
        names = [each.alias_or_name for each in outputs(source)]
        if column.name not in names:
            return []
        at = names.index(column.name)
        found = (arm.selects[at].unalias() for arm in arms(source.expression) if at < len(arm.selects))
        return [each for each in found if each is not column]

    def traced(self, node: exp.Expr) -> Iterator[exp.Expr]:
        """Every node that goes into an expression's value, through subqueries."""
        waiting, seen = [node], {id(node)}
        while waiting:
            for each in waiting.pop().walk(prune=lambda part: isinstance(part, exp.Query)):
                yield each
                inner = self.definitions(each) if isinstance(each, exp.Column) else []
                if isinstance(each, exp.Query):
                    inner = [output for arm in arms(each) for output in arm.selects]
                waiting += [part for part in inner if id(part) not in seen]
                seen.update(map(id, inner))

    def origins(self, node: exp.Expr) -> set[Origin]:
        columns = (each for each in self.traced(node) if isinstance(each, exp.Column))
        stored = ((self.table(self.source(column)), column.name) for column in columns)
        return {Origin(table, name) for table, name in stored if table and name in table.columns}

    def origin(self, node: exp.Expr, *through: type[exp.Expr]) -> Origin | None:
        """The one stored column that the expression is, unchanged but by the given kinds of node."""
        plain: tuple[type, ...] = (exp.Column, exp.Identifier, exp.Alias, exp.Paren, exp.Query, *through)
        origins = self.origins(node)
        unchanged = all(isinstance(each, plain) for each in self.traced(node))
        return origins.pop() if unchanged and len(origins) == 1 else None

    def aggregates(self, node: exp.Expr) -> bool:
        return any(isinstance(each, exp.AggFunc | exp.Window) for each in self.traced(node))

    def _qualified(self, tree: exp.Expr) -> exp.Expr:
        derived = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
        for node in list(tree.find_all(exp.Table)):
            shadowed = not node.db and node.name.lower() in derived and not _defines(node)
            if not shadowed and (table := self.schema.tables.find(node)):
                name = table.entities[0].lower()
                self.tables[name] = table
                alias = node.args.get("alias") or exp.TableAlias(this=node.this.copy())
                node.args.update(db=None, catalog=None)
                node.set("alias", alias)
                node.set("this", exp.to_identifier(name))
        if self.schema.dialect == "sqlite":
            self._read_quotes_as_sqlite_does(tree)
        for identifier in tree.find_all(exp.Identifier):
            identifier.meta.setdefault("typed", identifier.name)
            identifier.set("this", identifier.name.lower())
        columns = {name: dict.fromkeys(table.columns, "unknown") for name, table in self.tables.items()}
        schema = MappingSchema({name: each for name, each in columns.items() if each}, normalize=False)
        for each in tree.find_all(exp.Coalesce):
            each.meta[_WRITTEN] = True
        tree = qualify(tree, schema=schema, allow_partial_qualification=True, validate_qualify_columns=False)
        # A column of USING has become a COALESCE of both sides, which the join makes equal.
        for each in [each for each in tree.find_all(exp.Coalesce) if not each.meta.get(_WRITTEN)]:
            each.replace(each.this)
        return tree

    def _read_quotes_as_sqlite_does(self, tree: exp.Expr) -> None:
        """There, a "quoted" name that is no column is text. Only where a value may stand is that taken as meant."""
        names = {name for table in self.tables.values() for name in table.columns}
        names |= {alias.alias.lower() for alias in tree.find_all(exp.Alias)}
        for root in (tree, self.written):
            for column in list(root.find_all(exp.Column)):
                compared = isinstance(column.parent, exp.Predicate) and column.arg_key != "this"
                if (
                    compared
                    and not column.table
                    and column.this.args.get("quoted")
                    and column.name.lower() not in names
                ):
                    column.replace(exp.Literal.string(column.name))


def columns_of(node: exp.Expr) -> list[exp.Column]:
    """Not those of its subqueries."""
    return [column for column in find_all_in_scope(node, exp.Column) if not column.is_star]


def arms(query: exp.Expr) -> list[exp.Select]:
    """A query's own SELECT, or each of those that a set operation combines."""
    inner = query.unnest()
    if isinstance(inner, exp.SetOperation):
        return [*arms(inner.left), *arms(inner.right)]
    return [inner] if isinstance(inner, exp.Select) and inner.selects else []


def outputs(scope: Scope) -> list[exp.Expr]:
    return [output for arm in arms(scope.expression)[:1] for output in arm.selects]


def aggregates_of(node: exp.Expr) -> list[exp.AggFunc]:
    """Not windows, nor the MIN and MAX of several arguments, which compare within one row."""
    found = find_all_in_scope(node, exp.AggFunc)
    return [each for each in found if not _windowed(each) and not (each.key in ("min", "max") and each.expressions)]


def groups_of(select: exp.Select) -> list[exp.Expr]:
    group = select.args.get("group")
    if group and group.args.get("all"):
        return [each.unalias() for each in select.selects if not aggregates_of(each)]
    listed = group.iter_expressions() if group else ()
    nested = exp.Rollup | exp.Cube | exp.GroupingSets
    return [part for each in listed for part in (columns_of(each) if isinstance(each, nested) else [each])]


def conditions_of(select: exp.Select) -> list[exp.Expr]:
    """What every row meets: the conjuncts of WHERE and of each ON."""
    where = select.args.get("where")
    clauses = [where.this if where else None, *(join.args.get("on") for join in select.args.get("joins") or ())]
    return [part for clause in clauses if clause for part in conjuncts(clause)]


def _source(column: exp.Column, scope: Scope) -> exp.Expr | Scope | None:
    if not column.table:
        return scope if column.find_ancestor(exp.Order, exp.Distinct, exp.Qualify) else None
    around: Scope | None = scope
    while around and column.table not in around.sources:
        around = around.parent
    return around.sources[column.table] if around else None


def _windowed(function: exp.Expr) -> bool:
    while isinstance(function.parent, exp.Filter | exp.IgnoreNulls | exp.WithinGroup):
        function = function.parent
    return isinstance(function.parent, exp.Window) and function.arg_key == "this"


def _defines(table: exp.Table) -> bool:
    """In `WITH orders AS (SELECT … FROM orders)`, the inner name is the stored table."""
    cte = table.find_ancestor(exp.CTE)
    return bool(cte and cte.alias.lower() == table.name.lower() and cte.parent and not cte.parent.args.get("recursive"))
