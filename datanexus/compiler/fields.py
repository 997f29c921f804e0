"""What a plan's fields and conditions refer to, before any SQL is made of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import TypeVar

from sqlglot import exp

from datanexus.compiler.draft import Draft
from datanexus.errors import Refusal
from datanexus.ontology.paths import Crossing
from datanexus.ontology.plan import (
    PERIOD,
    AllOf,
    AnyOf,
    Compare,
    Condition,
    Field,
    Has,
    InSegment,
    Not,
    Period,
    Within,
)

_Item = TypeVar("_Item", bound=Condition | Field)


@dataclass(frozen=True)
class Computed(Field):
    """An expression from semantic SQL. Its placeholders number `parts`; compared with True, it is a condition."""

    tree: exp.Expr = field(default_factory=exp.Null)
    parts: tuple[Field | Condition, ...] = ()


@dataclass(frozen=True)
class Reference(Field):
    """An entity's key as its children give it, for totals that are then joined to that entity."""


@dataclass(frozen=True)
class Subject:
    """The rows that an entity, a segment or a value stands for."""

    entity: str
    conditions: tuple[Condition, ...] = ()
    time: str | None = None


def subject(term: str, draft: Draft) -> Subject:
    kind = draft.use(term, "entity", "segment", "value")
    if kind == "segment":
        return Subject(draft.home(term), (InSegment(term),), draft.bindings.segments[term].time)
    if kind == "value":
        value = draft.bindings.values[term]
        return Subject(draft.home(term), (Compare(Field(value.attribute), "=", value.value),))
    return Subject(draft.home(term))


def fields_in(items: Iterable[Condition | Field]) -> Iterator[Field]:
    """The fields that conditions or groups read from their own rows. A segment counts as one."""
    for item in items:
        match item:
            case Computed():
                yield from fields_in(item.parts)
            case Field():
                yield item
            case Not():
                yield from fields_in([item.condition])
            case AnyOf() | AllOf():
                yield from fields_in(item.conditions)
            case InSegment():
                yield Field(item.segment, item.via)
            case Has():
                yield item.parent
            case Compare(value=Field() as other):
                yield from fields_in([item.field, other])
            case _:
                yield from fields_in([item.field])


def route(item: Field, draft: Draft) -> tuple[str, tuple[str, ...]]:
    """The entity that a field belongs to, and the roles on the way there."""
    is_role = item.term in draft.bindings.roles and item.via[-1:] != (item.term,)
    return draft.home(item.term), (*item.via, item.term) if is_role else item.via


def crossing(entity: str, item: Field, draft: Draft) -> Crossing | None:
    """How a field is reached from an entity, if that is over a bridge."""
    if item.term == PERIOD or isinstance(item, Computed):
        return None
    return draft.joins.crossing(entity, *route(item, draft))


def time_for(entity: str, preferred: str | None, draft: Draft) -> Field:
    time = Field(preferred) if preferred else draft.joins.time_of(entity)
    if time is None:
        raise Refusal("compiler.no_time", entity=entity)
    return time


def date_of(item: Field, time: Field | None) -> Field:
    """The attribute that a field reads, whatever its grain."""
    return time if time and item.term == PERIOD else Field(item.term, item.via)


def only_on(time: Field, items: Iterable[_Item]) -> tuple[_Item, ...]:
    """The conditions or groups that read this date alone, and so decide on which dates a balance is taken."""
    found = []
    for item in items:
        dates = {date_of(each, time) for each in fields_in([item])}
        if time in dates and len(dates) > 1:
            raise Refusal("compiler.mixed_balance", attribute=time.term)
        found += [item] * (time in dates)
    return tuple(found)


def is_date(item: Field, draft: Draft) -> bool:
    attribute = draft.bindings.attributes.get(item.term)
    return item.term == PERIOD or (attribute is not None and attribute.type == "date")


def as_range(condition: Condition) -> Condition:
    """A comparison with a date as the whole days that it means; any other condition as it is."""
    if not isinstance(condition, Compare) or not isinstance(condition.value, date):
        return condition
    if condition.field.grain not in (None, "day"):
        return condition
    day, dated = condition.value, replace(condition.field, grain=None)
    following = day + timedelta(1) if day < date.max else None
    before, after = Period(None, day), Period(following, None) if following else Period(day, day)
    if condition.operator == "<>":
        return AnyOf((Within(before, dated), Within(after, dated)))
    periods = {"=": Period(day, following), "<": before, "<=": Period(None, following), ">": after}
    return Within(periods.get(condition.operator, Period(day, None)), dated)


def flattened(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """Conditions that must all hold, each once."""
    parts = (flattened(each.conditions) if isinstance(each, AllOf) else [as_range(each)] for each in conditions)
    return tuple(dict.fromkeys(condition for part in parts for condition in part))
