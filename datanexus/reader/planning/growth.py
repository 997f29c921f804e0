"""What is compared with what over time."""

from dataclasses import replace
from datetime import date, timedelta
from itertools import product
from typing import cast

from datanexus.language.calendar import MONTHS, floor, shifted, whole
from datanexus.language.periods import Dated
from datanexus.ontology.plan import Count, Grain, Growth, Period
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Base, Figure, Filter, Group, Rank, Thing, Trait, When, Word
from datanexus.reader.planning.outline import Outline, at_most_one
from datanexus.reader.planning.times import time_groups
from datanexus.reader.scene import Scene

_ANY_MEASURE = Count("")


def comparison(outline: Outline) -> None:
    """Growth against a base; or, for "2025 vs 2026", a row each."""
    words = outline.take("growth")
    base = at_most_one(dict.fromkeys(replace(each, start=0, end=0) for each in outline.all(Base)))
    if not words and base is None:
        return
    _refuse_action(outline, words)
    outline.drop(*outline.all(Base))
    if words and base is None:
        base = _base_among_periods(outline)
    when = at_most_one(outline.all(When))
    if when and (when.named or len(when.periods) != 1):
        raise Unreadable("growth over several periods")
    if when and base and base.side_by_side and base.period and not words and _alike(when.periods[0], base.period):
        outline.swap(when, replace(when, periods=(*when.periods, base.period), joint="versus"))
        return
    for word, rank in product(words, outline.all(Rank)):
        if "trending" in word.tags or (word.tags["growth"] == "fall" and not rank.descending):
            raise Unreadable("the size of a change, whichever way it went")
    outline.drop(*(each for each in outline.words("share") if _is_in_percent(each, outline)))
    outline.growth_word = next(iter(words), None)
    outline.growth = replace(_growth(outline, base or Base(), when), elapsed_until=outline.scene.today + timedelta(1))


def _is_in_percent(word: Word, outline: Outline) -> bool:
    """ "Up by what percent" asks for the growth's rate; 카드 비중 and "the percentage of women" for a share."""
    has_part = outline.has(Filter) and ("ratio" in word.tags or "of" in outline.scene.after(word))
    return "slice" not in word.tags and not has_part


def _refuse_action(outline: Outline, words: list[Word]) -> None:
    """ "Changed plans" and "ran up debts" have an object, and "how many stores grew" counts those that did."""
    scene = outline.scene
    for word in () if scene.korean else words:
        later = next((each for each in outline.parts if each.start >= word.end), None)
        has_object = isinstance(later, Thing | Filter | Trait) and scene.close(word, later, "their")
        has_object = has_object or (
            isinstance(later, Rank) and isinstance(later.by, Figure) and isinstance(later.by.measure, Count)
        )
        counted = [each for each in outline.figures if scene.typed(each).lower().startswith("how many")]
        is_particle = scene.typed(word).lower() in ("up", "down") and "link" in scene.before(word)
        is_ours = "we" in scene.before(word) and any(each.end <= word.start for each in outline.named_things)
        if has_object or is_particle or is_ours or any(each.end == word.start for each in counted):
            raise Unreadable("something that was done, not a change over time")


def _alike(one: Dated, other: Dated) -> bool:
    return one.grain is not None and one.grain == other.grain and one.period != other.period


def _base_among_periods(outline: Outline) -> Base | None:
    """ "Growth from 2024 to 2025", "between March and April", "in 2026 over the previous year"."""
    whens = outline.all(When)
    periods = [dated for when in whens for dated in when.periods]
    if len(periods) == 1 and periods[0].ends and not time_groups(outline):
        periods = list(periods[0].ends)
    is_from = len(periods) == 1 and outline.scene.before(whens[0]) & {"from", "place"} == {"from"}
    if whens and whens[-1].earlier and (len(whens) == 2 or is_from):
        outline.drop(whens[-1])
        return Base(whens[-1].periods[0], whens[-1].earlier)
    if len(periods) != 2 or not _alike(*periods):
        return None
    first, last = sorted(periods, key=lambda each: each.period.start or date.min)
    outline.drop(*whens)
    outline.add(replace(whens[0], periods=(last,), joint=None))
    return Base(first)


def _growth(outline: Outline, base: Base, when: When | None) -> Growth:
    buckets = time_groups(outline)
    own = buckets[0].field.grain if buckets else when.periods[0].grain if when else None
    grain = base.earlier if base.earlier != "period" else None
    if base.period and not grain:
        # "This month against last year" is against the same month of it.
        is_last = base.period == _last(base.period.grain, outline.scene)
        if when and not buckets and not (is_last and base.period.grain != own):
            return _against(outline, when, base.period, swaps=base.side_by_side)
        if not is_last:
            raise Unreadable("a base with nothing to compare")
        grain = base.period.grain
    if grain := grain or own:
        return _by_grain(outline, cast("Grain", grain), when)
    if when is None:
        raise Unreadable("growth with no period")
    return _against(outline, when, _just_before(when.periods[0].period), swaps=False)


def _by_grain(outline: Outline, grain: Grain, when: When | None) -> Growth:
    """With no period, the one now running is meant. A year "quarter over quarter" is a row for each quarter."""
    scene = outline.scene
    if when is None and not time_groups(outline):
        running = whole(floor(scene.today, grain, scene.ontology.settings.fiscal_year_start), grain)
        outline.add(When((Dated(running, grain),), start=len(scene.text.key), end=len(scene.text.key)))
    elif when and not time_groups(outline) and grain in MONTHS:
        start, end = when.periods[0].period.start, when.periods[0].period.end
        if start and end and start.day == 1 and shifted(start, grain, 2) <= end:
            outline.add(Group(replace(when.field, grain=grain)).at(when))
    return Growth(_ANY_MEASURE, grain)


def _just_before(period: Period) -> Dated:
    start, end = period.start, period.end
    if not start or not end or period.to_date:
        raise Unreadable("growth over a period with no start or end")
    months = (end.year - start.year) * 12 + end.month - start.month
    return Dated(
        Period(shifted(start, "month", -months) if start.day == end.day == 1 else start - (end - start), start)
    )


def _last(grain: Grain | None, scene: Scene) -> Dated | None:
    if grain is None:
        return None
    start = floor(scene.today, grain, scene.ontology.settings.fiscal_year_start)
    return Dated(whole(shifted(start, grain, -1), grain), grain)


def _against(outline: Outline, when: When, base: Dated, *, swaps: bool) -> Growth:
    """In "2025 vs 2026" the earlier is the base, whichever comes first."""
    (current,) = when.periods
    start, base_start = current.period.start, base.period.start
    unlike = base.grain and current.grain not in (None, base.grain)
    if not start or not base_start or current.period == base.period or unlike:
        raise Unreadable("periods that cannot be compared")
    if swaps and base_start > start:
        outline.swap(when, replace(when, periods=(base,)))
        base = current
    return Growth(_ANY_MEASURE, base=base.period)
