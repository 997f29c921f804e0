"""The tables that the bindings name, and the columns of each that they use."""

from dataclasses import dataclass, field
from functools import cached_property

from sqlglot import exp

from datanexus.compiler.expressions import expressions_of, qualified
from datanexus.compiler.names import identifier
from datanexus.ontology import Ontology

_DEFAULT_SCHEMAS = ("main", "public", "dbo")


@dataclass(eq=False)
class BoundTable:
    """A table, or an entity's `query` under the entity's id. Several entities may share one table."""

    tables: "BoundTables"
    name: str
    entities: list[str] = field(default_factory=list)

    @cached_property
    def columns(self) -> dict[str, exp.Identifier]:
        """By casefolded name."""
        return {name: column for each in self.entities for name, column in self.tables.parsed.columns(each).items()}

    @cached_property
    def keys(self) -> list[set[str]]:
        return [{_bare(column).casefold() for column in self.tables.entities[name].key} for name in self.entities]

    @cached_property
    def query(self) -> exp.Query | None:
        return self.tables.parsed.query(self.entities[0])

    @cached_property
    def reads(self) -> list["BoundTable"]:
        """The bound tables that its query reads."""
        found = (self.tables.stored(each) for each in self.query.find_all(exp.Table)) if self.query else ()
        return [table for table in found if table]

    def source(self, alias: str) -> exp.Table | exp.Subquery:
        """All of it, for a FROM clause."""
        source = exp.Subquery(this=self.query.copy()) if self.query else self.tables.parsed.table(self.entities[0])
        source.set("alias", exp.TableAlias(this=exp.to_identifier(alias)))
        return source


class BoundTables:
    """One for each ontology: `ontology.derived(BoundTables)`."""

    def __init__(self, ontology: Ontology) -> None:
        self.parsed = expressions_of(ontology)
        self.bindings = ontology.bindings
        self.of: dict[str, BoundTable] = {}
        self.entities = ontology.bindings.entities
        self._by_name: dict[str, dict[str, BoundTable]] = {}
        self._queries: dict[str, BoundTable] = {}
        for name, entity in self.entities.items():
            table = BoundTable(self, name if entity.query else _bare(entity.table or name))
            if entity.query:
                self._queries[name.casefold()] = table
            else:
                by_schema = self._by_name.setdefault(table.name.casefold(), {})
                table = by_schema.setdefault(_schema(entity.db_schema or ""), table)
            table.entities.append(name)
            self.of[name] = table

    def find(self, reference: exp.Table) -> BoundTable | None:
        query = None if reference.db else self._queries.get(reference.name.casefold())
        return query or self.stored(reference)

    def stored(self, reference: exp.Table) -> BoundTable | None:
        by_schema = self._by_name.get(reference.name.casefold(), {})
        if not reference.db and len(by_schema) == 1:
            return next(iter(by_schema.values()))
        return by_schema.get(_schema(".".join(filter(None, (reference.catalog, reference.db)))))

    def where(self, entity: str, alias: str) -> exp.Expr | None:
        where = self.parsed.where(entity)
        return where and qualified(where, alias)

    def names(self, name: str) -> bool:
        return name.casefold() in self._by_name or name.casefold() in self._queries

    def twins(self, entity: str) -> list[str]:
        """The entities on its table that no `where` of their own parts from it, itself among them."""
        where = self.entities[entity].where
        shared = self.of[entity].entities
        return [name for name in shared if not where or self.entities[name].where in (None, where)]


def _bare(name: str) -> str:
    return identifier(name).name


def _schema(name: str) -> str:
    name = ".".join(map(_bare, name.split("."))).casefold()
    return "" if name in _DEFAULT_SCHEMAS else name
