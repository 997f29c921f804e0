"""Rules on dates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from sqlglot import exp

from datanexus.nl2sql.case import Case, finding
from datanexus.nl2sql.days import Days, days_in
from datanexus.nl2sql.filters import Filter
from datanexus.nl2sql.probes import stored
from datanexus.nl2sql.schema import Origin
from datanexus.ontology.plan import Period
from datanexus.stores.model.repair import Finding

DAY = timedelta(days=1)
_BUCKETS = [relativedelta(weeks=1), *(relativedelta(months=months) for months in (1, 3, 6, 12))]


@dataclass
class _Bounds:
    starts: set[date] = field(default_factory=set)
    ends: set[date] = field(default_factory=set)
    """Each is the first day after."""
    written: set[date] = field(default_factory=set)
    by_parts: bool = False
    """A month or quarter is picked by its number."""


def cut_off_day(case: Case) -> Iterator[Finding]:
    """Against a timestamp, a bare date is that day's midnight, so `<=` loses the rest of the day."""
    for each in case.filters:
        origin, days = case.query.origin(each.subject), days_in(each.text)
        if origin and days and days.is_day and not days.rest and each.operator in ("<=", "="):
            times = {held.rest for cell in case.probes.sample(origin) if (held := days_in(str(cell)))}
            # SQLite compares text, in which even midnight comes after the bare date.
            if any(time if case.schema.dialect == "sqlite" else time[:9].strip("T 0:") for time in times):
                yield finding("cut_off_day", column=origin, day=each.text, next=days.spell(days.end))


def wrong_period(case: Case) -> Iterator[Finding]:
    """The query must bound its dates just where the question's period starts and ends."""
    asked = case.hints.periods or _inherited(case)
    bounds = _bounds(case) if asked else _Bounds()
    periods = [period for _, period in asked]
    latest = max((period.end or date.max for period in periods), default=date.max)
    overshoots = not case.earlier and not case.hints.unknown_words and any(day > latest for day in bounds.written)
    overshoots = overshoots and not _nothing_follows(case, latest)
    for typed, period in asked if case.hints.periods or bounds.written else ():
        others = [each for each in periods if each != period]
        excused = _taken_as_numbers(case, typed, period) or _is_an_anchor(case, period, others)
        if overshoots or not (_keeps_to(case, period, others, bounds) or excused):
            wanted = [f">= '{period.start}'"] * bool(period.start) + [f"< '{period.end}'"] * bool(period.end)
            yield finding("wrong_period", typed=typed, bounds=wanted)


def is_dated(case: Case, each: Filter) -> bool:
    return any(case.schema.type(origin) == "date" for origin in case.query.origins(each.subject))


def _inherited(case: Case) -> list[tuple[str, Period]]:
    """A follow-up that gives no period may drop the earlier one, but not change it."""
    shifts = case.hints.unknown_words or case.hints.says("base", "growth", "order")
    return [] if shifts else next((each.periods for each in reversed(case.earlier) if each.periods), [])


def _keeps_to(case: Case, period: Period, others: list[Period], bounds: _Bounds) -> bool:
    start, end, today = period.start, period.end, case.question.today
    if bounds.by_parts:
        return any(day.year == (start or end or today).year for day in bounds.starts | bounds.ends)
    starts = bounds.starts | {each.end for each in others if each.end}
    ends = bounds.ends | {each.start for each in others if each.start}
    if case.hints.negated and (start is None or start in ends) and (end is None or end in starts):
        return True
    running = bool(end and end >= today and (not bounds.ends or {today, today + DAY} & bounds.ends))
    running = running or bool(end and any(day > end for day in bounds.ends) and _nothing_follows(case, end))
    metrics = case.ontology.bindings.metrics
    taken = {metrics[term].over_time for term in case.terms if term in metrics}
    starts_right = start is None or start in starts or ("last" in taken and not running)
    return starts_right and (end is None or end in ends or running or "first" in taken)


def _nothing_follows(case: Case, end: date) -> bool:
    """A period that runs to today may be given any later end, if no row is dated later."""
    dated = {each for f in case.filters for each in case.query.origins(f.subject) if case.schema.type(each) == "date"}

    def follows(origin: Origin) -> bool | None:
        binding = case.schema.binding(origin)
        return case.probes.meets(origin, stored(origin) >= end.strftime((binding and binding.format) or "%Y-%m-%d"))

    return end > case.question.today and bool(dated) and all(follows(each) is False for each in dated)


def _is_an_anchor(case: Case, period: Period, others: list[Period]) -> bool:
    """A day may only say from where another period, or a length of time, is counted: "6 months from today"."""
    if not (period.start and period.end == period.start + DAY and case.hints.unknown_words):
        return False
    bounding = any(period.start in (each.start, each.end) or period.end == each.end for each in others)
    counted = case.query.tree.find(exp.Sub, exp.DateDiff) and not any(is_dated(case, each) for each in case.filters)
    return bounding or (period.start == case.question.today and bool(counted))


def _taken_as_numbers(case: Case, typed: str, period: Period) -> bool:
    """What looks like a year may be a weight, or part of a name. "Before 2009" bounds even a number."""
    bounds = () if case.hints.negated or (period.start and period.end) else ("<", "<=", ">", ">=")
    plain = (each for each in case.filters if not is_dated(case, each) and each.operator not in bounds)
    numbers = set(re.findall(r"\d+", typed))
    written = " ".join(part.name for each in plain for part in each.constant.walk())
    return bool(numbers) and numbers <= set(re.findall(r"\d+", written))


def _bounds(case: Case) -> _Bounds:
    bounds = _Bounds()
    for each in case.filters:
        dated = is_dated(case, each)
        if days := days_in(each.text) or (_evaluated(case, each) if dated and each.text is None else None):
            _bound(bounds, each, days, bucketed=days.is_day and not case.query.origin(each.subject))
        elif dated and each.text and not case.query.origin(each.subject) and each.operator == "=":
            bounds.by_parts |= _picks_months(case, each)
    return bounds


def _bound(bounds: _Bounds, each: Filter, days: Days, *, bucketed: bool) -> None:
    """A computed date may be the first day of a week, month or year that it stands for."""
    after = {days.end, *(days.start + bucket for bucket in _BUCKETS if bucketed)}
    bounds.written.add(days.start)
    if each.operator not in ("<", "<="):
        bounds.starts |= after if each.operator == ">" else {days.start}
    if each.operator not in (">", ">="):
        bounds.ends |= {days.start} if each.operator == "<" and "23:59" not in days.rest else after


def _picks_months(case: Case, each: Filter) -> bool:
    words = {part.name.upper() or part.key.upper() for part in case.query.traced(each.subject) if part.name != "%M"}
    return not words.isdisjoint({"%M", "MONTH", "QUARTER"}) or bool(
        each.subject.find(exp.Month, exp.Quarter, exp.Substring)
    )


def _evaluated(case: Case, each: Filter) -> Days | None:
    rows = case.probes.rows(exp.select(each.constant.copy()), 1)
    return days_in(str(rows[0][0])) if rows else None
