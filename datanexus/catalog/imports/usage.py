"""What one SELECT does, in the workspace's own entities."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlglot import exp

from datanexus.catalog.imports.bound import Bound, normal, plain
from datanexus.catalog.imports.saved_queries import SavedQuery
from datanexus.compiler.expressions import expressions_of
from datanexus.compiler.trees import conjuncts
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Relationship, Validity


@dataclass(frozen=True)
class Condition:
    """A filter on one entity's rows. With no entity, one that no binding could state."""

    entity: str | None
    key: str
    tree: exp.Expr = field(compare=False)
    comment: str = field(compare=False, default="")


class Figure(NamedTuple):
    alias: str
    comment: str
    tree: exp.Expr
    """An aggregate, with each column as `Entity.column`."""


@dataclass
class Usage:
    place: str
    entities: set[str] = field(default_factory=set)
    joins: list[Relationship] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    grain: str | None = None
    """The entity that each row stands for, if the joins repeat none of its rows."""
    time: str | None = None
    at_latest: bool = False
    figures: list[Figure] = field(default_factory=list)


def usages(query: SavedQuery, ontology: Ontology) -> Iterator[Usage]:
    tree = query.tree.copy()
    own = {each.alias.lower() for each in tree.find_all(exp.CTE)}
    for select in list(tree.find_all(exp.Select)):
        reading = _Reading(select, ontology, own, Usage(query.place))
        if reading.usage.entities:
            yield reading.usage


def unqualified(tree: exp.Expr) -> exp.Expr:
    return tree.transform(lambda node: exp.Column(this=node.this.copy()) if isinstance(node, exp.Column) else node)


