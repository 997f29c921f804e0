"""Which date a period applies to, by what unit time is broken down, and what is compared with what."""

from dataclasses import replace
from datetime import timedelta
from itertools import product
from typing import cast

from datanexus.language.calendar import MONTHS, floor, shifted, whole
from datanexus.language.periods import Dated
from datanexus.ontology.plan import PERIOD, Count, Field, Grain, Growth, InSegment, Period
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Base, Filter, Group, Rank, Sort, Thing, Trait, When
from datanexus.reader.planning.outline import Outline, at_most_one
from datanexus.reader.scene import Scene

_GRAINS = ("day", "week", "month", "quarter", "half", "year", "fiscal_quarter", "fiscal_half", "fiscal_year")
_SHORT_DAYS = 45


def time_groups(outline: Outline) -> list[Group]:
    return [each for each in outline.all(Group) if each.field.grain in _GRAINS]


def _open_periods(outline: Outline) -> list[When]:
    return [each for each in outline.all(When) if each.field.term == PERIOD]


def trend(outline: Outline, scene: Scene) -> None:
    """A trend with no unit goes by month, or by day over a few weeks."""
    words = outline.take("trend")
    if not outline.all(Base) and not outline.words("share") and (words or time_groups(outline)):
        words += outline.take("trending")
    if not words or any(each.field.grain for each in outline.all(Group)):
        return
    periods = [dated.period for when in outline.all(When) for dated in when.periods]
    short = periods and all(p.start and p.end and (p.end - p.start).days <= _SHORT_DAYS for p in periods)
    outline.add(Group(Field(PERIOD, grain="day" if short else "month"), start=words[0].start, end=words[0].end))


def named_date(outline: Outline, scene: Scene) -> None:
    """ "By ship date", beside a period or a unit of time, says which date they are of."""
    timed = [*_open_periods(outline), *(each for each in outline.all(Group) if each.field.term == PERIOD)]
    timed += [each for each in outline.all(Trait) if each.field.term == PERIOD]
    dates: list[Trait | Group] = [
        each for each in outline.all(Trait) if each in scene.aside or "by" in scene.marks(each)
    ]
    if any(each.field.grain for each in timed):
        dates += [each for each in outline.all(Group) if not each.per]
        dates += [each for each in outline.all(Trait) if "of" in scene.before(each) or scene.korean]
    dates = [each for each in dates if each.field.term != PERIOD and scene.type_of(each.field) == "date"]
    date = next((each for each in dates if not each.field.grain), None)
    homes = {home for each in outline.figures for home in scene.meanings.homes(each.measure)} or {
        each.entity for each in outline.all(Thing)
    }
    own = [each.field for each in outline.all(When) if {scene.home(each.field)} == homes]
    for each in timed if len(own) == 1 and not date and not _open_periods(outline) else ():
        outline.swap(each, replace(each, field=replace(own[0], grain=each.field.grain)))
    if date and timed:
        outline.drop(date)
        for each in timed:
            outline.swap(each, replace(each, field=replace(date.field, grain=each.field.grain)))


def segment_date(outline: Outline, scene: Scene) -> None:
    """A period beside a segment that has a date of its own is of that date, where only rows are counted or listed."""
    if any(not isinstance(each.measure, Count) for each in outline.figures):
        return
    for when in _open_periods(outline):
        later = next((each for each in outline.parts if each.start >= when.end and isinstance(each, Filter)), None)
        condition = later.condition if later and scene.close(when, later, "filler") else None
        if isinstance(condition, InSegment) and (time := scene.bindings.segments[condition.segment].time):
            if not any(each.field.term == PERIOD for each in outline.all(Group)):
                outline.swap(when, replace(when, field=Field(time, condition.via)))


def comparison(outline: Outline, scene: Scene) -> None:
    """Growth against a base; or, for "2025 vs 2026", a row each."""
    words, base = outline.take("growth"), at_most_one(dict.fromkeys(_bases(outline)))
    outline.drop(*outline.all(Base))
    if not words and base is None:
        return
    if words and (base is None or len(outline.all(When)) > 1):
        base = _base_among_periods(outline, scene, base)
    when, buckets = at_most_one(outline.all(When)), time_groups(outline)
    if when and (when.named or len(when.periods) != 1):
        raise Unreadable("growth over several periods")
    current = when.periods[0] if when else None
    if when and current and base and base.side_by_side and base.period and not words and _alike(current, base.period):
        outline.swap(when, replace(when, periods=(current, base.period), joint="versus"))
        return
    if outline.words("share"):
        outline.take("share")
    outline.growth_word = words[0] if words else None
    outline.growth = _growth(outline, scene, base or Base(), when, buckets)


def _bases(outline: Outline) -> list[Base]:
    return [replace(each, start=0, end=0) for each in outline.all(Base)]


def _alike(one: Dated, other: Dated) -> bool:
    return one.grain is not None and one.grain == other.grain


def _base_among_periods(outline: Outline, scene: Scene, base: Base | None) -> Base | None:
    """ "Growth from 2024 to 2025", "between March and April", "in 2026 over 2025"."""
    whens = outline.all(When)
    periods = [dated for when in whens for dated in when.periods]
    if len(periods) == 1 and periods[0].ends and not time_groups(outline):
        periods = list(periods[0].ends)
    if len(whens) == 2 and whens[1].earlier and base is None:
        outline.drop(whens[1])
        return Base(whens[1].periods[0], whens[1].earlier)
    if len(periods) == 1 and whens[0].earlier and scene.before(whens[0]) & {"from", "place"} == {"from"}:
        outline.drop(whens[0])
        return Base(periods[0], whens[0].earlier)
    if len(periods) != 2 or base or not _alike(*periods):
        return base
    first, last = sorted(periods, key=lambda each: each.period.start or scene.today)
    outline.drop(*whens)
    outline.add(replace(whens[0], periods=(last,), joint=None))
    return Base(first)


