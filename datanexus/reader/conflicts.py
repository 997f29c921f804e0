"""Questions that are understood, and whose answer from this data would mislead."""

import re
from itertools import combinations, pairwise

from datanexus.compiler.fields import fields_in, flattened
from datanexus.errors import Refusal
from datanexus.ontology.plan import PERIOD, AllOf, Compare, Field, InSegment, MetricOf, OneOf, Plan
from datanexus.reader.decided import Decided
from datanexus.reader.doubts import Unmet, Unsaid
from datanexus.reader.parts import Filter
from datanexus.reader.values import Values

_MAN = 10_000
_FAR = 100
_LETTERED = re.compile(r"\d ?[a-z]$", re.IGNORECASE)


def conflict(decided: Decided, values: Values) -> Refusal | Unmet | Unsaid | None:
    checks = left_out, no_hours, never_together, every_value, unsaid_scale, letter_as_scale
    return next(filter(None, (each(decided, values) for each in checks)), None)


def left_out(decided: Decided, values: Values) -> Refusal | None:
    """ "Sales of cancelled orders" would be an empty sum, which reads as if none had been cancelled."""
    plan, bindings, meanings = decided.plan, decided.scene.bindings, decided.scene.meanings
    picks = [each for each in plan.conditions if isinstance(each, Compare | OneOf | InSegment)]
    metrics = [each.metric for each in plan.measures if isinstance(each, MetricOf)] if picks else []
    leaves = [(metric, leaf) for metric in metrics for leaf in meanings.leaves(metric) if leaf in bindings.metrics]
    for metric, segment in dict.fromkeys(
        (metric, each) for metric, leaf in leaves for each in bindings.metrics[leaf].only
    ):
        for pick in picks:
            field = next(fields_in([pick]))
            if field.via or field.term == segment or bindings.kinds.get(field.term) not in ("attribute", "segment"):
                continue
            entity = bindings.segments[segment].entity
            both = Plan(groups=(Field(entity),), conditions=(pick, InSegment(segment)), entity=entity)
            if (
                meanings.columns(field.term) & meanings.columns(segment)
                and values.may_show(field.term)
                and not values.rows(both, 1)
            ):
                return Refusal("reader.left_out", metric=metric, segment=segment)
    return None


def no_hours(decided: Decided, values: Values) -> Refusal | None:
    """By the hour, a column of plain dates would put everything at midnight."""
    compiled = decided.compiled
    hourly = [each.of for each in compiled.columns if isinstance(each.of, Field) and each.of.grain == "hour"]
    for date in (name for each in hourly for name in (compiled.times if each.term == PERIOD else [each.term])):
        hours = values.rows(Plan(groups=(Field(date, grain="hour"),)), 3)
        if hours and not any(hour for (hour,) in hours):
            return Refusal("reader.no_hours", attribute=date)
    return None


def never_together(decided: Decided, values: Values) -> Unmet | None:
    """ "Online offline sales" lists two kinds of rows, if no row is of both."""
    scene = decided.scene
    picks = [each for each in decided.plan.conditions if isinstance(each, Compare | OneOf | InSegment | AllOf)]
    filters = pairwise(each for each in decided.parts if isinstance(each, Filter))
    listed = [
        (a.condition, b.condition)
        for a, b in filters
        if scene.follows(a, b) and scene.close(a, b, "and") and "and" in scene.between(a, b)
    ]
    for pair in combinations(picks, 2):
        one, other = (next(fields_in([each])) for each in pair)
        entity = str(scene.home(one))
        is_alike = scene.meanings.columns(one.term) & scene.meanings.columns(other.term)
        if one.via or other.via or not (is_alike or (pair in listed and scene.home(other) == entity)):
            continue
        if values.may_show(one.term) and not values.rows(Plan((), (Field(entity),), pair, entity=entity), 1):
            return Unmet("conditions that no row meets together")
    return None


def every_value(decided: Decided, values: Values) -> Unsaid | None:
    """ "Domestic and foreign sales", added up, would be just the sales."""
    plan, scene = decided.plan, decided.scene
    if not plan.measures or plan.limit or scene.said & {"combined", "total"} or scene.spoken("word", "function"):
        return None
    for part in (each for each in decided.parts if isinstance(each, Filter) and each.joint == "and"):
        match part.condition:
            case OneOf(Field(term), tuple() as listed) if (
                part.condition in plan.conditions and term in scene.bindings.attributes
            ):
                held = values.sample(term, len(listed) + 1)
                if held and {*held} <= {*listed} and all(each.term != term for each in plan.groups):
                    return Unsaid(part, "for_each", "together")
    return None


def unsaid_scale(decided: Decided, values: Values) -> Unmet | None:
    """연봉 5천 leaves out the 만 if no salary comes near 5,000 won."""
    scene = decided.scene
    bare = {each.meaning.value for each in scene.spoken("number") if scene.korean and not each.meaning.unit}
    for each in flattened(decided.plan.conditions) if bare else ():
        match each:
            case Compare(Field(term), _, int() as number) if (
                number in bare and 0 < number < _MAN and scene.meanings.is_money(term)
            ):
                near = Compare(Field(term), ">", 0), Compare(Field(term), "<", number * _FAR)
                if values.may_show(term) and not values.rows(Plan(groups=(Field(term),), conditions=near), 1):
                    return Unmet("an amount whose scale is left out")
    return None


def letter_as_scale(decided: Decided, values: Values) -> Unmet | None:
    """The m of "over 300 m" is no million if no row comes near that."""
    scene = decided.scene
    lettered = (each for each in scene.spoken("number") if _LETTERED.search(scene.typed(each)))
    numbers = [each.meaning.value for each in lettered if not each.meaning.unit]
    for each in decided.all(Compare) if numbers else ():
        if isinstance(each.value, int) and each.value in numbers and not scene.meanings.is_money(each.field.term):
            near = Compare(Field(each.field.term), ">", each.value // _FAR)
            if values.may_show(near.field.term) and not values.rows(Plan(groups=(near.field,), conditions=(near,)), 1):
                return Unmet("a letter that is a unit, or a scale")
    return None
