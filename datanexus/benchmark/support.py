"""Finds what an answer states that its own evidence does not bear out."""

import re
from collections.abc import Iterator
from decimal import Decimal

from datanexus.answer import Answer
from datanexus.language.numbers import find_numbers
from datanexus.ontology.glossary import fold

_QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”')
_MARKER = re.compile(r"\[\d+\]|^\s*\d+\.\s", re.MULTILINE)


def unsupported(question: str, answer: Answer) -> list[str]:
    """The figures and quotations of the reply that stand in no row, passage or reading, nor in the question."""
    evidence = " ; ".join((question, *_texts(answer)))
    known = [float(number.value) for number in find_numbers(evidence)] + list(_quantities(answer))
    text = _MARKER.sub(" ", answer.text)
    stated = [number for number in find_numbers(text) if fold(text[number.start : number.end]) not in fold(evidence)]
    figures = [text[n.start : n.end] for n in stated if not any(_rounds_to(value, n.value) for value in known)]
    quotations = ["".join(groups) for groups in _QUOTED.findall(text)]
    return figures + [each for each in quotations if fold(each) not in fold(evidence)]


def _texts(answer: Answer) -> Iterator[str]:
    yield from (answer.reading or "", *answer.notes)
    for column in answer.columns:
        yield from (column.name, *(column.labels or {}).values())
    yield from (f"{each.document} {each.locator} {each.text}" for each in answer.citations)
    yield from (cell for row in answer.rows for cell in row if isinstance(cell, str))
    yield from (text for part in answer.parts for text in _texts(part))


def _quantities(answer: Answer) -> Iterator[float]:
    yield from (len(answer.rows), len(answer.citations), len(answer.edges))
    for row in answer.rows:
        for column, cell in zip(answer.columns, row, strict=False):
            if isinstance(cell, int | float):
                yield cell * 100 if column.unit == "%" else cell
    yield from (value for part in answer.parts for value in _quantities(part))


def _rounds_to(value: float, stated: object) -> bool:
    shown = Decimal(str(stated)).normalize()
    return abs(abs(value) - abs(float(shown))) <= 10.0 ** int(shown.as_tuple().exponent) / 2
