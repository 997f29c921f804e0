"""Periods as people write them: a small grammar over the calendar words of both languages."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any, NamedTuple

from datanexus.language.calendar import Moment, floor, shifted, whole
from datanexus.language.chart import Chart, Edge
from datanexus.language.lexicon import phrases
from datanexus.language.numbers import Quantity, number_chart
from datanexus.language.text import Text, longest
from datanexus.ontology.plan import Grain, Period

YEARS = range(1800, 2200)
MAX_STEPS = {"day": 40_000, "week": 5000, "month": 1200, "quarter": 400, "half": 200, "year": 100}
_NUMERIC_DATE = re.compile(r"(?<![\d./-])(\d{4})([-./]) ?(\d\d?)(?:\2 ?(\d\d?))?(?![\d/])")
_RUN_TOGETHER = re.compile(r"(?<![\w,.#-])(19[89]\d|20[0-4]\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])?(?![\d,A-Za-z원번])")
_SLASHED = re.compile(r"(?<![\d/])(\d\d?)/(\d\d?)(?:/(19\d\d|20\d\d))?(?![\d/]| ?분기)")
_SHORT_YEAR = re.compile(r"(?<=[A-Za-z\d ]['’])\d\d(?![\d'’])")
_SIZES = {"half": 2, "quarter": 4, "month": 12, "day": 31}


class Dated(NamedTuple):
    period: Period
    grain: Grain | None = None
    """Set if the period is exactly one of that grain."""
    closing: bool = False
    """Only its end is meant: "as of March"."""
    has_year: bool = True
    ends: "tuple[Dated, Dated] | None" = None
    """The first and last of a range, which a growth "from 2024 to 2025" compares."""


@dataclass(frozen=True, slots=True)
class PeriodSpan:
    start: int
    end: int
    period: Period
    grain: Grain | None


def find_periods(text: str, today: date, fiscal_year_start: int = 1) -> list[PeriodSpan]:
    spelt = Text(text)
    found = longest(periods_in(number_chart(spelt), Calendar(today, fiscal_year_start)))
    return [PeriodSpan(spelt.starts[start], spelt.ends[end], each.period, each.grain) for start, end, each in found]


def periods_in(chart: Chart, calendar: "Calendar") -> list[Edge]:
    """Every period in a chart of numbers, overlaps included."""
    text = chart.text
    for start, end, senses in phrases("calendar").find(text):
        for tag, value in senses.items():
            chart.add(tag, start, end, value)
    for start, end, match in chart.matches(_NUMERIC_DATE):
        year, month, day = int(match[1]), int(match[3]), int(match[4]) if match[4] else None
        if year in YEARS and 1 <= month <= 12 and day != 0:
            chart.add("moment", start, end, Moment(year, month=month, day=day))
    for start, end, match in chart.matches(_RUN_TOGETHER):
        chart.add("moment", start, end, Moment(int(match[1]), month=int(match[2]), day=int(match[3] or 0) or None))
    for start, end, match in chart.matches(_SLASHED):
        month, day = int(match[1]), int(match[2])
        # 3/5 is the fifth of March in Korea and the United States, and the third of May elsewhere.
        if 1 <= month <= 12 and day and (day > 12 or day == month or not text.raw.isascii()):
            chart.add("moment", start, end, Moment(int(match[3] or 0) or None, month=month, day=day))
    for start, end, match in chart.matches(_SHORT_YEAR):
        chart.remove("quantity", start, end)
        chart.add("moment", start, end, calendar.two_digit_year(int(match[0])))
    if "-" in text.raw or "–" in text.raw:
        for at in text.starts:
            if text.gap(at).strip() in ("-", "–"):
                chart.add("through", at, at)
    for kinds, into, build in _GRAMMAR:
        if chart[kinds[0]]:
            chart.combine(kinds, into, build.__get__(calendar))
    return chart["period"]


@dataclass(frozen=True)
class Calendar:
    """Each method builds a part of the grammar from the values of the parts before it, or None."""

    today: date
    fiscal_year_start: int = 1

    def whole_number(self, quantity: Quantity) -> int | None:
        return quantity.value if quantity.unit is None and isinstance(quantity.value, int) else None

    def position(self, quantity: Quantity) -> int | None:
        return int(quantity.value) if quantity.unit == "ordinal" else None

    def year(self, number: int) -> Moment | None:
        return Moment(number) if number in YEARS else None

    def two_digit_year(self, number: int) -> Moment:
        return Moment(self.today.year - (self.today.year - number) % 100)

    def part(self, number: int, grain: str) -> Moment | None:
        if grain == "fiscal_year":
            year = self.part(number, "year")
            return year and replace(year, fiscal=True)
        if grain == "year":
            return self.two_digit_year(number) if 10 <= number < 100 else self.year(number)
        parts: dict[str, Any] = {grain: number}
        return Moment(**parts) if 1 <= number <= _SIZES.get(grain, 0) else None

    def numbered(self, position: int, grain: str) -> Moment | None:
        """ "The first quarter" is of a year; "their first month" need not be."""
        return self.part(position, grain) if grain not in ("month", "day") else None

    def part_after(self, grain: str, number: int) -> Moment | None:
        return self.part(number, grain)

    def named(self, name: str) -> Moment | None:
        grain, number = name.split()
        return self.part(int(number), grain)

    def day_after(self, name: str, day: int) -> Moment | None:
        month, rest = self.named(name), self.part(day, "day")
        return month and rest and month.merged(rest)

    def day_before(self, day: int, *rest: str) -> Moment | None:
        return self.day_after(rest[-1], day)

    def full_date(self, day: int, name: str, year: int) -> Moment | None:
        moment = self.day_after(name, day)
        return moment and replace(moment, year=year) if year in YEARS else None

    def fiscal(self, _: str, moment: Moment) -> Moment:
        return replace(moment, fiscal=True)

    def merged(self, first: Moment, *rest: Any) -> Moment | None:
        return first.merged(rest[-1])

    def relative(self, steps: str | int, grain: Grain) -> Dated | None:
        if abs(int(steps)) > MAX_STEPS[grain.removeprefix("fiscal_")]:
            return None
        return Dated(whole(shifted(floor(self.today, grain, self.fiscal_year_start), grain, int(steps)), grain), grain)

    def deictic(self, name: Any) -> Dated | None:
        grain, steps = name.split()
        return self.relative(steps, grain)

    def ago(self, count: int, grain: Grain, _: str) -> Dated | None:
        return self.relative(-count, grain)

    def as_moment(self, dated: Dated) -> Moment | None:
        """ "Last year" as a year, so that "작년 3월" can add a month to it."""
        start = dated.period.start
        assert start
        if dated.grain in ("year", "fiscal_year"):
            return Moment(start.year, fiscal=dated.grain != "year")
        return Moment(start.year, month=start.month) if dated.grain == "month" else None

    def resolved(self, moment: Moment, latest: date | None = None) -> Dated | None:
        start = moment.start(latest or self.today, self.fiscal_year_start)
        return Dated(whole(start, moment.grain), moment.grain, has_year=bool(moment.year)) if start else None

    def stepped(self, steps: str, moment: Moment) -> Dated | None:
        """ "Last March" is the latest that has ended; "this March" is this year's."""
        if moment.year or int(steps) > 0:
            return self.resolved(moment) if steps == "-1" else None
        if steps == "0":
            return self.resolved(replace(moment, year=self.today.year))
        return self.resolved(moment, floor(self.today, moment.grain, self.fiscal_year_start) - timedelta(1))

    def window(self, direction: str, count: int, grain: Grain) -> Dated | None:
        """Whole grains next to the one now running. One week or one year is counted in days or months."""
        if count == 1 and grain in ("week", "year"):
            return self.window(direction, 7, "day") if grain == "week" else self.window(direction, 12, "month")
        steps = (1, count) if direction == "ahead" else (-count, -1)
        first, last = (self.relative(step, grain) for step in steps)
        return Dated(Period(first.period.start, last.period.end)) if first and last and count > 0 else None

    def window_of_one(self, _: str, grain: Grain) -> Dated | None:
        return self.window("back", 1, grain)

    def window_named(self, direction: str, length: Any) -> Dated | None:
        grain, count = length.split()
        return self.window(direction, int(count), grain)

    def between(self, first: Moment, _: str, last: Moment) -> Dated | None:
        """Each end borrows the year and month that it lacks from the other."""
        if last.day and not last.month:
            last = replace(last, month=first.month)
        if first.year and not last.year:
            opening = self.resolved(first)
            ends = (self.resolved(replace(last, year=first.year + later)) for later in (0, 1))
            return next((found for end in ends if (found := self.spanning(opening, "", end))), None)
        closing = self.resolved(last)
        return closing and self.spanning(self.resolved(first, closing.period.start), "", closing)

    def between_numbered(self, number: int, _: str, last: Moment) -> Dated | None:
        """ "1~3월": the first end takes the grain of the last."""
        first = self.part(number, last.grain) if not (last.year and last.grain != "year") else None
        return self.between(first, "", last) if first else None

    def between_within(self, year: Moment, number: int, _: str, last: Moment) -> Dated | None:
        part = self.part(number, last.grain)
        first = part and year.merged(part)
        return self.between(first, "", last) if first else None

    def until_day(self, first: Moment, _: str, day: int) -> Dated | None:
        """ "May 1-5"."""
        last = self.part(day, "day")
        return self.between(first, "", last) if last and first.day and first.day < day else None

    def spanning(self, first: Dated | None, _: str, last: Dated | None) -> Dated | None:
        start, end = first and first.period.start, last and last.period.end
        return (
            Dated(Period(start, end), ends=(first, last)) if first and last and start and end and start < end else None
        )

    def enclosed(self, _: str, first: Moment, __: str, last: Moment) -> Dated | None:
        return self.between(first, "", last)

    def bounded(self, side: str, dated: Dated) -> Dated | None:
        start, end, tomorrow = dated.period.start, dated.period.end, self.today + timedelta(1)
        assert start and end
        return {
            "since": Dated(Period(start, tomorrow, to_date=True) if start < tomorrow else Period(start, None)),
            "after": Dated(Period(end, None)),
            "before": Dated(Period(None, start)),
            "until": Dated(Period(None, end)),
            "so far": Dated(Period(start, min(end, tomorrow), to_date=end > tomorrow)) if start < tomorrow else None,
            "closing": dated._replace(closing=True),
            "through": dated if dated.grain == "year" else Dated(Period(None, end)),
            "whole": dated,
        }[side]

    def bounded_after(self, dated: Dated, side: str) -> Dated | None:
        return self.bounded(side, dated)

    def to_date(self, grain: Grain) -> Dated | None:
        running = self.relative(0, grain)
        return running and self.bounded("so far", running)

    def first_of(self, _: str, count: int, grain: str, __: str, dated: Dated) -> Dated | None:
        start, end = dated.period.start, dated.period.end
        assert start and end
        if not 0 < count <= MAX_STEPS[grain.removeprefix("fiscal_")] or (grain not in ("day", "month", "quarter")):
            return None
        return Dated(Period(start, min(end, shifted(start, grain, count))))

    def last_of(self, steps: str, grain: Grain, _: str, dated: Dated) -> Dated | None:
        """ "The last quarter of 2025"."""
        end = dated.period.end
        fits = end and steps == "-1" and grain in ("day", "month", "quarter") and dated.grain != grain
        return Dated(whole(shifted(end, grain, -1), grain), grain) if end and fits else None

    def same(self, *values: Any) -> Any:
        return next(value for value in values if not isinstance(value, str))