def _growth(outline: Outline, scene: Scene, base: Base, when: When | None, buckets: list[Group]) -> Growth:
    current = when.periods[0] if when else None
    own = buckets[0].field.grain if buckets else current.grain if current else None
    grain = base.earlier if base.earlier != "period" else None
    if base.period and not grain and base.period.grain != own and base.period == _last(base.period.grain, scene):
        grain = base.period.grain
    if when and current and base.period and not grain and not buckets:
        return _against_period(outline, scene, when, base.period, swaps=base.side_by_side)
    if base.period and not grain:
        if base.period != _last(base.period.grain, scene):
            raise Unreadable("a base with nothing to compare")
        grain = base.period.grain
    if not (grain or own) and current and current.period.start and current.period.end:
        length = current.period.end - current.period.start
        return _against_period(outline, scene, cast("When", when), _before(current.period, length), swaps=False)
    if not (grain := grain or own):
        raise Unreadable("growth with no period")
    span = current.period if current else None
    if (
        when
        and span
        and span.start
        and span.end
        and not buckets
        and grain in MONTHS
        and span.start.day == 1
        and shifted(span.start, grain, 2) <= span.end
    ):
        outline.add(Group(replace(when.field, grain=cast("Grain", grain)), start=when.start, end=when.end))
    if when is None and not buckets:
        running = whole(floor(scene.today, grain, scene.ontology.settings.fiscal_year_start), grain)
        outline.add(When((Dated(running, cast("Grain", grain)),), start=len(scene.text.key), end=len(scene.text.key)))
    return Growth(Count(""), cast("Grain", grain), elapsed_until=scene.today + timedelta(1))


def _before(period: Period, length: timedelta) -> Dated:
    start, end = period.start, period.end
    assert start and end
    months = (end.year - start.year) * 12 + end.month - start.month
    return Dated(Period(shifted(start, "month", -months) if start.day == end.day == 1 else start - length, start))


def _last(grain: Grain | None, scene: Scene) -> Dated | None:
    if grain is None:
        return None
    start = floor(scene.today, grain, scene.ontology.settings.fiscal_year_start)
    return Dated(whole(shifted(start, grain, -1), grain), grain)


def _against_period(outline: Outline, scene: Scene, when: When, base: Dated, *, swaps: bool) -> Growth:
    current = when.periods[0]
    start, base_start = current.period.start, base.period.start
    if (
        not start
        or not base_start
        or current.period == base.period
        or (base.grain and current.grain not in (None, base.grain))
    ):
        raise Unreadable("periods that cannot be compared")
    if swaps and base_start > start:
        current, base = base, current
        outline.swap(when, replace(when, periods=(current,)))
    return Growth(Count(""), base=base.period, elapsed_until=scene.today + timedelta(1))


def periods_apart(outline: Outline, scene: Scene) -> None:
    """ "March and April" are a row each, unless the question adds them up or only lists rows."""
    whens = outline.all(When)
    if len(whens) == 2 and all(len(each.periods) == 1 for each in whens) and "apart" in scene.said:
        outline.drop(whens[1])
        outline.swap(whens[0], replace(whens[0], periods=whens[0].periods + whens[1].periods, joint="versus"))
    for when in outline.all(When):
        grains = {each.grain for each in when.periods}
        listed = when.joint == "versus" or (
            when.joint == "and" and "combined" not in scene.said and "total" not in scene.said
        )
        has_rows = outline.all(Rank) or (outline.all(Thing) and not outline.figures)
        if not listed or has_rows or time_groups(outline):
            continue
        if len(grains) > 1 or None in grains:
            raise Unreadable("periods of different lengths")
        outline.add(Group(replace(when.field, grain=grains.pop()), start=when.start, end=when.end))


def closing_balance(outline: Outline, scene: Scene) -> None:
    """ "As of March" is a balance's last date up to then. Of anything else it may mean that month or all before."""
    for when in outline.all(When):
        if not any(each.closing for each in when.periods):
            continue
        ranks = [each.by for each in (*outline.all(Rank), *outline.all(Sort))]
        figures = [*outline.figures, *(each for each in ranks if hasattr(each, "measure"))]
        if not figures or not all(scene.meanings.is_balance(each.measure) for each in figures):
            raise Unreadable("the end of a period, for what is no balance")


def date_of_its_noun(outline: Outline, scene: Scene) -> None:
    """In "returns of orders placed in March" and 3월 주문의 반품액, March is the orders'."""
    events = [each for each in outline.all(Thing) if not each.verbal and scene.meanings.is_event(each.entity)]
    homes = [home for each in outline.figures for home in scene.meanings.homes(each.measure)]
    for when, thing in product(_open_periods(outline), events if homes else ()):
        left, right = (when, thing) if scene.korean else (thing, when)
        said = (
            "owning" in scene.after(thing) and scene.close(when, thing, "does")
            if scene.korean
            else "link" in scene.after(thing)
        )
        touching = left.end <= right.start and not any(left.end <= each.start < right.start for each in outline.parts)
        if (
            said
            and touching
            and all(each != thing.entity and scene.leads(each, thing.entity) for each in homes)
            and any(scene.bindings.entities[each].time for each in homes)
        ):
            outline.swap(when, replace(when, field=Field(str(scene.bindings.entities[thing.entity].time), thing.route)))
