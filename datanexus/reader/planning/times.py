"""Which date a period applies to, and by what unit time is broken down."""

from dataclasses import replace
from itertools import product

from datanexus.compiler.dates import MONTHS
from datanexus.language.lexicon import keys
from datanexus.language.periods import Dated
from datanexus.ontology.plan import PERIOD, Aggregate, Count, DatePart, Field, InSegment, OneOf, Period
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Base, Filter, Group, Rank, Thing, Trait, When
from datanexus.reader.planning.outline import Outline

_GRAINS = ("day", "week", "month", "quarter", "half", "year", "fiscal_quarter", "fiscal_half", "fiscal_year")
_SHORT_DAYS = 45
_PARTS_OF_YEAR: dict[str, DatePart] = {"month": "month_of_year", "quarter": "quarter_of_year"}


def time_groups(outline: Outline) -> list[Group]:
    return [each for each in outline.all(Group) if each.field.grain in _GRAINS]


def _open_periods(outline: Outline) -> list[When]:
    return [each for each in outline.all(When) if each.field.term == PERIOD]


def _measured_entities(outline: Outline) -> list[str]:
    return [home for each in outline.figures for home in outline.scene.meanings.homes(each.measure)]


def trend(outline: Outline) -> None:
    """A trend with no unit goes by month, or by day over a few weeks."""
    words = outline.take("trend")
    if not outline.has(Base) and not outline.words("share") and (words or time_groups(outline)):
        words += outline.take("trending")
    if not words or any(each.field.grain for each in outline.all(Group)):
        return
    periods = [dated.period for when in outline.all(When) for dated in when.periods]
    short = periods and all(p.start and p.end and (p.end - p.start).days <= _SHORT_DAYS for p in periods)
    outline.add(Group(Field(PERIOD, grain="day" if short else "month")).at(words[0]))


def named_date(outline: Outline) -> None:
    """ "By order date", beside a period or a unit of time, says which date they are of."""
    timed = [each for each in outline.parts if isinstance(each, When | Group | Trait) and each.field.term == PERIOD]
    stated = _stated_date(outline, has_unit=any(each.field.grain for each in timed)) if timed else None
    date = stated.field if stated else _date_of_the_period(outline)
    if stated:
        outline.drop(stated)
    for each in timed:
        if date:
            outline.swap(each, replace(each, field=replace(date, grain=each.field.grain)))


def _stated_date(outline: Outline, *, has_unit: bool) -> Trait | Group | None:
    scene, traits = outline.scene, outline.all(Trait)
    dates: list[Trait | Group] = [each for each in traits if each in scene.aside or "by" in scene.marks(each)]
    if has_unit:
        dates += [each for each in outline.all(Group) if not each.per]
        dates += [each for each in traits if "of" in scene.before(each) or scene.korean]
    plain = (each for each in dates if each.field.term != PERIOD and not each.field.grain)
    return next((each for each in plain if scene.type_of(each.field) == "date"), None)


def _date_of_the_period(outline: Outline) -> Field | None:
    """In "customers who left in 2025 by month", and "by leaving month in 2025", both are of leaving."""
    homes = {*_measured_entities(outline)} or {each.entity for each in outline.all(Thing)}
    own = [each.field for each in outline.all(When) if {outline.scene.home(each.field)} == homes]
    if len(own) == 1 and not _open_periods(outline):
        return own[0]
    units = [each.field for each in time_groups(outline) if {outline.scene.home(each.field)} == homes]
    spans = [dated.grain for when in _open_periods(outline) for dated in when.periods]
    counts = all(isinstance(each.measure, Count) for each in outline.figures) and not outline.has(Filter)
    if len(units) == 1 and spans and counts and units[0].grain not in spans:
        return replace(units[0], grain=None)
    if len(units) == 1 and spans and units[0].grain != "year":
        raise Unreadable("a period of the date that is grouped by, or of the usual one")
    return None


def date_of_its_noun(outline: Outline) -> None:
    """In "returns of orders placed in March", "returns on March orders" and 3월 주문의 반품액, March is the orders'."""
    scene, entities = outline.scene, outline.scene.bindings.entities
    things = outline.named_things
    homes = _measured_entities(outline) or [each.entity for each in (things[-1:] if scene.korean else things[:1])]
    if not any(entities[each].time for each in homes):
        return
    parents = [
        each
        for each in outline.all(Thing)
        if all(home != each.entity and scene.leads(home, each.entity) for home in homes)
    ]
    for when, thing in product(_open_periods(outline), (each for each in parents if entities[each.entity].time)):
        modifies = scene.follows(when, thing) and scene.close(when, thing, "does")
        if thing.verbal:
            said, modifies = scene.follows(*((when, thing) if scene.korean else (thing, when))), False
        elif scene.korean:
            said = modifies and "owning" in scene.after(thing)
        else:
            said = ("link" in scene.after(thing) and scene.follows(thing, when)) or (
                modifies and bool(scene.before(when) & {"of", "place", "from"})
            )
        if said and scene.meanings.is_event(thing.entity):
            outline.swap(when, replace(when, field=Field(str(entities[thing.entity].time), thing.route)))
        elif (
            modifies
            and (scene.meanings.is_event(thing.entity) or (said and not scene.korean))
            and not outline.is_described(thing)
        ):
            raise Unreadable("a period of the noun after it, or of the measure")


def date_of_the_subject(outline: Outline) -> None:
    """ "December bills" keep their period from the payments that they have."""
    scene, things = outline.scene, outline.all(Thing)
    for when, thing in product(_open_periods(outline), outline.named_things):
        has_child = any(each.entity != thing.entity and scene.leads(each.entity, thing.entity) for each in things)
        if has_child and scene.meanings.is_event(thing.entity) and scene.compound(when, thing):
            outline.swap(when, replace(when, field=Field(str(scene.bindings.entities[thing.entity].time), thing.route)))


