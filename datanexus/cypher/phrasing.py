"""How a template's question may be worded: `<parameter>`, `{one|of these}`, `[perhaps|one of these]` and `@list`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from datanexus.cypher import words
from datanexus.errors import InputError
from datanexus.language.text import key, words_of

MAX_PHRASING_DEPTH = 10
MAX_PHRASING_CHARACTERS = 2000
_PIECE = re.compile(r"<(\w+)(?::(\w+))?>|@([A-Za-z_]+)|([{}\[\]|<>@])|([^{}\[\]|<>@]+)")
_CLOSING = {"{": "}", "[": "]"}


class Slot(NamedTuple):
    name: str
    qualifier: str | None = None


@dataclass(frozen=True, eq=False)
class Choice:
    words: frozenset[str]
    """The options that are one word, as keys."""
    runs: tuple["Run", ...] = ()
    """The other options. An empty one makes the choice optional."""

    @cached_property
    def needed(self) -> frozenset[str]:
        each = [max(required(run), key=_rarity, default=frozenset()) for run in self.runs]
        return self.words.union(*each) if all(each) else frozenset()


Run = tuple[Slot | Choice, ...]


@dataclass
class Grammar:
    """Parses the phrasings of one template, which share its word lists."""

    lists: Mapping[str, str] = field(default_factory=dict)
    slots: set[Slot] = field(default_factory=set)
    keys: set[str] = field(default_factory=set)
    _parsed: dict[str, Choice] = field(default_factory=dict)

    def parse(self, phrasing: str) -> Run:
        options = self._options(_pieces(phrasing), None, 0)
        return options[0] if len(options) == 1 else (_choice(options),)

    def _options(self, pieces: Iterator[re.Match[str]], closing: str | None, depth: int) -> list[Run]:
        if depth > MAX_PHRASING_DEPTH:
            raise InputError("templates.phrasing_too_large", depth=MAX_PHRASING_DEPTH, limit=MAX_PHRASING_CHARACTERS)
        options: list[Run] = [()]
        for piece in pieces:
            if piece[4] == "|":
                options.append(())
            elif closing and piece[4] == closing:
                return options
            else:
                options[-1] += self._parts(piece, pieces, depth)
        if closing:
            raise InputError("templates.phrasing_bracket", sign=closing)
        return options

    def _parts(self, piece: re.Match[str], rest: Iterator[re.Match[str]], depth: int) -> Run:
        name, qualifier, listed, sign, text = piece.groups()
        if name:
            self.slots.add(Slot(name, qualifier))
            return (Slot(name, qualifier),)
        if listed:
            return (self._list(listed, depth),)
        if sign in _CLOSING:
            return (_choice([*self._options(rest, _CLOSING[sign], depth + 1), *([()] if sign == "[" else [])]),)
        if sign:
            raise InputError("templates.phrasing_bracket", sign=sign)
        parts = tuple(filter(None, (_word(word, bare=not depth) for word in words_of(text))))
        self.keys.update(*(part.words for part in parts))
        return parts

    def _list(self, name: str, depth: int) -> Choice:
        if name not in self._parsed:
            if (written := self.lists.get(name) or words.section("shared").get(name)) is None:
                raise InputError("templates.unknown_list", name=name)
            self._parsed[name] = _choice(self._options(_pieces(written), None, depth + 1))
        return self._parsed[name]


def required(run: Run) -> list[frozenset[str]]:
    """Sets of keys and slot names in angle brackets: a question that fits the run holds one of each set."""
    each = (frozenset({f"<{part.name}>"}) if isinstance(part, Slot) else part.needed for part in run)
    return [needed for needed in each if needed]


def _rarity(keys: frozenset[str]) -> int:
    return min(0 if each.startswith(("<", "·")) else len(each) for each in keys)


def _pieces(phrasing: str) -> Iterator[re.Match[str]]:
    if len(phrasing) > MAX_PHRASING_CHARACTERS:
        raise InputError("templates.phrasing_too_large", depth=MAX_PHRASING_DEPTH, limit=MAX_PHRASING_CHARACTERS)
    return _PIECE.finditer(phrasing)


def _choice(options: list[Run]) -> Choice:
    single = [run[0] for run in options if len(run) == 1 and isinstance(run[0], Choice)]
    others = [run for run in options if len(run) != 1 or isinstance(run[0], Slot)]
    runs = dict.fromkeys([*(run for each in single for run in each.runs), *others])
    return Choice(frozenset().union(*(each.words for each in single)), tuple(runs))


@cache
def _word(word: str, bare: bool) -> Choice | None:
    """Outside brackets a phrasing reads as a plain question, whose fillers and particles need not be repeated."""
    spelt = key(word)
    if bare and (spelt in ("은", "는", "의") or _is_filler(spelt)):
        return None
    for particles in map(str.split, words.section("cases").values()):
        if spelt in particles and spelt not in ("은", "는"):
            return Choice(frozenset(particles))
    return Choice(frozenset({re.sub("(?<=.)[은는을를]$", "", spelt) if bare else spelt}))


def _is_filler(spelt: str) -> bool:
    """With its ending, or a second filler: 무엇인가, 알려줘."""
    fillers, endings = words.keys("fillers"), words.keys("endings")
    if spelt in fillers or spelt in words.keys("articles"):
        return True
    tails = (spelt[at:] for at in range(1, len(spelt)) if spelt[:at] in fillers and not spelt.isascii())
    return any(tail in fillers or tail in endings for tail in tails)
