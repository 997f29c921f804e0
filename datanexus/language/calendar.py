"""Calendar arithmetic, and dates of which only some parts are given."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from datanexus.ontology.plan import Grain, Period

MONTHS = {"month": 1, "quarter": 3, "half": 6, "year": 12}
DAYS = {"day": 1, "week": 7}


def shifted(day: date, grain: str, steps: int) -> date:
    """`steps` grains later. For months and longer, `day` is a month's first."""
    grain = grain.removeprefix("fiscal_")
    if grain in DAYS:
        return day + timedelta(DAYS[grain] * steps)
    year, month = divmod(day.year * 12 + day.month - 1 + MONTHS[grain] * steps, 12)
    return date(year, month + 1, 1)


def floor(day: date, grain: str, fiscal_year_start: int = 1) -> date:
    """The first day of the grain that holds `day`. Weeks start on Monday."""
    if grain in DAYS:
        return day - timedelta(day.weekday() % DAYS[grain])
    first = fiscal_year_start if grain.startswith("fiscal_") else 1
    return shifted(day, "month", -((day.month - first) % MONTHS[grain.removeprefix("fiscal_")]))


def whole(start: date, grain: str) -> Period:
    return Period(start, shifted(start, grain, 1))


@dataclass(frozen=True, slots=True)
class Moment:
    """What "Q3", "3월 5일" or "FY2026" says of a date."""

    year: int | None = None
    half: int | None = None
    quarter: int | None = None
    month: int | None = None
    day: int | None = None
    fiscal: bool = False

    @property
    def grain(self) -> Grain:
        if self.day or self.month:
            return "day" if self.day else "month"
        if self.quarter:
            return "fiscal_quarter" if self.fiscal else "quarter"
        if self.half:
            return "fiscal_half" if self.fiscal else "half"
        return "fiscal_year" if self.fiscal else "year"

    def merged(self, other: "Moment") -> "Moment | None":
        """Both together, unless they give the same part, or parts that no date has together."""
        parts = {name: getattr(other, name) for name in ("year", "half", "quarter", "month", "day")}
        given = {name: value for name, value in parts.items() if value}
        if any(getattr(self, name) for name in given):
            return None
        both = replace(self, fiscal=self.fiscal or other.fiscal, **given)
        subdivisions = sum(map(bool, (both.half, both.quarter, both.month)))
        return both if subdivisions == 1 and (both.month or not both.day) else None

    def start(self, latest: date, fiscal_year_start: int) -> date | None:
        """Its first day, if there is one. With no year, that of the last one to begin by `latest`."""
        if self.day and not self.month:
            return None
        first = fiscal_year_start if self.fiscal else 1
        months = (self.month - first) % 12 if self.month else ((self.quarter or 1) - 1) * 3 + ((self.half or 1) - 1) * 6
        for year in [self.year] if self.year else range(latest.year, latest.year - 5, -1):
            month = shifted(date(year, first, 1), "month", months)
            day = month + timedelta((self.day or 1) - 1)
            if day.month == month.month and (self.year or day <= latest):
                return day
        return None
