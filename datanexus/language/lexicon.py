"""The function words of both languages, read from `words/`."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from datanexus.language.phrases import Phrases
from datanexus.language.text import key

_CHOICE = re.compile(r"\{([^{}]*)\}")


class Entry(NamedTuple):
    """One sense of a word: under `[section]`, the line `tag = "word"` or `tag.value = "word"`."""

    tag: str
    value: str
    word: str


@cache
def entries(section: str) -> tuple[Entry, ...]:
    return tuple(
        Entry(tag, value, word)
        for language in ("en", "ko")
        for tag, listed in _file(language).get(section, {}).items()
        for value, words in (listed.items() if isinstance(listed, dict) else [("", listed)])
        for written in words.split(",")
        for word in _spelt_out(written.strip())
        if word
    )


@cache
def phrases(*sections: str) -> Phrases[Mapping[str, str]]:
    """The words of those sections, each with its value for each of its tags."""
    index: dict[str, dict[str, str]] = defaultdict(dict)
    for section in sections:
        for entry in entries(section):
            index[key(entry.word)][entry.tag] = entry.value
    return Phrases(dict(index))


@cache
def keys(section: str, tag: str, value: str = "") -> frozenset[str]:
    return frozenset(key(each.word) for each in entries(section) if each.tag == tag and value in ("", each.value))


@cache
def _file(language: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "words" / f"{language}.toml").read_text("utf-8"))


def _spelt_out(written: str) -> list[str]:
    """`gr{ow|ew}` is "grow" and "grew"."""
    if not (choice := _CHOICE.search(written)):
        return [written.strip()]
    before, after = written[: choice.start()], written[choice.end() :]
    return [word for option in choice[1].split("|") for word in _spelt_out(before + option + after)]


@cache
def spaced(section: str) -> frozenset[str]:
    """The keys of the English phrases that are never one word: "overtime" is not "over time"."""
    listed = [each.word for each in entries(section) if each.word.isascii()]
    return frozenset({key(each) for each in listed if " " in each} - {key(each) for each in listed if " " not in each})