def segment_date(outline: Outline) -> None:
    """A segment with a date of its own gives it to the period, where its rows are counted, listed or averaged."""
    scene, measures = outline.scene, [each.measure for each in (*outline.figures, *outline.ordering_figures)]
    states = [each for each in outline.all(Filter) if isinstance(each.condition, InSegment)]
    if any(not isinstance(each, Count | Aggregate) for each in measures):
        _refuse_owning_segment(outline, states)
        return
    homes = {home for each in measures if isinstance(each, Aggregate) for home in scene.meanings.homes(each)}
    by_time = [each for each in outline.all(Group) if each.field.term == PERIOD]
    for state in states:
        assert isinstance(state.condition, InSegment)
        segment, via = scene.bindings.segments[state.condition.segment], state.condition.via
        if homes == {segment.entity} and not outline.words("share", "not"):
            dated: list[When | Group] = [*_open_periods(outline), *by_time]
        else:
            beside = (
                each
                for each in _open_periods(outline)
                if scene.follows(each, state) and scene.close(each, state, "filler")
            )
            dated = [] if homes or by_time else [*beside]
        for each in dated if segment.time else ():
            outline.swap(each, replace(each, field=Field(str(segment.time), via, each.field.grain)))


def _refuse_owning_segment(outline: Outline, states: list[Filter]) -> None:
    """작년 해지자의 수납액 is of those who left last year, or what was collected last year."""
    scene = outline.scene
    for when, state in product(_open_periods(outline), states):
        is_timed = isinstance(state.condition, InSegment) and scene.bindings.segments[state.condition.segment].time
        is_owner = "owning" in scene.after(state) or (
            not scene.korean and when is not outline.parts[0] and scene.before(when) & {"of", "from"}
        )
        if is_timed and is_owner and scene.compound(when, state):
            raise Unreadable("a period of the segment, or of the measure")


def periods_apart(outline: Outline) -> None:
    """ "March and April" are a row each, unless the question adds them up or only lists rows."""
    said, whens = outline.scene.said, outline.all(When)
    if len(whens) == 2 and all(len(each.periods) == 1 for each in whens) and "apart" in said:
        outline.drop(whens[1])
        outline.swap(whens[0], replace(whens[0], periods=whens[0].periods + whens[1].periods, joint="versus"))
    if outline.has(Rank) or (outline.has(Thing) and not outline.figures) or time_groups(outline):
        return
    is_balance = any(outline.scene.meanings.has_balance(each.measure) for each in outline.figures)
    for when in outline.all(When):
        if when.joint == "versus" or (when.joint == "and" and (is_balance or not said & {"combined", "total"})):
            grains = {each.grain for each in when.periods}
            if len(grains) > 1 or None in grains:
                raise Unreadable("periods of different lengths")
            outline.add(Group(replace(when.field, grain=grains.pop())).at(when))


def closing_balance(outline: Outline) -> None:
    """ "As of March" is a balance's last date in it. Of anything else it may mean that month or all before."""
    if any(each.closing for when in outline.all(When) for each in when.periods):
        figures = [*outline.figures, *outline.ordering_figures]
        if not figures or not all(outline.scene.meanings.is_balance(each.measure) for each in figures):
            raise Unreadable("the end of a period, for what is no balance")


def in_each_year(outline: Outline) -> None:
    """ "December by year" is every December. Any other period within one unit leaves nothing to break down."""
    units = {each.field.grain for each in time_groups(outline)}
    for when in outline.all(When) if len(units) == 1 else ():
        (unit,), grains = units, {each.grain for each in when.periods}
        grain = str(grains.pop()) if len(grains) == 1 else ""
        if not 0 < MONTHS.get(grain, 0) < MONTHS.get(str(unit), 0):
            continue
        if unit == "year" and grain in _PARTS_OF_YEAR and not any(each.has_year for each in when.periods):
            numbers = tuple(
                (each.period.start.month - 1) // MONTHS[grain] + 1 for each in when.periods if each.period.start
            )
            outline.swap(when, Filter(OneOf(replace(when.field, grain=_PARTS_OF_YEAR[grain]), numbers)))
        elif len(when.periods) == 1:
            raise Unreadable("a period within one of the units that it is broken down by")


def within_its_year(outline: Outline) -> None:
    """올해 3월까지 매출 begins with this year."""
    scene, years = outline.scene, keys("calendar", "own_year")
    for when in (each for each in _open_periods(outline) if len(each.periods) == 1):
        start, end = when.periods[0].period.start, when.periods[0].period.end
        is_relative = any(each in scene.text.key[when.start : when.end] for each in years)
        if not start and end and is_relative and (end.month, end.day) != (1, 1) and _is_flow(outline):
            outline.swap(when, replace(when, periods=(Dated(Period(end.replace(month=1, day=1), end)),)))


def _is_flow(outline: Outline) -> bool:
    meanings, figures = outline.scene.meanings, [*outline.figures, *outline.ordering_figures]
    return bool(figures) and all(
        not meanings.has_balance(each.measure) and all(map(meanings.changes, meanings.homes(each.measure)))
        for each in figures
    )


def running_until(outline: Outline) -> None:
    """3월 누적 매출 is of March, or of the year up to March."""
    grains = {dated.grain for when in outline.all(When) for dated in when.periods} - {None}
    counts = any(
        isinstance(each.measure, Count) and not outline.scene.meanings.is_event(each.measure.term)
        for each in outline.figures
    )
    if (
        outline.words("running")
        and not time_groups(outline)
        and (grains - {"year", "fiscal_year"} or (grains and counts))
    ):
        raise Unreadable("a total within a period, or up to its end")
