"""A day as people and spreadsheets write it in a file."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

Order = Literal["day first", "month first"]

_MIDNIGHT = r"(?:[ T](?:0?0:00(?::00)?|12:00(?::00)? ?AM))?"
_YEAR_FIRST = re.compile(
    rf"(\d{{4}})\s*[-/.년]\s*(\d\d?)\s*[-/.월]\s*(\d\d?)\s*[.일]?{_MIDNIGHT}|(\d{{4}})(\d\d)(\d\d)"
)
_YEAR_LAST = re.compile(rf"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{{4}}){_MIDNIGHT}")
_NAMED_MONTHS = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


class AmbiguousDayError(ValueError):
    def __init__(self, text: str, days: list[date]) -> None:
        super().__init__(f"{text!r} could be {days[0]} or {days[1]}; write it as YYYY-MM-DD")
        self.days = days


def read_day(text: str, order: Order | None = None) -> date:
    """25/12/2026 can be only one day. 01/02/2026 can be two, and needs the `order` of the file that it stands in."""
    if match := _YEAR_FIRST.fullmatch(text.strip()):
        return date(*map(int, filter(None, match.groups())))
    if readings := _readings(text):
        if order in readings:
            return readings[order]
        if len(days := sorted({*readings.values()})) > 1:
            raise AmbiguousDayError(text, days)
        return days[0]
    for form in _NAMED_MONTHS:
        with suppress(ValueError):
            return datetime.strptime(re.sub("[-,.]", " ", text).strip(), form).date()
    raise ValueError(f"write {text!r} as YYYY-MM-DD")


def order_of(texts: Iterable[str]) -> Order | None:
    """The order that some of a file's days must be in, unless others must be in the opposite one."""
    proven = {order for text in set(texts) if len(readings := _readings(text)) == 1 for order in readings}
    return proven.pop() if len(proven) == 1 else None


def in_one_order(records: Sequence[Any], key: str) -> list[Any]:
    """The records of one file, with each day under that key rewritten if the others settle its order."""
    texts = {
        at: each[key] for at, each in enumerate(records) if isinstance(each, dict) and isinstance(each.get(key), str)
    }
    order = order_of(texts.values())
    days = {at: day for at, text in texts.items() if order and (day := _readings(text).get(order))}
    return [each | {key: days[at].isoformat()} if at in days else each for at, each in enumerate(records)]


def _readings(text: str) -> dict[Order, date]:
    readings: dict[Order, date] = {}
    if match := _YEAR_LAST.fullmatch(text.strip()):
        first, second, year = map(int, match.groups())
        with suppress(ValueError):
            readings["day first"] = date(year, second, first)
        with suppress(ValueError):
            readings["month first"] = date(year, first, second)
    return readings


Day = Annotated[date, BeforeValidator(lambda given: read_day(given) if isinstance(given, str) else given)]
