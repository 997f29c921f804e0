"""Holds the bindings against the database: its tables and columns, its keys, and the values that it stores."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from sqlglot import exp

from datanexus.catalog.drafting.attributes import stored_as
from datanexus.catalog.drafting.survey import Progress
from datanexus.catalog.validating.expressions import Written, sound_pieces
from datanexus.compiler.expressions import outer_columns, qualified
from datanexus.compiler.names import identifier
from datanexus.errors import InputError, Refusal
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Relationship
from datanexus.stores.warehouse.inspection import Inspection, Row
from datanexus.stores.warehouse.links import column, duplicates, in_force, parent_rows
from datanexus.stores.warehouse.tables import BoundTables
from datanexus.workspace.binding_rules import Fault, Place, fault, misnamed

TRIAL_ROWS = 200
_Piece = tuple[Written, exp.Expr]


def schema_faults(ontology: Ontology, inspection: Inspection, progress: Progress = iter) -> Iterator[Fault]:
    """Those that show in the catalogue and a few rows of each table."""
    return _Checking(ontology, inspection).schema(progress)


def data_faults(ontology: Ontology, inspection: Inspection, progress: Progress = iter) -> Iterator[Fault]:
    checking = _Checking(ontology, inspection)
    yield from checking.schema(progress)
    yield from checking.contents(progress)


class _Checking:
    def __init__(self, ontology: Ontology, inspection: Inspection) -> None:
        self._bindings, self._inspection = ontology.bindings, inspection
        self._tables = ontology.derived(BoundTables)
        self._pieces: dict[str, list[_Piece]] = defaultdict(list)
        for piece, tree in sound_pieces(ontology):
            self._pieces[piece.entity].append((piece, tree))
        self._columns: dict[str, dict[str, str]] = {}
        """Of each entity that can be read, by case-folded name."""
        self._broken: set[Place] = set()

    def schema(self, progress: Progress) -> Iterator[Fault]:
        for name in progress([name for name, each in self._bindings.entities.items() if each.table or each.query]):
            if self._parses(name):
                yield from self._entity(name)
        for at, link in enumerate(self._bindings.relationships):
            yield from self._missing(("relationships", at, "columns"), link.child, link.columns)
            yield from self._missing(("relationships", at, "constants"), link.parent, list(link.constants))

    def contents(self, progress: Progress) -> Iterator[Fault]:
        """These read whole tables, so one that outlasts the deadline is reported as not checked."""
        checks = [
            *((("entities", name, "key"), self._key(name)) for name in self._columns),
            *((("relationships", at), self._link(at, link)) for at, link in enumerate(self._bindings.relationships)),
            *((("values", name), self._value(name)) for name in self._bindings.values),
        ]
        for place, check in progress(checks):
            try:
                yield from check
            except Refusal as refusal:
                yield fault(place, "not_checked", warning=True, cause=refusal.message)

    def _entity(self, name: str) -> Iterator[Fault]:
        entity, place = self._bindings.entities[name], ("entities", name)
        try:
            columns = self._inspection.columns(self._sql(self._all(name).select("*").where("1 = 0")))
        except Refusal as refusal:
            table = identifier(entity.table or "").name
            if entity.query or table.casefold() in map(str.casefold, known := self._names(entity.db_schema)):
                yield fault(
                    (*place, "query" if entity.query else "table"), "rejected", name=name, cause=refusal.message
                )
            else:
                yield misnamed((*place, "table"), "missing_table", table, known)
            return
        self._columns[name] = {each.casefold(): each for each in columns}
        yield from self._missing((*place, "key"), name, entity.key)
        for piece, tree in self._pieces[name]:
            own = [each for each in outer_columns(tree) if each.table not in self._lenders and not each.is_star]
            yield from self._missing(piece.place, name, [each.this.sql(self._tables.parsed.dialect) for each in own])
        alone = [
            each for each in self._pieces[name] if each[0].place not in self._broken and not self._borrows(each[1])
        ]
        yield from self._tried(name, [each for each in alone if not each[0].is_metric])
        yield from self._tried(name, [each for each in alone if each[0].is_metric])

    def _missing(self, place: Place, entity: str, columns: Sequence[str]) -> Iterator[Fault]:
        known = self._columns.get(entity)
        for name in dict.fromkeys(identifier(each).name for each in columns):
            if known is not None and name.casefold() not in known:
                self._broken.add(place)
                table = self._bindings.entities[entity].table or entity
                yield misnamed(place, "missing_column", name, known.values(), table=table)

    def _tried(self, entity: str, pieces: Sequence[_Piece]) -> Iterator[Fault]:
        """Runs them together on a few rows, and apart only if that fails."""
        if not pieces:
            return
        few = self._all(entity).select("*").limit(TRIAL_ROWS).subquery("a")
        shown = [self._as_value(piece, qualified(tree, "a")) for piece, tree in pieces]
        try:
            rows = self._rows(exp.select(*shown, copy=False).from_(few, copy=False))
        except Refusal as refusal:
            if len(pieces) > 1:
                yield from self._tried(entity, pieces[: len(pieces) // 2])
                yield from self._tried(entity, pieces[len(pieces) // 2 :])
            else:
                self._broken.add(pieces[0][0].place)
                yield fault(pieces[0][0].place, "rejected", name=pieces[0][0].term, cause=refusal.message)
            return
        for (piece, _), values in zip(pieces, zip(*rows, strict=True), strict=False):
            if "attributes" in piece.place[2:3]:
                yield from self._type(piece, {value for value in values if isinstance(value, str | int | float)})

    @staticmethod
    def _as_value(piece: Written, tree: exp.Expr) -> exp.Expr:
        return exp.case().when(tree, "1") if piece.place[-1] == "where" else tree

    def _type(self, piece: Written, values: set[str | int | float]) -> Iterator[Fault]:
        """Compared as the wrong type, a column gives a wrong result and no error."""
        attribute = self._bindings.attributes[piece.term]
        if attribute.type == "date":
            layouts = {stored_as(value) for value in values} - {"blank"}
            if layouts and (attribute.format or "iso") not in layouts:
                packed = next((each for each in layouts if each and each != "iso"), None)
                yield fault(piece.place, "packed_date" if packed else "not_dates", name=piece.term, format=packed)
        elif attribute.type == "number" and any(isinstance(value, str) for value in values):
            yield fault(piece.place, "not_numbers", warning=True, name=piece.term)

    def _key(self, name: str) -> Iterator[Fault]:
        key, place = self._bindings.entities[name].key, ("entities", name, "key")
        if not key or not self._sound(name):
            return
        parts = [column(each, "a") for each in key]
        rows = self._live(name).where(*(part.is_(exp.null()).not_() for part in parts))
        dated = any(link.valid or link.constants for link in self._bindings.children[name])
        if self._rows(rows.select("1").group_by(*parts).having("COUNT(*) > 1").limit(1)) and not dated:
            yield fault(place, "key_repeats", name=name, key=key)
        if self._rows(self._live(name).select("1").where(exp.or_(*(p.is_(exp.null()) for p in parts))).limit(1)):
            yield fault(place, "key_is_null", warning=True, name=name, key=key)

    def _link(self, at: int, link: Relationship) -> Iterator[Fault]:
        place = ("relationships", at)
        broken = {(*place, "columns"), (*place, "constants")} & self._broken
        if broken or not (self._sound(link.child) and self._sound(link.parent)):
            return
        try:
            pairs = self._bindings.join_columns(link)
        except (InputError, KeyError):
            return
        if (link.valid or link.constants) and self._rows(duplicates(link, self._tables)):
            yield fault(place, "several_parents", child=link.child, parent=link.parent)
        tests: list[exp.Expr] = [column(near, "a").eq(column(far, "b")) for near, far in pairs]
        if link.valid and self._bindings.entity_of.get(link.valid.at) == link.child:
            day = qualified(self._tables.parsed.attribute(link.valid.at), "a")
            tests.append(in_force(link.valid, "b", day, self._tables))
        parents = parent_rows(link, "b", self._tables).select("1").where(*tests)
        present = [column(near, "a").is_(exp.null()).not_() for near, _ in pairs]
        orphans = self._live(link.child).select("COUNT(*)").where(*present, exp.Exists(this=parents).not_())
        if count := self._rows(orphans)[0][0]:
            ends = {"child": link.child, "parent": link.parent}
            yield fault(place, "orphans", warning=True, count=count, columns=link.columns, **ends)

    def _value(self, name: str) -> Iterator[Fault]:
        value = self._bindings.values[name]
        entity = self._bindings.entity_of.get(value.attribute, "")
        for piece, tree in self._pieces[entity] if self._sound(entity) else ():
            if piece.term == value.attribute and piece.place not in self._broken and not self._borrows(tree):
                holds = exp.paren(qualified(tree, "a")).eq(exp.convert(value.value))
                if not self._rows(self._all(entity).select("1").where(holds).limit(1)):
                    yield fault(("values", name), "value_not_held", warning=True, name=name, **vars(value))

    def _parses(self, entity: str) -> bool:
        with suppress(InputError):
            self._tables.parsed.query(entity)
            return True
        return False

    def _sound(self, entity: str) -> bool:
        """Whether its rows can be told: what is wrong with it otherwise has been reported."""
        broken = {("entities", entity, "key"), ("entities", entity, "where")} & self._broken
        parses = any(piece.term == entity for piece, _ in self._pieces[entity])
        return entity in self._columns and not broken and (parses or not self._bindings.entities[entity].where)

    def _borrows(self, tree: exp.Expr) -> bool:
        return any(each.table in self._lenders for each in outer_columns(tree))

    @cached_property
    def _lenders(self) -> set[str]:
        return {*self._bindings.entities, *self._bindings.roles}

    def _names(self, schema: str | None) -> list[str]:
        with suppress(Refusal):
            return self._inspection.names(schema and identifier(schema).name)
        return []

    def _all(self, entity: str) -> exp.Select:
        return exp.Select().from_(self._tables.of[entity].source("a"), copy=False)

    def _live(self, entity: str) -> exp.Select:
        return self._all(entity).where(self._tables.where(entity, "a"), copy=False)

    def _rows(self, select: exp.Select) -> list[Row]:
        return self._inspection.run(self._sql(select))

    def _sql(self, select: exp.Select) -> str:
        return select.sql(self._tables.parsed.dialect, copy=False)
