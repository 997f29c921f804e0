"""Wordings with a second reading. The data says whether it matters: where the two agree, the question is answered."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from datanexus.language.lexicon import keys
from datanexus.language.text import key
from datanexus.ontology.plan import Aggregate, Compare, Count, Has, IsNull, Measure, Not, Period, Plan, Within
from datanexus.reader.audit.scopes import is_against_mean
from datanexus.reader.decided import Decided
from datanexus.reader.doubts import Unmet, Unsaid
from datanexus.reader.parts import Filter, is_set
from datanexus.reader.values import Values
from datanexus.reader.vocabulary import Sense

MAX_COMPARED_ROWS = 1_000
Rivals = Iterator[tuple[Plan, Plan, Unsaid | Unmet]]
"""Two plans that must give the same rows, and the doubt if they do not."""


def contested(decided: Decided, values: Values) -> Unsaid | Unmet | None:
    for rivals in (with_repeats, mean_of_the_picked, not_yet_happened):
        for one, other, doubt in rivals(decided):
            if {*values.rows(one, MAX_COMPARED_ROWS)} != {*values.rows(other, MAX_COMPARED_ROWS)}:
                return doubt
    return None


def with_repeats(decided: Decided) -> Rivals:
    """ "The term with the most students" may count one who is listed twice once or twice.

    Where the rows that list them are dated, a repeat is plainly the same one coming back.
    """
    plan, scene = decided.plan, decided.scene
    match plan.order[0].by if plan.limit and "distinct" not in scene.said else None:
        case Aggregate("count_distinct", field, entity=str() as tie) as distinct if not scene.meanings.changes(tie):
            counts: tuple[Measure, Measure] = distinct, Count(tie, distinct.conditions)
            one, other = (replace(plan, measures=(), order=(replace(plan.order[0], by=each),)) for each in counts)
            for noun in (each for each in scene.spoken("term") if Sense(field.term) in each.meaning):
                yield one, other, Unsaid(noun, "different")


def mean_of_the_picked(decided: Decided) -> Rivals:
    """ "Gold members older than average" are held against all members, or against the gold ones."""
    plan, scene = decided.plan, decided.scene
    for mean in (each for each in plan.conditions if is_against_mean(each)):
        assert isinstance(mean, Compare) and isinstance(mean.value, Plan)
        entity = str(scene.home(mean))
        others = [each for each in plan.conditions if not is_against_mean(each) and not isinstance(each, Has)]
        if own := tuple(each for each in others if scene.reaches(entity, each) and not is_set(each)):
            narrowed = replace(mean, value=replace(mean.value, conditions=own))
            conditions = tuple(narrowed if each is mean else each for each in plan.conditions)
            yield plan, replace(plan, conditions=conditions), Unmet("the mean of which rows")


def not_yet_happened(decided: Decided) -> Rivals:
    """ "Expired" is read as having an expiry date, which holds only of dates that are not set in advance."""
    scene = decided.scene
    for part in decided.parts:
        match part:
            case Filter(IsNull(date) | Not(IsNull(date))) if scene.type_of(date) == "date":
                labels = (each.text for each in scene.ontology.term(date.term).labels if each.kind != "hidden")
                if any(
                    key(each) in scene.text.key and key(each).endswith(tuple(keys("labels", "date"))) for each in labels
                ):
                    continue
                rows, past = (Count(str(scene.home(date))),), Period(None, scene.today + timedelta(1))
                one, other = (Plan(rows, conditions=(each,)) for each in (Not(IsNull(date)), Within(past, date)))
                yield one, other, Unmet("a date that is set, or one that has come")