class _Reading:
    def __init__(self, select: exp.Select, ontology: Ontology, own_tables: set[str], usage: Usage) -> None:
        self.usage, self._select, self._ontology, self._bound = usage, select, ontology, ontology.derived(Bound)
        joins: list[exp.Join] = select.args.get("joins") or []
        sources = [each.this for each in (select.args.get("from_"), *joins) if each]
        tables = [each for each in sources if isinstance(each, exp.Table) and each.name.lower() not in own_tables]
        found = {each.alias_or_name.lower(): self._bound.entity(each.name, each.db or None) for each in tables}
        self._entities = {alias: entity for alias, entity in found.items() if entity}
        self._complete = len(self._entities) == len(sources)
        usage.entities = set(self._entities.values())
        for column in select.find_all(exp.Column):
            if column.find_ancestor(exp.Select) is select:
                column.set("table", exp.to_identifier(column.table.lower() or self._owner(column.name)))
        where = select.args.get("where")
        tests = [*conjuncts(where and where.this), *(test for join in joins for test in self._join_tests(join))]
        children = self._read_joins(tests)
        for test in tests:
            self._read_condition(test)
        roots = self._entities.keys() - children.keys()
        if self._complete and len(roots) == 1 and len(usage.entities) == len(sources):
            usage.grain = self._entities[roots.pop()]
            self._read_figures()

    def _owner(self, column: str) -> str | None:
        owners = [alias for alias, entity in self._entities.items() if self._has(entity, column)]
        return (owners or [*self._entities])[0] if self._complete and len(owners or self._entities) == 1 else None

    def _has(self, entity: str, column: str) -> bool:
        return column.casefold() in expressions_of(self._ontology).columns(entity)

    def _join_tests(self, join: exp.Join) -> Iterator[exp.Expr]:
        """An outer join's other tests drop no rows, so they are marked as no filters."""
        alias = join.this.alias_or_name.lower()
        for name in join.args.get("using") or ():
            other = next(
                (a for a, entity in self._entities.items() if a != alias and self._has(entity, name.name)), None
            )
            yield exp.column(name.name, other).eq(exp.column(name.name, alias))
        for test in conjuncts(join.args.get("on")):
            test.meta["outer"] = bool(join.side)
            yield test

    def _read_joins(self, tests: list[exp.Expr]) -> dict[str, str]:
        """Takes the tests that join out of the list. Gives the child of each alias that is joined by its key."""
        equal: dict[tuple[str, str], dict[str, exp.Expr]] = defaultdict(dict)
        for test in tests:
            if isinstance(test, exp.EQ) and isinstance(test.left, exp.Column) and isinstance(test.right, exp.Column):
                for near, far in ((test.left, test.right), (test.right, test.left)):
                    equal[near.table, far.table][far.name.lower()] = near
        children: dict[str, str] = {}
        for (child, parent), pairs in equal.items():
            known = child != parent and child in self._entities and parent in self._entities
            if known and children.get(child) != parent and (found := self._join(child, parent, pairs, tests)):
                self.usage.joins.append(found)
                children[parent] = child
        return children

    def _join(self, child: str, parent: str, pairs: dict[str, exp.Expr], tests: list[exp.Expr]) -> Relationship | None:
        key = self._ontology.bindings.entities[self._entities[parent]].key
        fixed = {
            test.left.name.lower(): test
            for test in tests
            if isinstance(test, exp.EQ) and _aliases(test.left) == {parent} and isinstance(test.right, exp.Literal)
        }
        constants = {column: fixed[plain(column)] for column in key if plain(column) in fixed.keys() - pairs.keys()}
        between = [test for test in tests if _aliases(test) == {child, parent}]
        valid = self._validity(child, [test for test in between if not isinstance(test, exp.EQ)])
        columns = [pairs[plain(column)].this.sql(self._bound.dialect) for column in key if plain(column) in pairs]
        dated = (
            sum(self._bound.column(self._entities[parent], plain(each)) in (valid.start, valid.end) for each in key)
            if valid
            else 0
        )
        if len(columns) != len(pairs) or len(columns) + len(constants) + dated != len(key):
            return None
        used = [*constants.values(), *(test for test in between if valid or isinstance(test, exp.EQ))]
        tests[:] = [test for test in tests if not any(test is each for each in used)]
        values = {column: test.right.to_py() for column, test in constants.items()}
        ends = {"from": self._entities[child], "to": self._entities[parent]}
        return Relationship.model_validate({**ends, "columns": columns, "constants": values, "valid": valid})

    def _validity(self, child: str, tests: list[exp.Expr]) -> Validity | None:
        """From `at BETWEEN start AND end`, or the same as two comparisons. An open end may be spelt out."""
        bounds = {which: bound for test in tests for which, bound in self._bounds(child, test)}
        at, start, from_start = bounds.get("start", (None, None, False))
        same, end, to_end = bounds.get("end", (None, None, False))
        if at and at == same and start and end and from_start:
            return Validity(at=at, start=start, end=end, end_inclusive=to_end)
        return None

    def _bounds(self, child: str, test: exp.Expr) -> Iterator[tuple[str, tuple[str | None, str | None, bool]]]:
        """For a start or an end: the child's date, the parent's, and whether that day itself counts."""
        for each in test.find_all(exp.Between, exp.GTE, exp.LTE, exp.GT, exp.LT):
            if isinstance(each, exp.Between):
                sides = [(each.this, each.args["low"], True), (each.this, each.args["high"], False)]
            elif _aliases(each.this) == {child}:
                sides = [(each.this, each.expression, isinstance(each, exp.GTE | exp.GT))]
            else:
                sides = [(each.expression, each.this, isinstance(each, exp.LTE | exp.LT))]
            for at, bound, is_start in sides:
                limit = bound.this if isinstance(bound, exp.Coalesce) else bound
                inclusive = not isinstance(each, exp.GT | exp.LT)
                yield "start" if is_start else "end", (self._date(at), self._date(limit), inclusive)

    def _read_condition(self, test: exp.Expr) -> None:
        aliases, dates = _aliases(test), [day for column in test.find_all(exp.Column) if (day := self._date(column))]
        entity = self._entities.get(next(iter(aliases))) if len(aliases) == 1 else None
        is_open = test.find(exp.Is) or any(each.name.startswith("9999") for each in test.find_all(exp.Literal))
        if dates and not is_open and (entity or test.find(exp.Max)):
            self.usage.time = self.usage.time or dates[0]
            self.usage.at_latest |= bool(test.find(exp.Max))
        elif test.find(exp.Column) and not test.meta.get("outer") and not test.find(exp.Placeholder, exp.Parameter):
            stated = (
                entity
                if not test.find(exp.Select)
                and not (dates and not isinstance(test.unnest(), exp.Is | exp.Not | exp.EQ | exp.NEQ))
                else None
            )
            tree = _bare(unqualified(test))
            self.usage.conditions.append(Condition(stated, normal(tree), tree, _comment(test)))

    def _read_figures(self) -> None:
        for each in self._select.expressions:
            columns = list(each.find_all(exp.Column))
            if not each.find(exp.AggFunc):
                self.usage.time = self.usage.time or next(filter(None, map(self._date, columns)), None)
            elif each.alias and all(column.table in self._entities for column in columns):
                self.usage.figures.append(
                    Figure(each.alias, _comment(each), _bare(each.this.transform(self._by_entity)))
                )

    def _by_entity(self, node: exp.Expr) -> exp.Expr:
        """A parent's key is read from the column that refers to it, so that counting it needs no join."""
        if not isinstance(node, exp.Column):
            return node
        entity = self._entities[node.table]
        for join in self.usage.joins:
            key = self._ontology.bindings.entities[join.parent].key
            if (join.child, join.parent) == (self.usage.grain, entity) and [*map(plain, key)] == [node.name.lower()]:
                return exp.column(join.columns[0].strip('"`'), join.child)
        return exp.Column(this=node.this.copy(), table=exp.Identifier(this=entity))

    def _date(self, node: exp.Expr) -> str | None:
        entity = self._entities.get(node.table) if isinstance(node, exp.Column) else None
        attribute = entity and self._bound.column(entity, node.name)
        return attribute if attribute and self._ontology.bindings.attributes[attribute].type == "date" else None


def _aliases(tree: exp.Expr) -> set[str]:
    return {column.table for column in tree.find_all(exp.Column)}


def _comment(tree: exp.Expr) -> str:
    return next((each.strip() for node in tree.walk() for each in node.comments or ()), "")


def _bare(tree: exp.Expr) -> exp.Expr:
    for node in tree.walk():
        node.comments = None
    return tree
