"""An ontology as an Apache Ossie semantic model."""

from dataclasses import dataclass
from typing import Any

import yaml
from sqlglot import exp

from datanexus.catalog.imports.bound import plain
from datanexus.catalog.imports.measures import printed
from datanexus.catalog.imports.sources import carrying
from datanexus.compiler.expressions import expressions_of, outer_columns
from datanexus.compiler.formulas import metric_id, parse_formula
from datanexus.compiler.names import identifier
from datanexus.errors import InputError, Refusal
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Relationship
from datanexus.ontology.paths import JoinPaths

VERSION = "0.2.0.dev0"
_DATATYPES = {"text": "String", "number": "Decimal", "date": "Date"}


@dataclass(frozen=True)
class Exported:
    text: str
    notes: tuple[Message, ...]
    """What Ossie has no way to say."""


def export_osi(ontology: Ontology, name: str) -> Exported:
    if not ontology.bindings.entities:
        raise InputError("imports.nothing_to_export")
    export = _Export(ontology)
    content = {"version": VERSION, "semantic_model": [{"name": name, **export.model()}]}
    return Exported(yaml.safe_dump(content, allow_unicode=True, sort_keys=False, width=120), tuple(export.notes))


class _Export:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology, self._bindings, self._parsed = ontology, ontology.bindings, expressions_of(ontology)
        self._fields: dict[str, list[dict[str, Any]]] = {name: [] for name in self._bindings.entities}
        self._columns: dict[tuple[str, str], str] = {}
        self.notes: list[Message] = []

    def model(self) -> dict[str, Any]:
        bindings = self._bindings
        for name in bindings.attributes:
            with carrying(self.notes, name):
                self._add_field(name)
        relationships, metrics = [], []
        for each in bindings.relationships:
            with carrying(self.notes, each.role or each.id):
                relationships.append(self._relationship(each))
        for name in bindings.metrics:
            with carrying(self.notes, name):
                metrics.append({**self._named(name), "expression": _expression(self._measure(name))})
        for section in ("segments", "values", "periods", "areas"):
            for name in getattr(bindings, section):
                self._leave(name, section)
        return {
            "datasets": [*map(self._dataset, bindings.entities)],
            "relationships": relationships,
            "metrics": metrics,
        }

    def _dataset(self, name: str) -> dict[str, Any]:
        query, where, key = self._parsed.query(name), self._parsed.where(name), self._bindings.entities[name].key
        source: exp.Expr = query or self._parsed.table(name)
        if where:
            source = exp.select("*").from_(query.subquery(name) if query else source).where(where)
        keyed = {"primary_key": [identifier(column).name for column in key]} if key else {}
        return {**self._named(name), "source": source.sql(), **keyed, "fields": self._fields[name]}

    def _add_field(self, name: str) -> None:
        attribute, entity, tree = (
            self._bindings.attributes[name],
            self._bindings.entity_of[name],
            self._parsed.attribute(name),
        )
        if self._parsed.borrowed(name):
            raise Refusal("imports.no_equivalent", key=self._parsed.borrowed(name))
        field = {**self._named(name), "expression": _expression(tree)}
        if not attribute.format:
            field["datatype"] = _DATATYPES[attribute.type]
        if attribute.type == "date":
            field["dimension"] = {"is_time": name == self._bindings.entities[entity].time}
        self._fields[entity].append(field)
        self._columns[entity, name.lower()] = name
        if isinstance(tree, exp.Column):
            self._columns[entity, tree.name.lower()] = name
        for key in ("format", "codes", "personal", "unit"):
            if getattr(attribute, key):
                self._leave(f"{name}.{key}", key)

    def _relationship(self, each: Relationship) -> dict[str, Any]:
        if each.constants or each.valid:
            raise Refusal("imports.no_equivalent", key="valid" if each.valid else "constants")
        named = self._named(each.role) if each.role else {"name": "_".join([each.child, *map(plain, each.columns)])}
        named.pop("description", None)
        columns, key = (
            [identifier(c).name for c in side] for side in (each.columns, self._bindings.entities[each.parent].key)
        )
        return {**named, "from": each.child, "to": each.parent, "from_columns": columns, "to_columns": key}

    def _measure(self, name: str) -> exp.Expr:
        """A metric, or the count of an entity or a segment."""
        bindings = self._bindings
        metric, home = bindings.metrics.get(name), bindings.home(name) or ""
        if metric and metric.formula:
            return self._formula(parse_formula(metric.formula))
        timed = metric or bindings.segments.get(name)
        if timed and timed.time not in (None, bindings.entities[home].time):
            raise Refusal("imports.no_equivalent", key="time")
        if metric and metric.over_time:
            raise Refusal("imports.no_equivalent", key="over_time")
        tree = self._qualified(self._parsed.metric(name) if metric else exp.Count(this=exp.Star()), home, home)
        only = metric.only if metric else [name] if name in bindings.segments else []
        conditions = [
            self._qualified(self._parsed.segment(each), bindings.segments[each].entity, home) for each in only
        ]
        for aggregate in list(tree.find_all(exp.AggFunc)):
            self._restrict(aggregate, home, conditions)
        return tree

    def _formula(self, node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.Column):
            part = self._measure(metric_id(node))
            return (
                exp.Coalesce(this=part, expressions=[exp.Literal.number(0)])
                if isinstance(part, exp.Sum)
                else exp.paren(part)
            )
        if isinstance(node, exp.Div):
            guarded = exp.Nullif(this=self._formula(node.right), expression=exp.Literal.number(0))
            return exp.Div(
                this=exp.Mul(this=self._formula(node.left), expression=exp.Literal.number("1.0")), expression=guarded
            )
        return type(node)(
            **{key: self._formula(each) if isinstance(each, exp.Expr) else each for key, each in node.args.items()}
        )

    def _restrict(self, aggregate: exp.AggFunc, home: str, conditions: list[exp.Expr]) -> None:
        """Ossie tells a metric's dataset only by the fields in it, so a count of rows counts a key."""
        if aggregate.this is None:
            aggregate.set("this", exp.Star())
        row = aggregate.this.expressions[0] if isinstance(aggregate.this, exp.Distinct) else aggregate.this
        if not row.find(exp.Column):
            key = self._bindings.entities[home].key
            if not key:
                raise Refusal("imports.no_one_table", sql=aggregate.sql())
            column = self._qualified(exp.Column(this=identifier(key[0])), home, home)
            row = row.replace(column if row.is_star else exp.case().when(column.is_(exp.null()).not_(), row.copy()))
        if conditions:
            row.replace(exp.case().when(exp.and_(*conditions), row.copy()))

    def _qualified(self, tree: exp.Expr, entity: str, home: str) -> exp.Expr:
        """With each column as `dataset.field`. A column that no attribute stands for gets a field of its own."""
        if tree.find(exp.Select):
            raise Refusal("imports.not_arithmetic", sql=tree.sql())
        tree = exp.paren(tree)
        for column in list(outer_columns(tree)):
            owner = self._parsed.lender(column) or entity
            if owner in self._bindings.roles or len(self._ontology.derived(JoinPaths).between(home, owner)) != 1:
                raise Refusal("imports.no_one_table", sql=column.sql())
            if (owner, column.name.lower()) not in self._columns:
                self._columns[owner, column.name.lower()] = column.name
                self._fields[owner].append(
                    {"name": column.name, "expression": _expression(exp.Column(this=column.this.copy()))}
                )
            column.replace(exp.column(self._columns[owner, column.name.lower()], owner))
        return tree.unnest()

    def _named(self, name: str) -> dict[str, Any]:
        term = self._ontology.term(name)
        labels = sorted((each for each in term.labels if each.kind != "hidden"), key=lambda each: each.kind != "pref")
        about = {
            "description": term.definition(self._ontology.settings.language),
            "ai_context": labels and {"synonyms": [each.text for each in labels]},
        }
        return {"name": name, **{key: value for key, value in about.items() if value}}

    def _leave(self, name: str, key: str) -> None:
        self.notes.append(
            Message("imports.left_out", {"name": name, "cause": Message("imports.no_equivalent", {"key": key})})
        )


def _expression(tree: exp.Expr) -> dict[str, Any]:
    return {"dialects": [{"dialect": "ANSI_SQL", "expression": printed(tree, "")}]}
