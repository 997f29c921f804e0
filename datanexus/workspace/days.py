"""A day as people and spreadsheets write it in a file."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import Annotated

from pydantic import BeforeValidator

_DAY = re.compile(
    r"(\d{4})\s*[-/.년]\s*(\d{1,2})\s*[-/.월]\s*(\d{1,2})\s*[.일]?(?:[ T]0?0:00(?::00)?)?|(\d{4})(\d\d)(\d\d)"
)
_NAMED_MONTHS = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


def read_day(text: str) -> date:
    """Only spellings that start with the year or name the month: 01/02/2024 could be either of two days."""
    if match := _DAY.fullmatch(text.strip()):
        return date(*map(int, filter(None, match.groups())))
    for form in _NAMED_MONTHS:
        with suppress(ValueError):
            return datetime.strptime(re.sub("[-,]", " ", text).strip(), form).date()
    raise ValueError(f"write {text!r} as YYYY-MM-DD")


Day = Annotated[date, BeforeValidator(lambda given: read_day(given) if isinstance(given, str) else given)]
