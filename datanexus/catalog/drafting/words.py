"""The words in a table's or a column's name."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import inflection
import wordninja

Words = tuple[str, ...]

_LISTS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
CLASSES: dict[str, frozenset[str]] = {name: frozenset(words.split()) for name, words in _LISTS["classes"].items()}
SYNONYMS: dict[str, list[str]] = _LISTS["synonyms"]
_ABBREVIATIONS: dict[str, str] = _LISTS["abbreviations"]
_KOREAN: dict[str, list[str]] = _LISTS["korean"]
_ENGLISH = {korean: english for english, spellings in _KOREAN.items() for korean in spellings}
_KOREAN_WORD = re.compile("|".join(sorted(_ENGLISH, key=len, reverse=True)))
_TOKEN = re.compile(r"[A-ZÀ-ÖØ-Þ]+s?(?![a-zß-öø-ÿ])|[A-ZÀ-ÖØ-Þ]?[a-zß-öø-ÿ]+|\d+|[^\W\d_]+")
_REMARK = re.compile(r"\s*[(\[:].*", re.DOTALL)
MAX_LABEL_WORDS = 4
MAX_LABEL_CHARACTERS = 30


@dataclass(frozen=True)
class Name:
    """What something is called: in the database, and by the comment on it."""

    words: Words
    comment: str = ""

    @cached_property
    def title(self) -> str:
        """The comment's opening, if it is a name rather than a sentence."""
        opening = _REMARK.sub("", self.comment.partition("\n")[0]).strip()
        short = len(opening.split()) <= MAX_LABEL_WORDS and len(opening) <= MAX_LABEL_CHARACTERS
        return opening if short and not opening.endswith((".", "니다", "한다")) else ""

    @cached_property
    def senses(self) -> frozenset[str]:
        korean = _KOREAN_WORD.findall(self._korean)
        found = [*self.words, *split(self.title), *(_ENGLISH[word] for word in korean if len(word) > 1), self.head]
        return frozenset(found) | {singular(word) for word in found}

    @cached_property
    def head(self) -> str:
        """The kind of thing that it is: the "date" of "order date"."""
        endings = (_ENGLISH[self._korean[at:]] for at in range(len(self._korean)) if self._korean[at:] in _ENGLISH)
        return next(endings, None) or next((word for word in reversed(self.words) if not word.isdigit()), "")

    @cached_property
    def _korean(self) -> str:
        return next((text for text in (self.title, "".join(self.words)) if not text.isascii()), "").replace(" ", "")

    def says(self, word_class: str) -> bool:
        return not CLASSES[word_class].isdisjoint(self.senses)

    def is_a(self, word_class: str) -> bool:
        return self.head in CLASSES[word_class]


def tokens(name: str) -> Words:
    return tuple(token.lower() for token in _TOKEN.findall(name))


def split(name: str) -> Words:
    """Whole words: `custno`, `CustNo` and `CUST_NO` all give "customer number"."""
    return spelt_out(tokens(name))


def spelt_out(parts: Words) -> Words:
    if "".join(parts) in _ABBREVIATIONS:
        parts = ("".join(parts),)
    return tuple(word for part in parts for word in _words_in(part) or (part,))


@cache
def _words_in(token: str) -> Words:
    """Nothing for a token that is neither a word, an abbreviation nor several of these run together."""
    if token in _ABBREVIATIONS:
        return tuple(_ABBREVIATIONS[token].split())
    pieces = wordninja.split(token) if token.isascii() and len(token) <= MAX_LABEL_CHARACTERS else [token]
    if len(pieces) > 1 and pieces[0] in ("in", "on", "up", "at"):
        # The start of a word that the splitter lacks, such as "invoice".
        return (pieces[0] + pieces[1], *spelt_out(tuple(pieces[2:])))
    if len(pieces) == 1:
        return (token,)
    doubtful = [piece for piece in pieces if len(piece) < 4 and piece not in (*_ABBREVIATIONS, *CLASSES["joining"])]
    if [len(piece) for piece in doubtful] in ([], [3]) and max(map(len, pieces)) > 3:
        return spelt_out(tuple(pieces))
    for at in range(3, len(token) - 1):
        start, end = token[:at], token[at:]
        if (end in _ABBREVIATIONS or end in ("id", "name", "date")) and _words_in(start):
            return spelt_out((start, end))
    return ()


@cache
def singular(word: str) -> str:
    unchanged = word.endswith(("ss", "us", "is", "data", "ia", "series")) or len(word) < 4
    return word if unchanged else inflection.singularize(word)


def in_singular(words: Words) -> Words:
    return tuple(map(singular, words))


def in_korean(words: Words) -> str | None:
    """Only if every word has a plain translation."""
    if words and all(word in _KOREAN or word.isdigit() for word in words):
        return "".join(_KOREAN[word][0] if word in _KOREAN else word for word in words)
    return None


def shortens(short: str, words: Words) -> bool:
    """Whether `short` could stand for these words, as "emp" or "e" for "employee"."""
    letters = iter("".join(words))
    return bool(short and words) and short[0] == words[0][0] and all(letter in letters for letter in short)


def is_guess(label: str, table: str, column: str = "") -> bool:
    """Whether a label says no more than the physical names do."""
    physical = {*tokens(table), *split(table), *tokens(column), *split(column), "id", "name"}
    words = [*physical, *map(singular, physical)]
    if label.isascii():
        return set(tokens(label)) <= set(words)
    translations = sorted((_KOREAN[word][0] for word in words if word in _KOREAN), key=len, reverse=True)
    return bool(translations) and bool(re.fullmatch(f"({'|'.join(translations)}|\\d)+", label))


def is_word(token: str) -> bool:
    """False of an abbreviation such as "scrbr" or "pp"."""
    if not token.isascii() or token.isdigit() or token in CLASSES["joining"]:
        return True
    return len(token) > 2 and wordninja.split(token) == [token] and bool(re.search("[aeiouy]", token))
