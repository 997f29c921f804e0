"""The bindings as SQL sees them: tables, their columns, and which columns may be joined."""

from dataclasses import dataclass
from functools import cache

from sqlglot import exp

from datanexus.compiler.expressions import expressions_of
from datanexus.compiler.names import identifier
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Attribute, Relationship
from datanexus.ontology.glossary import reachable
from datanexus.stores.warehouse.tables import BoundTable, BoundTables


@dataclass(frozen=True)
class Origin:
    """A stored column. Its name is in lower case."""

    table: BoundTable
    column: str

    def __str__(self) -> str:
        return f"{self.table.name}.{self.table.columns[self.column].name}"


class Schema:
    """One for each ontology: `ontology.derived(Schema)`. A table is looked into when a query first names it."""

    def __init__(self, ontology: Ontology) -> None:
        self.bindings = ontology.bindings
        self.tables = ontology.derived(BoundTables)
        self.parsed = expressions_of(ontology)
        self.dialect = self.parsed.dialect
        self.attributes = cache(self._attributes)
        self.domain = cache(self._domain)

    def origin(self, entity: str, column: str) -> Origin:
        return Origin(self.tables.of[entity], identifier(column).name.casefold())

    def origins(self, term: str) -> set[Origin]:
        """The columns of its own table that an attribute, segment or plain metric reads."""
        return {self.origin(self.bindings.home(term) or "", column) for column in self.parsed.columns_of(term)}

    def attribute(self, origin: Origin) -> str | None:
        """The attribute that is just this column."""
        return self.attributes(origin.table).get(origin.column)

    def binding(self, origin: Origin) -> Attribute | None:
        return self.bindings.attributes.get(self.attribute(origin) or "")

    def type(self, origin: Origin) -> str | None:
        return binding.type if (binding := self.binding(origin)) else None

    def as_number(self, origin: Origin) -> exp.Expr | None:
        """How an attribute reads the column as a number, if it is not stored as one."""
        names = (name for entity in origin.table.entities for name in self.bindings.entities[entity].attributes)
        numbers = (name for name in names if self.bindings.attributes[name].type == "number")
        read = (self.parsed.attribute(name) for name in numbers if self.origins(name) == {origin})
        return next((each for each in read if isinstance(each, exp.Cast) and not each.find(exp.Binary)), None)

    def is_name(self, origin: Origin) -> bool:
        """Whether it is the attribute that names one row."""
        entities = (self.bindings.entities[name] for name in origin.table.entities)
        return any(each.key and each.name and each.name == self.attribute(origin) for each in entities)

    def keys(self, table: BoundTable) -> list[frozenset[Origin]]:
        named = ((name, self.bindings.entities[name].key) for name in table.entities)
        return [frozenset(self.origin(name, column) for column in key) for name, key in named if key]

    def pairs(self, link: Relationship) -> list[tuple[Origin, Origin]]:
        """The child's and the parent's column of each equality that makes the join."""
        settled = {self.origin(link.parent, column) for column in link.constants}
        if link.valid:
            settled |= self.origins(link.valid.start) | self.origins(link.valid.end)
        key = (self.origin(link.parent, column) for column in self.bindings.entities[link.parent].key)
        own = (self.origin(link.child, column) for column in link.columns)
        return list(zip(own, (column for column in key if column not in settled), strict=False))

    def links(self, table: BoundTable) -> list[Relationship]:
        sides = (self.bindings.parents, self.bindings.children)
        return list(dict.fromkeys(link for name in table.entities for side in sides for link in side[name]))

    def identifies(self, origin: Origin) -> bool:
        """Whether it is a key or refers to one."""
        return len(self.domain(origin)) > 1 or frozenset([origin]) in self.keys(origin.table)

    def _attributes(self, table: BoundTable) -> dict[str, str]:
        names = (name for entity in table.entities for name in self.bindings.entities[entity].attributes)
        plain = ((self.parsed.attribute(name), name) for name in names)
        return {sql.name.lower(): name for sql, name in plain if isinstance(sql, exp.Column) and not sql.table}

    def _domain(self, origin: Origin) -> frozenset[Origin]:
        """The column and the keys that it refers to. Two columns may be joined if their domains meet."""

        def referred(column: Origin) -> list[Origin]:
            links = (link for name in column.table.entities for link in self.bindings.parents[name])
            return [key for link in links for own, key in self.pairs(link) if own == column]

        return frozenset([origin, *reachable(origin, referred)])
