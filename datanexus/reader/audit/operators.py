"""What each operator must leave in the plan, whichever rule took it."""

from collections.abc import Callable

from datanexus.compiler.outputs import unit_of
from datanexus.ontology.plan import (
    Aggregate,
    Arithmetic,
    Compare,
    Count,
    Field,
    Growth,
    IsNull,
    Limit,
    Matches,
    MetricOf,
    Not,
    OneOf,
    Order,
    Over,
    Plan,
    RunningTotal,
    Share,
    Threshold,
)
from datanexus.reader.audit.check import check
from datanexus.reader.decided import Decided

Trace = Callable[[Decided, str], bool]
"""Whether the plan does what a word means, given the word's value for the tag."""
TRACES: dict[str, Trace] = {}


@check("word")
def lost_operator(decided: Decided) -> bool:
    """A word with several senses need only have been taken in one."""
    for word in decided.scene.spoken("word"):
        senses = [(TRACES[tag], value) for tag, value in word.meaning.items() if tag in TRACES]
        if senses and not any(is_traced(decided, value) for is_traced, value in senses):
            return True
    return False


def trace(*tags: str) -> Callable[[Trace], Trace]:
    def enter(function: Trace) -> Trace:
        TRACES.update(dict.fromkeys(tags, function))
        return function

    return enter


def _is_rate(decided: Decided) -> bool:
    return any(unit_of(each, decided.scene.bindings) == "%" for each in decided.all(MetricOf))


def _types(decided: Decided) -> set[str]:
    return {*map(decided.scene.type_of, decided.all(Field))}


@trace("count", "count_after", "times", "quantity", "measured")
def _counted(decided: Decided, _: str) -> bool:
    meanings = decided.scene.meanings
    is_metric = any(not meanings.is_money_or_rate(each) for each in decided.all(MetricOf))
    return is_metric or decided.has(Count, Aggregate) or "number" in _types(decided)


@trace("amount", "money")
def _amount(decided: Decided, _: str) -> bool:
    return decided.has(MetricOf, Aggregate) or "number" in _types(decided)


@trace("function")
def _aggregated(decided: Decided, function: str) -> bool:
    totals: list[Aggregate | Over] = [*decided.all(Aggregate), *decided.all(Over)]
    metrics, meanings = decided.all(MetricOf), decided.scene.meanings
    if any(each.function == function for each in totals):
        return True
    if function == "sum":
        return decided.has(Count) or any(each.function == "count_distinct" for each in totals) or bool(metrics)
    is_bound = any(each.value == "average" for each in decided.all(Threshold))
    return function == "avg" and (is_bound or not all(map(meanings.is_additive, metrics)))


@trace("compare", "compare_after", "order", "order_after", "sign", "several", "often", "comparative", "than")
def _compared(decided: Decided, _: str) -> bool:
    return decided.has(Compare, Threshold, Growth, Limit)


@trace("not", "except", "except_after", "null", "remove")
def _denied(decided: Decided, _: str) -> bool:
    """A ranking's own "is set" denies nothing."""
    sets = [each.condition for each in decided.all(Not) if isinstance(each.condition, IsNull)]
    if len(sets) < len(decided.all(Not)) + len(decided.all(IsNull)) - len(sets):
        return True
    words = decided.scene.spoken("word", "not", "null")
    tests: list[Compare | Threshold] = [*decided.all(Compare), *decided.all(Threshold)]
    return len(words) > 1 or any(each.operator != "=" for each in tests)


@trace("extreme", "first_time")
def _ranked(decided: Decided, _: str) -> bool:
    totals: list[Aggregate | Over] = [*decided.all(Aggregate), *decided.all(Over)]
    is_latest = any(map(decided.scene.meanings.is_balance, decided.all(MetricOf)))
    is_compared = decided.scene.spoken("word", "than_after") and _compared(decided, _)
    return (
        decided.has(Order, Not)
        or is_latest
        or bool(is_compared)
        or any(each.function in ("min", "max") for each in totals)
    )


@trace("direction", "sort_before", "sort_after", "ranking", "judging")
def _sorted(decided: Decided, _: str) -> bool:
    return decided.has(Order)


@trace("each", "each_after", "per", "by")
def _divided(decided: Decided, _: str) -> bool:
    """The mean "per order" of an order's own number needs no groups."""
    is_mean = any(each.function in ("avg", "median") for each in decided.all(Aggregate))
    return bool(decided.plan.groups) or len(decided.plan.measures) > 1 or is_mean or decided.has(Over, Arithmetic)


@trace("every", "trend", "grain", "weekdays")
def _by_time(decided: Decided, _: str) -> bool:
    return any(map(decided.scene.is_time, decided.all(Field))) or decided.has(Growth)


@trace("asks_when")
def _dated(decided: Decided, _: str) -> bool:
    """After a noun, "when" only begins a clause."""
    scene = decided.scene
    return _by_time(decided, _) or not (scene.korean or "asks_when" in scene.tokens[0].meaning)


@trace("share", "ratio")
def _shared(decided: Decided, _: str) -> bool:
    return decided.has(Share, Arithmetic, Growth) or _is_rate(decided)


@trace("growth", "base", "gap")
def _changed(decided: Decided, _: str) -> bool:
    return decided.has(Growth, Arithmetic) or any(each.grain for each in decided.plan.groups)


@trace("versus", "against", "against_after")
def _side_by_side(decided: Decided, _: str) -> bool:
    return (
        bool(decided.plan.groups)
        or len(decided.plan.measures) > 1
        or decided.has(Arithmetic, Growth, Threshold, Compare)
    )


@trace("running")
def _accumulated(decided: Decided, _: str) -> bool:
    """With no unit of time, it is the total so far."""
    measures = decided.plan.measures
    return (
        bool(measures)
        and (decided.has(RunningTotal) or all(map(decided.scene.meanings.is_additive, measures)))
        and not decided.has(Over)
    )


@trace("arithmetic")
def _calculated(decided: Decided, _: str) -> bool:
    return decided.has(Arithmetic)


@trace("match", "match_after")
def _matched(decided: Decided, _: str) -> bool:
    return decided.has(Matches)


@trace("same", "same_after")
def _alike(decided: Decided, _: str) -> bool:
    return any(isinstance(each.values, Plan) for each in decided.all(OneOf))


@check("than_after")
def unpicked_by_growth(decided: Decided) -> bool:
    """작년보다 매출이 많은 매장 are just those that grew."""
    scene, plan = decided.scene, decided.plan
    is_higher = scene.spoken("word", "open_ended") and not plan.limit
    return bool(is_higher and plan.groups) and decided.has(Growth) and not plan.thresholds
