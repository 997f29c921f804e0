"""Whether an answer holds what is expected of it."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from datanexus.answer import Answer
from datanexus.ontology.glossary import fold

Rows = Sequence[Sequence[object]]
EXTRA_COLUMNS = 3
"""An answer may also show a key, the measure that it ranks by, or both sides of a growth figure."""
_MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)[ T]00:00:00(\.0+)?")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def same_rows(rows: Rows, expected: Rows, *, ordered: bool = False) -> bool:
    """As sets unless `ordered`, in any order of columns, and with no row repeated more than is called for."""
    if not rows or not expected:
        return not rows and not expected
    if len(rows) > max(len(expected), len({*map(tuple, rows)})) or len(rows[0]) > len(expected[0]) + EXTRA_COLUMNS:
        return False
    given, wanted = ([[*map(comparable, column)] for column in zip(*each, strict=True)] for each in (rows, expected))
    gather = list if ordered else set

    def matchings(chosen: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        """Grows a choice of columns only while it still agrees with as many of the expected ones."""
        if len(chosen) == len(wanted):
            yield chosen
            return
        target = gather(zip(*wanted[: len(chosen) + 1], strict=True))
        for index in range(len(given)):
            if index not in chosen and gather(zip(*(given[i] for i in (*chosen, index)), strict=True)) == target:
                yield from matchings((*chosen, index))

    return next(matchings(()), None) is not None


def mentioned(text: str, answer: Answer) -> bool:
    """In the reply, its rows or its citations."""
    cited = (f"{each.document} {each.locator} {each.text}" for each in answer.citations)
    return fold(text) in fold(" ".join((answer.text, *cited, *(str(cell) for row in answer.rows for cell in row))))


def comparable(cell: object) -> object:
    """One value for 3, 3.0 and "3", for sums added in another order, and for a day with or without its midnight."""
    if cell is None:
        return None
    if not isinstance(cell, int | float | Decimal):
        text = str(cell).strip()
        if not _NUMBER.fullmatch(text):
            return match[1] if (match := _MIDNIGHT.fullmatch(text)) else text
        cell = float(text)
    # Shifted a little, so that exact halves, which are common in money, do not sit on the edge of rounding.
    number = float(cell)
    return round(number + 1e-5 / 0.81, 3) if abs(number) >= 1000 else float(f"{number * (1 + 1e-11):.8g}")
