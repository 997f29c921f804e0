"""Numbers as people write them: 1억 5천만 원, $1,000, 10k, twenty-five, 세 번째."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from datanexus.language.chart import Chart
from datanexus.language.lexicon import phrases
from datanexus.language.text import Text, is_hangul, longest

_DIGITS = re.compile(r"(?<![\d.])(?:\d{1,3}(?:,\d{3}){1,6}|\d{1,24})(?:\.\d{1,12})?(?!\d)")
_GROUPING_SCALE = 10_000


class Quantity(NamedTuple):
    value: int | float
    unit: str | None = None
    """A key of `[numbers] unit`: a currency, "%", a counter or "ordinal"."""


@dataclass(frozen=True, slots=True)
class NumberSpan:
    start: int
    end: int
    value: int | float
    unit: str | None = None


def find_numbers(text: str) -> list[NumberSpan]:
    spelt = Text(text)
    found = longest(number_chart(spelt)["quantity"])
    return [NumberSpan(spelt.starts[start], spelt.ends[end], *quantity) for start, end, quantity in found]


def number_chart(text: Text) -> Chart:
    """A chart with a "quantity" for each number, both with and without its unit."""
    chart = Chart(text)
    for start, end, senses in phrases("numbers").find(text):
        for tag, value in senses.items():
            if (
                tag in ("unit", "sign")
                or not text.joined(start)
                or text.key[start - 1] in "십백천만억열물른흔쉰"
                or tag == "scale"
            ):
                chart.add(tag, start, end, value)
    for start, end, match in chart.matches(_DIGITS):
        negative = text.gap(start).endswith((" -", "(-")) or (start == 0 and text.gap(start) == "-")
        chart.add("digits", start, end, Decimal(match[0].replace(",", "")) * (-1 if negative else 1))
    for start in {edge.start for kind in ("digits", "numeral", "scale") for edge in chart[kind]}:
        _amounts(chart, start)
    chart.combine(("amount",), "quantity", lambda value: Quantity(value))
    chart.combine(("amount", "unit"), "quantity", Quantity)
    chart.combine(("counted", "unit"), "quantity", Quantity)
    chart.combine(("sign", "amount"), "quantity", lambda unit, value: Quantity(value, unit))
    chart.combine(("ordinal",), "quantity", lambda value: Quantity(int(value), "ordinal"))
    return chart


def _amounts(chart: Chart, start: int) -> None:
    """Adds each number that begins at `start`. A Korean numeral is only "counted": alone, 한 and 만 are other words."""
    kind = "counted" if is_hangul(chart.text.key[start]) else "amount"
    if kind == "counted" and chart.text.joined(start):
        return
    total = group = figure = Decimal(0)
    at, last = start, ""
    while step := _next_piece(chart, at, last, figure):
        last, at, value = step
        if last != "scale":
            figure += value
        elif value < _GROUPING_SCALE and (value < 1000 or is_hangul(chart.text.key[at - 1])):
            group, figure = group + (figure or 1) * value, Decimal(0)
        else:
            total, group, figure = total + (group + figure or 1) * value, Decimal(0), Decimal(0)
        # The 만 of 1억 2천(만) goes without saying.
        is_cut = total and not total % _GROUPING_SCALE**2 and not figure and is_hangul(chart.text.key[at - 1])
        amount = total + group * (_GROUPING_SCALE if is_cut else 1) + figure
        if last == "digits" and chart.text.key[start] == "만":  # 만 30세 is an age in full years.
            continue
        chart.add(kind, start, at, int(amount) if amount == int(amount) else float(amount))


def _next_piece(chart: Chart, at: int, last: str, figure: Decimal) -> tuple[str, int, Decimal] | None:
    if last and chart.text.gap(at).strip(" -"):
        return None
    korean = is_hangul(chart.text.key[at - 1]) if last else is_hangul(chart.text.key[at])
    allowed = {
        "scale": bool(last) or korean,
        "digits": not last or (last == "scale" and korean),
        "numeral": last in ("", "scale") or (last == "numeral" and figure % 10 == 0),
    }
    pieces = [(kind, edge) for kind, may in allowed.items() if may for edge in chart[kind] if edge.start == at]
    if not pieces:
        return None
    kind, edge = max(pieces, key=lambda piece: piece[1].end)
    return kind, edge.end, Decimal(edge.value)
