"""Text as search tokens. Korean gives stems and pairs of syllables; English gives stems."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock

from Stemmer import Stemmer

WORD = re.compile(r"[가-힣]+|\d+(?:\.\d+)?[가-힣]?|[^\W\d_가-힣]+")
_ENGLISH, _STEMMING = Stemmer("english"), Lock()


@cache
def word_list(name: str) -> tuple[str, ...]:
    return tuple(_data("words")[name].split())


def words(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFKC", text.replace("ㆍ", " ")).casefold())


def is_korean(word: str) -> bool:
    return "가" <= word[0] <= "힣"


def is_empty(word: str) -> bool:
    """Whether a word says nothing of what a question is about."""
    empty = _word_set("empty")
    if not is_korean(word):
        return word in empty
    functional = word in empty or word in _word_set("particles") or word.startswith(word_list("empty_starts"))
    return functional or stem(word) in empty


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    if is_korean(word):
        return ((found := _korean_stem().match(word)) and found[0]) or word
    with _STEMMING:
        return str(_ENGLISH.stemWord(word))


def stems(text: str) -> str:
    return " ".join(map(stem, words(text)))


def pairs(word: str) -> list[str]:
    return [word[at : at + 2] for at in range(len(word) - 1)]


def pieces_of(word: str) -> list[str]:
    """What a text holds where it has a stem. An English stem ends in `i` where its words have `y`."""
    return (is_korean(word) and pairs(word)) or [word.removesuffix("i") or word]


def whole(word: str) -> str:
    """The token of a stem as a whole word, apart from the pair of syllables that may be spelt alike."""
    return f"={word}" if is_korean(word) else word


def tokens(text: str) -> str:
    """Separated by spaces."""
    return " ".join(map(_tokens, words(text)))


def formal_words(word: str) -> list[str]:
    """What documents say for an everyday word."""
    starts = (f"{word[:size]}-" for size in range(1, len(word) + 1))
    return [formal for key in (stem(word), *starts) for formal in _everyday().get(key, ())]


@lru_cache(maxsize=200_000)
def _tokens(word: str) -> str:
    return " ".join([whole(stem(word)), *(pairs(word) if is_korean(word) else ())])


@cache
def _korean_stem() -> re.Pattern[str]:
    verbs, endings = "|".join(word_list("verb_starts")), "|".join(word_list("particles") + word_list("endings"))
    # Most syllables that are particles also end nouns, so only the unmistakable ones leave a stem of one syllable.
    return re.compile(rf".(?=(?:[을를은는에]|에서|에는|으로|인데)$)|..+?(?=(?:{endings})$|{verbs})")


@cache
def _everyday() -> dict[str, list[str]]:
    """By whole word, or by a word's beginning and `-`."""
    entries: dict[str, list[str]] = {}
    for key, formal in _data("everyday").items():
        for saying in key.split(","):
            entries.setdefault(saying if len(saying) == 1 else f"{saying.rstrip('-')}-", []).extend(formal.split())
    return entries


@cache
def _word_set(name: str) -> frozenset[str]:
    return frozenset(word_list(name))


@cache
def _data(name: str) -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))
