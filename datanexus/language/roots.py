"""What an English verb has in common with the nouns made from it: "shipped", "shipper" and "shipment"."""

import re
from functools import lru_cache

from datanexus.language.text import plain, singular

_INFLECTION = re.compile(r"(?<=...)(?:ed|ing)$")
_DERIVATIONS = tuple(
    re.compile(rf"(?<=...){ending}$")
    for ending in ("ment", "ion", "(?<!iv)ation", "[eo]r", "[ae]nce", "al", "ure", "y")
)
_DOUBLED = re.compile(r"([^aeiou])\1$")


@lru_cache(maxsize=1 << 14)
def root(word: str) -> str:
    """A word without its inflection. A Korean stem is its own root."""
    return _evened(_INFLECTION.sub("", singular(plain(word))))


def roots(noun: str) -> set[str]:
    """The roots of the verbs that a noun may be made from."""
    word = singular(plain(noun))
    return {root(word), *(_evened(ending.sub("", word)) for ending in _DERIVATIONS)}


def _evened(stem: str) -> str:
    stem = stem.removesuffix("e") if len(stem) > 3 else stem
    return _DOUBLED.sub(r"\1", stem[:-1] + "i" if stem.endswith("y") else stem)
