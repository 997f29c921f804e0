"""Automatic numbers, which are in no paragraph's text though articles and provisions are cited by them."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

LEVELS = 10
_FORMATS: dict[tuple[str, ...], Callable[[int], str]] = {
    ("decimalEnclosedCircle", "CIRCLED_DIGIT"): lambda n: chr(ord("①") + n - 1) if 0 < n <= 20 else f"<{n}>",
    ("ganada", "HANGUL_SYLLABLE"): lambda n: "가나다라마바사아자차카타파하"[(n - 1) % 14],
    ("lowerLetter", "LATIN_SMALL", "a"): lambda n: chr(ord("a") + (n - 1) % 26),
    ("upperLetter", "LATIN_CAPITAL", "A"): lambda n: chr(ord("A") + (n - 1) % 26),
    ("lowerRoman", "ROMAN_SMALL", "i"): lambda n: chr(ord("ⅰ") + n - 1) if 0 < n <= 12 else str(n),
    ("upperRoman", "ROMAN_CAPITAL", "I"): lambda n: chr(ord("Ⅰ") + n - 1) if 0 < n <= 12 else str(n),
    ("decimalZero",): "{:02}".format,
    ("none",): lambda _: "",
}
"""By their names in Word, HWPX and HTML."""


class Level(NamedTuple):
    form: str = ""
    text: str = ""
    """Such as `제%1조` or `^1.^2`, where a figure stands for the count at that level."""
    start: int = 1


def spelt(number: int, form: str) -> str:
    return next((spell for names, spell in _FORMATS.items() if form in names), str)(number)


def next_label(counts: dict[int, int], levels: Mapping[int, Level], depth: int) -> str:
    """Counts one more paragraph at that depth, from 0."""
    own = levels.get(depth, Level())
    counts[depth] = counts.get(depth, own.start - 1) + 1
    for deeper in range(depth + 1, LEVELS):
        counts.pop(deeper, None)

    def shown(mark: re.Match[str]) -> str:
        at = int(mark[1]) - 1
        level = levels.get(at, Level())
        return spelt(counts.get(at, level.start), level.form)

    return re.sub(r"[%^](\d)", shown, own.text) + " "


def whole_number(text: str | None, otherwise: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else otherwise
