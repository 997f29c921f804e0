"""Reads the columns, conditions and measures of a SELECT from `semantic` as the parts of a plan."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from difflib import get_close_matches

from sqlglot import exp

from datanexus.compiler.dates import GRAINS
from datanexus.compiler.draft import Draft
from datanexus.compiler.fields import Computed, is_date, subject
from datanexus.compiler.trees import COMPARISONS
from datanexus.errors import Refusal
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Scalar
from datanexus.ontology.plan import (
    PERIOD,
    Aggregate,
    AllOf,
    AnyOf,
    Compare,
    Condition,
    Count,
    During,
    Field,
    Function,
    InSegment,
    Measure,
    MetricOf,
    OneOf,
    Operator,
)

_OPERATORS = {kind: operator for operator, kind in COMPARISONS.items()}
_MIRRORED: dict[Operator, Operator] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_FUNCTIONS: dict[type, Function] = {
    exp.Sum: "sum",
    exp.Avg: "avg",
    exp.Min: "min",
    exp.Max: "max",
    exp.Median: "median",
    exp.Count: "count",
}
_DAY = re.compile(r"(\d{4}-\d\d-\d\d)([ T]00:00(:00)?)?")


def _ids(ontology: Ontology) -> Mapping[str, str]:
    return {term.casefold(): term for term in ontology.bindings.kinds} | {PERIOD: PERIOD}


def is_measure(node: exp.Expr) -> bool:
    """Whether it is MEASURE(…) or an aggregate of rows. One that is applied over a window is neither."""
    call = node.this if isinstance(node, exp.Filter) else node
    if isinstance(call, exp.Anonymous):
        return call.name.upper() == "MEASURE"
    outer = node.parent if isinstance(node.parent, exp.Filter | exp.IgnoreNulls | exp.RespectNulls) else node
    windowed = isinstance(outer.parent, exp.Window) and outer.arg_key == "this"
    return (
        isinstance(call, exp.AggFunc)
        and not windowed
        and not (isinstance(call, exp.Min | exp.Max) and call.expressions)
    )


class References:
    def __init__(self, alias: str, ontology: Ontology, draft: Draft) -> None:
        self._alias, self._draft = alias.casefold(), draft
        self._ids, self._glossary = ontology.derived(_ids), ontology.glossary

    def knows(self, name: str) -> bool:
        """Whether a column of that name exists. A metric is none."""
        return name.casefold() in self._ids and self._ids[name.casefold()] not in self._draft.bindings.metrics

    def group(self, node: exp.Expr) -> Field:
        part = self._part(node.unnest(), whole=True)
        return part if isinstance(part, Field) else self._computed(node.unnest())

    def conditions(self, node: exp.Expr) -> tuple[Condition, ...]:
        node = node.unnest()
        if isinstance(node, exp.And):
            return tuple(condition for each in node.flatten() for condition in self.conditions(each))
        part = self._part(node)
        return (Compare(self._computed(node), "=", True) if part is None or isinstance(part, Field) else part,)

    def measure(self, node: exp.Expr) -> Measure:
        only = self.conditions(node.expression.this) if isinstance(node, exp.Filter) else ()
        call = node.this if isinstance(node, exp.Filter) else node
        if isinstance(call, exp.Anonymous) and len(call.expressions) == 1:
            term = self._term(call.expressions[0].name)
            kind = self._draft.bindings.kinds.get(term)
            if kind not in ("metric", "entity", "segment", "value"):
                raise Refusal("compiler.not_a_measure", term=term)
            return MetricOf(term, only) if kind == "metric" else Count(term, only)
        function, value = _FUNCTIONS.get(type(call)), call.this
        if function == "count" and isinstance(value, exp.Distinct) and len(value.expressions) == 1:
            function, value = "count_distinct", value.expressions[0]
        field = self._part(value, whole=True) if isinstance(value, exp.Column) else None
        if function is None or not isinstance(field, Field) or field.term == PERIOD:
            raise Refusal("compiler.semantic_aggregate", sql=call.sql(self._draft.engine.dialect))
        return Aggregate(function, field, only)

    def _computed(self, node: exp.Expr) -> Computed:
        parts: list[Field | Condition] = []

        def numbered(each: exp.Expr) -> exp.Expr:
            if each.find_ancestor(exp.Select) and not (
                isinstance(each, exp.Column) and each.table.casefold() == self._alias
            ):
                return each
            if is_measure(each) or isinstance(each, exp.Window):
                raise Refusal("compiler.semantic_misplaced", sql=each.sql(self._draft.engine.dialect))
            if (part := self._part(each)) is None:
                return each
            parts.append(part)
            return exp.Placeholder(this=str(len(parts) - 1))

        if node.find(exp.Placeholder):
            raise Refusal("compiler.bad_sql", sql=node.sql(), dialect=self._draft.engine.dialect)
        tree = node.transform(numbered)
        return Computed("value", tree=tree, parts=tuple(parts))

    def _part(self, node: exp.Expr, *, whole: bool = False) -> Field | Condition | None:
        """With `whole`, an entity stands for its row; inside an expression it stands for its name."""
        if isinstance(node, exp.Column):
            return self._column(node, whole)
        if (
            isinstance(node, exp.Func)
            and (node.name if isinstance(node, exp.Anonymous) else node.sql_name()).upper() in _TRUNCATIONS
        ):
            return self._bucket(node)
        return self._comparison(node) if isinstance(node, exp.Predicate) and not node.args.get("negate") else None

    def _column(self, column: exp.Column, whole: bool) -> Field | Condition:
        bindings = self._draft.bindings
        *before, term = (
            self._term(part.name) for part in column.parts if part is column.this or part.name.casefold() != self._alias
        )
        via = tuple(name for name in before if name in bindings.roles)
        if any(name not in via and name != bindings.home(term) for name in before):
            raise Refusal("compiler.semantic_unknown", name=column.sql())
        match bindings.kinds.get(term):
            case "metric" | "area":
                raise Refusal("compiler.semantic_bare_metric", term=term)
            case "segment":
                return InSegment(term, via)
            case "period":
                return During(term)
            case "value":
                subject(term, self._draft)
                return Compare(Field(bindings.values[term].attribute, via), "=", bindings.values[term].value)
            case "entity" | "role" if not whole and (name := bindings.entities[self._draft.home(term)].name):
                return Field(name, (*via, term) if term in bindings.roles else via)
        return Field(term, via)

    def _bucket(self, call: exp.Func) -> Field | None:
        """Dialects differ on the order of DATE_TRUNC's arguments, so either is taken."""
        arguments = list(call.iter_expressions())
        grain = next((each for each in arguments if each.name.lower() in GRAINS and not self.knows(each.name)), None)
        grain = grain or next((each for each in arguments if each.name.lower() in GRAINS), None)
        dates = [
            each for each in arguments if each is not grain and isinstance(each, exp.Column | exp.Var | exp.Literal)
        ]
        if grain is None or len(dates) != 1 or not self.knows(dates[0].name):
            return None
        field = self._column(dates[0] if isinstance(dates[0], exp.Column) else exp.column(dates[0].name), True)
        return replace(field, grain=grain.name.lower()) if isinstance(field, Field) else None  # type: ignore[arg-type]

    def _comparison(self, node: exp.Expr) -> Condition | None:
        if isinstance(node, exp.Between) and not node.args.get("symmetric"):
            low, high = (
                self._against(node.this, ">=", node.args["low"]),
                self._against(node.this, "<=", node.args["high"]),
            )
            return AllOf((low, high)) if low and high else None
        if isinstance(node, exp.In) and node.expressions:
            each = [self._against(node.this, "=", value) for value in node.expressions]
            if len(known := tuple(filter(None, each))) < len(each):
                return None
            values = tuple(one.value for one in known if isinstance(one.value, Scalar))
            return OneOf(known[0].field, values) if values else AnyOf(known)
        if operator := _OPERATORS.get(type(node)):
            left, right = node.this, node.expression
            return self._against(left, operator, right) or self._against(right, _MIRRORED.get(operator, operator), left)
        return None

    def _against(self, subject: exp.Expr, operator: Operator, literal: exp.Expr) -> Compare | None:
        while (
            isinstance(literal, exp.Cast | exp.DateStrToDate | exp.Date)
            and len(list(literal.find_all(exp.Literal))) == 1
            and _DAY.fullmatch(literal.this.name)
        ):
            literal = literal.this
        field = (
            self._part(subject) if isinstance(literal, exp.Literal) and not isinstance(subject, exp.Predicate) else None
        )
        if not isinstance(field, Field):
            return None
        if not is_date(field, self._draft):
            return Compare(
                field,
                operator,
                literal.name if literal.is_string else int(literal.name) if literal.is_int else float(literal.name),
            )
        day = _DAY.fullmatch(literal.name)
        if not day or (day[2] and operator not in (">=", "<") and field.term != PERIOD):
            if re.match(r"\d{4}-\d\d-\d\d[ T]", literal.name):
                return None
            raise Refusal("compiler.semantic_date", term=field.term, value=literal.name)
        try:
            return Compare(field, operator, date.fromisoformat(day[1]))
        except ValueError as error:
            raise Refusal("compiler.semantic_date", term=field.term, value=literal.name) from error

    def _term(self, name: str) -> str:
        if name in self._draft.bindings.kinds:
            return name
        if term := self._ids.get(name.casefold()):
            return term
        labelled = (each.id.casefold() for each in self._glossary.labelled(name.replace("_", " ")))
        near = [each for each in labelled if each in self._ids]
        if near := near or get_close_matches(name.casefold(), self._ids, n=1, cutoff=0.7):
            raise Refusal("compiler.semantic_misspelt", name=name, near=self._ids[near[0]])
        raise Refusal("compiler.semantic_unknown", name=name)


_TRUNCATIONS = ("DATE_TRUNC", "TIMESTAMP_TRUNC", "DATETIME_TRUNC")
