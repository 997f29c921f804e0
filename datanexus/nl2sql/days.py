"""Dates as SQL spells them: a day, a month or a year, with or without dashes."""

import re
from dataclasses import dataclass
from datetime import date

from dateutil.relativedelta import relativedelta

_SPELLED = re.compile(r"([12]\d{3})(?:(-?)(\d\d)(?:\2(\d\d))?)?(-?%|[ T]\d\d:.*|(?<=\d{8})\d{6})?")
UNITS = {"%Y": relativedelta(years=1), "%m": relativedelta(months=1), "%d": relativedelta(days=1)}


@dataclass(frozen=True)
class Days:
    start: date
    end: date
    """The first day after."""
    format: str
    rest: str
    """A time of day, or LIKE's wildcard."""

    @property
    def is_day(self) -> bool:
        return self.format.endswith("%d")

    def spell(self, day: date) -> str:
        return day.strftime(self.format) + self.rest


def days_in(text: str | None) -> Days | None:
    if not (found := _SPELLED.fullmatch(text or "")):
        return None
    year, dash, month, day, rest = found.groups("")
    try:
        start = date(int(year), int(month or 1), int(day or 1))
    except ValueError:
        return None
    parts = list(UNITS)[: 1 + bool(month) + bool(day)]
    return Days(start, start + UNITS[parts[-1]], dash.join(parts), rest)
