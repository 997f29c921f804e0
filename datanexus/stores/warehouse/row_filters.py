"""The conditions that keep a table to the rows that a caller may see."""

from itertools import count

from sqlglot import exp

from datanexus.compiler.expressions import qualified
from datanexus.errors import InputError
from datanexus.ontology.bindings import Relationship
from datanexus.stores.warehouse.links import column, in_force, parent_rows
from datanexus.stores.warehouse.tables import BoundTable
from datanexus.stores.warehouse.visibility import Filter, Visibility


class RowFilters:
    """Builds the conditions for one query."""

    def __init__(self, seen: Visibility) -> None:
        self._seen = seen
        self._tables = seen.tables
        self._numbers = count(1)

    def existing(self, table: BoundTable, alias: str) -> list[exp.Expr]:
        """The row belongs to one of the table's entities."""
        wheres = [self._tables.where(entity, alias) for entity in table.entities]
        return [exp.or_(*wheres, copy=False)] if all(wheres) else []

    def permitted(self, table: BoundTable, alias: str) -> list[exp.Expr]:
        conditions = [self._within(name, alias, exp.false()) for name in table.entities if name in self._seen.hidden]
        for row_filter in self._seen.row_filters:
            conditions += self._passing(row_filter, table.entities, alias, ())
        return conditions

    def _passing(self, row_filter: Filter, entities: list[str], alias: str, path: tuple[str, ...]) -> list[exp.Expr]:
        found = (
            (name, self._condition(row_filter, name, alias, path)) for name in entities if name in row_filter.reach
        )
        return [self._within(name, alias, condition) for name, condition in found if condition]

    def _within(self, entity: str, alias: str, condition: exp.Expr) -> exp.Expr:
        """On a shared table, a condition binds only the entity's own rows."""
        where = self._tables.where(entity, alias) if len(self._tables.of[entity].entities) > 1 else None
        if where is None:
            return condition
        foreign = exp.case().when(where, exp.convert(0), copy=False).else_(exp.convert(1), copy=False).eq(1)
        return exp.or_(condition, foreign, copy=False)

    def _condition(self, row_filter: Filter, entity: str, alias: str, path: tuple[str, ...]) -> exp.Expr | None:
        if entity == row_filter.entity:
            return self._own(row_filter, alias)
        twins = self._tables.twins(entity)
        if row_filter.entity in twins:
            return None
        path = (*path, *twins)
        links = [
            (link, passing)
            for link in self._seen.ontology.bindings.parents[entity]
            if link.parent in row_filter.reach and link.parent not in path
            if (passing := self._parent_passes(row_filter, link, alias, path))
        ]
        if len(links) <= 1:
            return links[0][1] if links else None
        # With several ways up, each parent that the row has must pass, and it must have one.
        each = [exp.or_(_unset(link, alias), passing, copy=False) for link, passing in links]
        return exp.and_(*each, exp.not_(exp.and_(*(_unset(link, alias) for link, _ in links))), copy=False)

    def _own(self, row_filter: Filter, alias: str) -> exp.Expr:
        parsed = self._tables.parsed
        if row_filter.values is None:
            return qualified(parsed.segment(row_filter.term), alias)
        attribute = qualified(parsed.attribute(row_filter.term), alias)
        held = attribute if isinstance(attribute, exp.Column) else exp.paren(attribute, copy=False)
        # Quoted, a value takes the column's type. Unquoted, MySQL would find that 0 equals every word.
        values = [exp.convert(each if isinstance(each, bool) else str(each)) for each in row_filter.values]
        return held.isin(*values, copy=False) if values else exp.false()

    def _parent_passes(
        self, row_filter: Filter, link: Relationship, alias: str, path: tuple[str, ...]
    ) -> exp.Expr | None:
        parent = f"parent_{next(self._numbers)}"
        conditions = self._passing(row_filter, self._tables.twins(link.parent), parent, path)
        if not conditions:
            return None
        rows = parent_rows(link, parent, self._tables).where(*conditions, copy=False)
        pairs = [(column(own, alias), column(key, parent)) for own, key in self._tables.bindings.join_columns(link)]
        if len(pairs) == 1 and not link.valid:
            # Uncorrelated, it runs once even where the parent's key has no index.
            return pairs[0][0].isin(query=rows.select(pairs[0][1], copy=False), copy=False)
        rows.where(*(own.eq(key) for own, key in pairs), copy=False)
        if link.valid:
            rows.where(in_force(link.valid, parent, self._date(link, link.valid.at, alias), self._tables), copy=False)
        return exp.Exists(this=rows.select(exp.convert(1), copy=False))

    def _date(self, link: Relationship, attribute: str, alias: str) -> exp.Expr:
        if self._tables.bindings.entity_of[attribute] != link.child or self._tables.parsed.borrowed(attribute):
            raise InputError("warehouse.policy_validity", entity=link.child, date=attribute)
        return qualified(self._tables.parsed.attribute(attribute), alias)


def _unset(link: Relationship, alias: str) -> exp.Expr:
    return exp.or_(*(column(name, alias).is_(exp.null()) for name in link.columns), copy=False)