def _rules(*rules: tuple[str, str, Callable[..., Any]]) -> list[tuple[tuple[str, ...], str, Callable[..., Any]]]:
    return [(tuple(kinds.split()), into, build) for kinds, into, build in rules]


# In order: a rule sees only what the rules before it made. A "point" is one day, week, month, quarter, half or year.
_GRAMMAR = _rules(
    ("quantity", "number", Calendar.whole_number),
    ("quantity", "position", Calendar.position),
    ("number", "moment", Calendar.year),
    ("number part", "moment", Calendar.part),
    ("position length", "moment", Calendar.numbered),
    ("part_before number", "moment", Calendar.part_after),
    ("named", "moment", Calendar.named),
    ("named number", "moment", Calendar.day_after),
    ("named position", "moment", Calendar.day_after),
    ("number named", "moment", Calendar.day_before),
    ("position named", "moment", Calendar.day_before),
    ("position of named", "moment", Calendar.day_before),
    ("number named number", "moment", Calendar.full_date),
    ("deictic", "point", Calendar.deictic),
    ("step length", "point", Calendar.relative),
    ("number length ago", "point", Calendar.ago),
    ("point", "moment", Calendar.as_moment),
    ("moment moment", "moment", Calendar.merged),
    ("moment moment", "moment", Calendar.merged),
    ("moment of moment", "moment", Calendar.merged),
    ("fiscal moment", "moment", Calendar.fiscal),
    ("moment", "point", Calendar.resolved),
    ("step moment", "point", Calendar.stepped),
    ("article point", "point", Calendar.same),
    ("article moment", "moment", Calendar.same),
    ("moment through moment", "range", Calendar.between),
    ("moment through number", "range", Calendar.until_day),
    ("number through moment", "range", Calendar.between_numbered),
    ("moment number through moment", "range", Calendar.between_within),
    ("between moment and moment", "period", Calendar.enclosed),
    ("point through point", "range", Calendar.spanning),
    ("opening range", "range", Calendar.same),
    ("range closing", "range", Calendar.same),
    ("range", "period", Calendar.same),
    ("point", "period", Calendar.same),
    ("edge point", "period", Calendar.bounded),
    ("point edge_after", "period", Calendar.bounded_after),
    ("window number length", "period", Calendar.window),
    ("window counted length", "period", Calendar.window),
    ("window span", "period", Calendar.window_named),
    ("rolling length", "period", Calendar.window_of_one),
    ("to_date", "period", Calendar.to_date),
    ("step length of point", "period", Calendar.last_of),
    ("leading number length of point", "period", Calendar.first_of),
)
