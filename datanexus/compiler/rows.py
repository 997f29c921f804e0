"""The rows of one entity, with whichever of its parents the query turns out to need."""

from collections.abc import Iterator

from sqlglot import exp

from datanexus.compiler import trees
from datanexus.compiler.dates import GRAINS, Dated
from datanexus.compiler.draft import Draft
from datanexus.compiler.expressions import outer_columns, qualified
from datanexus.compiler.fields import is_date, route, time_for
from datanexus.errors import Refusal
from datanexus.ontology.bindings import Relationship, Validity
from datanexus.ontology.paths import Path
from datanexus.ontology.plan import PERIOD, Field, Grain

_NULL_IN_NULL_OUT = (exp.Column, exp.Identifier, exp.Literal, exp.Paren, exp.DPipe, exp.Add, exp.Sub, exp.Mul, exp.Div)


class Rows:
    """Parents are joined from the left, so that orphans stay, until a condition is known to drop those anyway."""

    def __init__(self, entity: str, draft: Draft, time: Field | None = None) -> None:
        self.entity, self.draft, self._time = entity, draft, time
        self._aliases: dict[Path, str] = {}
        self._joins: dict[Path, exp.Join] = {}
        self._expanding: list[str] = []
        self.select = exp.Select(from_=exp.From(this=self._table(entity, ())))
        if where := draft.parsed.where(entity):
            self.restrict(qualified(where, self._aliases[()]))

    def restrict(self, condition: exp.Expr) -> None:
        trees.restrict(self.select, "where", condition)

    def join(self, table: exp.Table, on: exp.Expr) -> exp.Join:
        join = exp.Join(this=table, on=on, side="LEFT")
        self.select.append("joins", join)
        return join

    def require(self, path: Path) -> None:
        """Drops the rows that have no parent at the end of the path."""
        self.alias(path)
        while path:
            self._joins[path].set("side", None)
            path = self._origin(path)[0]

    def reference(self, path: Path) -> list[exp.Expr]:
        """The key of the row at the end of the path, whether or not it exists: if it can, without joining to it."""
        if not path or path[-1].constants or path[-1].valid:
            self.require(path)
            return self.keys(path)
        self.require(self._origin(path)[0])
        return [own for own, _ in self.referring(path)]

    def referring(self, path: Path) -> list[tuple[exp.Expr, str]]:
        """The columns that refer to the entity at the end of the path, each with the column of its key."""
        origin, pairs = self._origin(path)
        return [(trees.stored(self.alias(origin), own), key) for own, key in pairs]

    def _origin(self, path: Path) -> tuple[Path, tuple[tuple[str, str], ...]]:
        """Where the path's last join starts: a table that only passes a key on is passed over."""
        bindings = self.draft.bindings
        if len(path) > 1 and (pairs := bindings.shortcut(*path[-2:])):
            return path[:-2], pairs
        return path[:-1], bindings.join_columns(path[-1])

    def concrete(self, field: Field) -> Field:
        """PERIOD as the date attribute that it means for these rows."""
        if field.term != PERIOD:
            return field
        time = self._time or time_for(self.entity, None, self.draft)
        return Field(time.term, time.via, field.grain)

    def path(self, field: Field) -> Path:
        return self.draft.joins.one(self.entity, *route(self.concrete(field), self.draft))

    def alias(self, path: Path) -> str:
        if path not in self._aliases:
            self.alias(self._origin(path)[0])
            table = self._table(path[-1].parent, path)
            self._joins[path] = self.join(table, trees.all_of(self._matching(path)))
        return self._aliases[path]

    def keys(self, path: Path) -> list[exp.Expr]:
        entity = path[-1].parent if path else self.entity
        key = self.draft.bindings.entities[entity].key
        if not key:
            raise Refusal("compiler.no_key", entity=entity)
        return [trees.stored(self.alias(path), column) for column in key]

    def found(self, path: Path) -> list[exp.Expr]:
        """The condition that a row has its parent at the end of the path, unless every row has."""
        alias = self.alias(path)
        if not path or not self._joins[path].side:
            return []
        return [trees.not_null(trees.stored(alias, self.draft.bindings.join_columns(path[-1])[0][1]))]

    def attribute(self, name: str, path: Path) -> exp.Expr:
        """An attribute of the entity at the end of the path. It is null for a row that has no such parent."""
        self.draft.use(name, "attribute")
        if name in self._expanding:
            raise Refusal("compiler.cycle", term=name)
        self._expanding.append(name)
        tree = self.draft.parsed.attribute(name)
        value = self.expression(tree, path)
        self._expanding.pop()
        strict = isinstance(tree, exp.Column) or (
            all(isinstance(node, _NULL_IN_NULL_OUT) for node in tree.walk()) and tree.find(exp.Column)
        )
        found = [] if strict else self.found(path)
        return trees.when(found[0], value) if found else value

    def expression(self, tree: exp.Expr, path: Path) -> exp.Expr:
        """A binding's expression, read from the entity at the end of the path."""
        alias = self.alias(path)
        holder = exp.Paren(this=tree.copy())
        for column in list(outer_columns(holder)):
            if lender := self.draft.parsed.lender(column):
                owner = path[-1].parent if path else self.entity
                further = self.draft.joins.one(owner, *route(Field(lender), self.draft))
                column.replace(trees.operand(self.attribute(column.name, path + further)))
            else:
                column.set("table", exp.Identifier(this=alias, quoted=False))
        value: exp.Expr = holder.this.pop()
        return value

    def value(self, field: Field) -> exp.Expr:
        """An attribute's stored value, a date's bucket or part, or an entity's key."""
        if field.grain or field.term == PERIOD:
            return self.dated(field).at(field.grain or "day")
        if self.draft.use(field.term, "attribute", "entity", "role") == "attribute":
            path = self.path(field)
            return (
                self._dated(field.term, path).stored()
                if is_date(field, self.draft)
                else self.attribute(field.term, path)
            )
        key, *others = self.keys(self.path(field))
        if others:
            raise Refusal("compiler.composite_key", entity=field.term)
        return key

    def dated(self, field: Field, *, as_period: bool = False) -> Dated:
        concrete = self.concrete(field)
        dated = self._dated(concrete.term, self.path(concrete))
        if as_period or field.term == PERIOD or field.grain in GRAINS:
            self.draft.times[concrete.term] = None
        return dated

    def _dated(self, name: str, path: Path) -> Dated:
        column = self.attribute(name, path)
        attribute = self.draft.bindings.attributes[name]
        if attribute.type != "date":
            raise Refusal("compiler.not_a_date", attribute=name)
        return Dated(name, column, attribute.format, self.draft.engine, self.draft.fiscal_start)

    def _table(self, entity: str, path: Path) -> exp.Table:
        self.draft.use(entity, "entity")
        role = path[-1].role if path else None
        if role:
            self.draft.use(role, "role", "entity", "attribute", "segment")
        self._aliases[path] = self.draft.aliases.initials(role or entity)
        return trees.aliased(self.draft.parsed.table(entity), self._aliases[path])

    def _matching(self, path: Path) -> Iterator[exp.Expr]:
        step: Relationship = path[-1]
        parent = self._aliases[path]
        for own, key in self.referring(path):
            yield exp.EQ(this=trees.stored(parent, key), expression=own)
        for column, constant in step.constants.items():
            yield exp.EQ(this=trees.stored(parent, column), expression=self.draft.engine.literal(constant))
        if step.valid:
            yield from self._in_force(step.valid, path)
        if where := self.draft.parsed.where(step.parent):
            yield qualified(where, parent)

    def _in_force(self, valid: Validity, path: Path) -> Iterator[exp.Expr]:
        """A missing start or end leaves that side open."""
        further = self.draft.joins.one(path[-1].child, self.draft.home(valid.at))
        at = self._dated(valid.at, path[:-1] + further)
        start, end = (self._own_date(name, path) for name in (valid.start, valid.end))
        yield trees.any_of([trees.is_null(start.as_date()), trees.compare(start.instant(), "<=", at.instant())])
        last: Grain = "month" if end.format == "%Y%m" else "day"
        until = (
            trees.compare(at.at(last), "<=", end.as_date())
            if valid.end_inclusive
            else trees.compare(at.instant(), "<", end.instant())
        )
        yield trees.any_of([trees.is_null(end.as_date()), until])

    def _own_date(self, name: str, path: Path) -> Dated:
        """For a join's own condition, where the parent is not yet known to be found."""
        self.draft.use(name, "attribute")
        column = qualified(self.draft.parsed.attribute(name), self._aliases[path])
        return Dated(
            name, column, self.draft.bindings.attributes[name].format, self.draft.engine, self.draft.fiscal_start
        )
