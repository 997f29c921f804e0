"""Finds what an ontology already binds, by tables, columns and SQL rather than by ids."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from sqlglot import exp

from datanexus.compiler.expressions import parse_expression
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Entity, Metric, Relationship, Segment, Value
from datanexus.ontology.glossary import fold
from datanexus.ontology.term import Term
from datanexus.settings.warehouse import dialect_of

Defined = Segment | Value | Metric


class Bound:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology, self._bindings = ontology, ontology.bindings
        self.dialect = dialect_of(ontology.settings.database)
        self._attributes: dict[str, dict[str, str]] = {}
        self._by_table: dict[str, list[str]] = defaultdict(list)
        for name, entity in self._bindings.entities.items():
            self._by_table[plain(entity.table or entity.query or "")].append(name)

    def entity(self, table: str, schema: str | None = None) -> str | None:
        """Of several on one table, the one that has all its rows."""
        entities, found = self._bindings.entities, self._on(table, schema)
        if len(found) > 1:
            found = [name for name in found if not entities[name].where]
        return found[0] if len({entities[name].db_schema for name in found}) == 1 else None

    def entity_like(self, drafted: Entity) -> str | None:
        return self.entity(drafted.table or drafted.query or "", drafted.db_schema)

    def same_rows(self, drafted: Entity) -> str | None:
        """The entity on the same table under the same condition."""
        entities, wanted = self._bindings.entities, drafted.where and self.normal(drafted.where)
        named = self._on(drafted.table or drafted.query or "", drafted.db_schema)
        return next((name for name in named if ((own := entities[name].where) and self.normal(own)) == wanted), None)

    def attribute(self, entity: str, sql: str) -> str | None:
        """The one with that expression, but for conversions of a column's type."""
        if entity not in self._attributes:
            own = reversed(list(self._bindings.entities[entity].attributes.items()))
            self._attributes[entity] = {self._unconverted(each.sql): name for name, each in own}
        return self._attributes[entity].get(self._unconverted(sql))

    def column(self, entity: str, name: str) -> str | None:
        return self.attribute(entity, exp.column(name, quoted=True).sql(self.dialect))

    def between(self, child: str, parent: str) -> list[Relationship]:
        return [each for each in self._bindings.parents.get(child, ()) if each.parent == parent]

    def relationship(self, child: str, columns: Sequence[str], parent: str) -> Relationship | None:
        wanted = set(map(plain, columns))
        return next((each for each in self.between(child, parent) if set(map(plain, each.columns)) == wanted), None)

    def meaning(self, binding: Defined) -> str:
        """Equal for bindings that differ only in how they are written."""
        if isinstance(binding, Segment):
            return ":".join(filter(None, ("segment", binding.entity, self.normal(binding.where), binding.time)))
        if isinstance(binding, Value):
            return f"value:{binding.attribute}:{binding.value}"
        if binding.formula:
            return f"formula:{fold(binding.formula)}"
        time = binding.time or getattr(self._bindings.entities.get(binding.entity or ""), "time", None)
        parts = (binding.entity, self.normal(binding.sql or ""), *sorted(binding.only), time, binding.over_time)
        return "metric:" + ":".join(filter(None, parts))

    @cached_property
    def by_meaning(self) -> Mapping[str, str]:
        defined: dict[str, Defined] = {**self._bindings.segments, **self._bindings.values, **self._bindings.metrics}
        return {self.meaning(binding): name for name, binding in defined.items()}

    def unbound_called(self, label: str) -> list[Term]:
        found = self._ontology.glossary.labelled(label)
        return [term for term in found if self.is_bindable(term)]

    def is_bindable(self, term: Term) -> bool:
        """A term with narrower ones stands for all of them, and for no one column."""
        unbound = term.id not in self._bindings.kinds and not term.is_predicate and not term.deprecated
        return unbound and not self._ontology.glossary.narrower(term.iri)

    def normal(self, sql: str) -> str:
        return normal(parse_expression(sql, self.dialect))

    def _on(self, table: str, schema: str | None) -> list[str]:
        entities, named = self._bindings.entities, self._by_table.get(plain(table), [])
        found = [name for name in named if plain(entities[name].db_schema or "") == plain(schema or "")]
        return found or [name for name in named if not schema or not entities[name].db_schema]

    def _unconverted(self, sql: str) -> str:
        node = parse_expression(sql, self.dialect)
        while isinstance(node, exp.Cast | exp.Nullif | exp.Replace | exp.Paren):
            node = node.this
        return normal(node)


def normal(tree: exp.Expr) -> str:
    """One spelling for SQL that differs in the case and quoting of names."""
    if isinstance(tree, exp.Column) and not tree.table:
        return tree.name.lower()
    return tree.transform(lambda n: exp.Identifier(this=n.name.lower()) if isinstance(n, exp.Identifier) else n).sql()


def plain(name: str) -> str:
    return name.strip('"`[]').lower()
