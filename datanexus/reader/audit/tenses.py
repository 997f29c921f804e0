"""Light words that say when: now, still left, or at the time of a verb."""

from collections.abc import Sequence

from datanexus.compiler.fields import fields_in
from datanexus.ontology.plan import (
    PERIOD,
    Aggregate,
    Compare,
    Condition,
    Count,
    InSegment,
    IsNull,
    MetricOf,
    Not,
    Threshold,
    Within,
)
from datanexus.reader.audit.check import check
from datanexus.reader.decided import Decided
from datanexus.reader.doubts import Ambiguous
from datanexus.reader.parts import Figure
from datanexus.reader.scene import NONE
from datanexus.reader.vocabulary import Sense


def _is_held(decided: Decided) -> bool:
    """Whether it reads something that stands at a level, as stock and balances do."""
    meanings, terms = decided.scene.meanings, decided.compiled.terms
    return any(map(meanings.has_balance, decided.plan.measures)) or any(meanings.says(each, "held") for each in terms)


@check("now")
def right_now(decided: Decided) -> bool:
    """ "Current sales" are not all sales ever, and "members right now" not those who have left too."""
    scene, plan, meanings = decided.scene, decided.plan, decided.scene.meanings
    if _is_held(decided) or decided.compiled.times or scene.text.key.startswith("now"):
        return False
    if tests := [each for each in decided.child_tests if each in plan.conditions]:
        lasting = (each for each in tests if each.child in scene.bindings.entities and meanings.changes(each.child))
        return any(not _in_state(each.conditions, decided) for each in lasting)
    if not plan.measures and any(not scene.identifies(each) for each in plan.groups):
        return False
    narrowed = {scene.home(each) for each in plan.conditions}
    return any(
        (meanings.changes(each) or meanings.has_states(each)) and each not in narrowed for each in decided.subjects
    )


@check("remaining")
def remaining(decided: Decided) -> bool:
    """ "Tickets left" are some of them, and the question must say which."""
    return not (_in_state(decided.plan.conditions, decided) or _is_held(decided))


def _in_state(conditions: Sequence[Condition], decided: Decided) -> bool:
    return any(
        isinstance(each, InSegment | IsNull)
        or (isinstance(each, Not) and not isinstance(each.condition, IsNull))
        or (isinstance(each, Compare) and decided.scene.meanings.is_state(each.field.term))
        for each in conditions
    )


@check("span")
def span_of_time(decided: Decided) -> bool:
    """ "The warranty period" and 가입 기간 are lengths of time, which no period in the question gives."""
    scene = decided.scene
    nouns = (each for each in scene.tokens if each.kind in ("term", "verb") and each.end == scene.filler("span").start)
    return any(scene.bindings.kinds[sense.term] != "period" for each in nouns for sense in each.meaning)


@check("link", "there", "by", "aux")
def date_of_a_verb(decided: Decided) -> bool:
    """A period beside a verb is when that happened. "Members we had in May" did not all join in May."""
    scene, plan, meanings = decided.scene, decided.plan, decided.scene.meanings
    periods = scene.spoken("period")
    counted = [
        each.measure.term for each in decided.parts if isinstance(each, Figure) and isinstance(each.measure, Count)
    ]
    entity = next(iter(counted), plan.entity or "")
    is_open = any(isinstance(each, Within) and each.field.term == PERIOD for each in plan.conditions)
    if not (periods and is_open and entity in scene.bindings.entities):
        return False
    if decided.compiled.times != (scene.bindings.entities[entity].time,) or scene.spoken("word", "new"):
        return False
    beside = NONE.union(scene.marks(periods[0]), scene.after(scene.tokens[-1]))
    if not meanings.is_event(entity):
        is_dated = any(isinstance(each, Count) and each.term != entity for each in plan.measures) or scene.spoken(
            "verb"
        )
        is_new = "arrives" in beside and not ("comes" in beside and meanings.is_person(entity))
        return bool(beside & {"link", "there", "by", "aux"}) and not is_new and not is_dated
    leaves = "departs" in beside and not meanings.says(decided.compiled.times[0], "departing")
    begins = (
        "link" in beside and "have" not in beside and meanings.beginning(entity) not in (None, *decided.compiled.times)
    )
    if (leaves or begins or "joins" in beside) and len(dates := meanings.dates(entity)) > 1:
        raise Ambiguous(periods[0], map(Sense, dates))
    return False


@check("arrives")
def inflow(decided: Decided) -> bool:
    """Deposits "received in March" are not those held at its end."""
    scene = decided.scene
    is_balance = any(map(scene.meanings.is_balance, decided.plan.measures)) and not scene.korean
    return (
        is_balance
        and any("arrives" in each.meaning and scene.typed(each).endswith(("ed", "in", "add")) for each in scene.fillers)
        and bool(scene.spoken("period"))
    )


@check()
def no_history(decided: Decided) -> bool:
    """ "Salaries last year" are not today's salaries of those who were hired then."""
    scene, plan, times = decided.scene, decided.plan, decided.compiled.times
    if len(times) != 1 or all(each.term != PERIOD for each in fields_in((*plan.conditions, *plan.groups))):
        return False
    entity = scene.bindings.entity_of[times[0]]
    if (
        scene.meanings.is_event(entity)
        or scene.spoken("verb")
        or scene.spoken("word", "new")
        or "arrives" in scene.said
    ):
        return False
    read = [each.field for each in plan.measures if isinstance(each, Aggregate)] if plan.measures else plan.groups
    is_timed = any(
        isinstance(each, InSegment) and scene.bindings.segments[each.segment].time for each in plan.conditions
    )
    return not is_timed and any(scene.home(each) == entity and scene.type_of(each) == "number" for each in read)


@check()
def whose_months(decided: Decided) -> bool:
    """ "Customers with orders by month" may go by the orders' months rather than by those of joining."""
    scene = decided.scene
    if all(each.term != PERIOD for each in decided.plan.groups):
        return False
    own = (each for each in decided.child_tests if scene.home(each.parent) in decided.subjects)
    dated = (each for each in own if scene.meanings.changes(str(scene.bindings.home(each.child))))
    return any(not scene.meanings.is_event(str(scene.home(each.parent))) for each in dated)


@check("period")
def year_of_another(decided: Decided) -> bool:
    """A rate "last year" is not that of the buildings from last year."""
    scene = decided.scene
    if decided.compiled.times or not scene.spoken("period") or scene.spoken("verb"):
        return False
    is_named = any(
        each and each.term in scene.bindings.attributes and scene.meanings.is_year(each.term) for each in decided.choice
    )
    years = [
        each.term
        for each in fields_in(decided.plan.conditions)
        if each.term in scene.bindings.attributes and scene.meanings.is_year(each.term)
    ]
    is_plain = any(len(words) == 1 for each in years for words in scene.meanings.labels(each))
    return (
        bool(years)
        and not is_named
        and not is_plain
        and any(isinstance(each, MetricOf) for each in decided.plan.measures)
    )


@check("never")
def at_some_time(decided: Decided) -> bool:
    """A rate that was "ever" over 90% was so on some day, and need not be in all."""
    meanings = decided.scene.meanings
    return any(
        meanings.has_balance(each.measure) or not meanings.is_additive(each.measure) for each in decided.all(Threshold)
    )
