"""What an English verb has in common with the nouns made from it: "paid", "payer" and "payment"."""

import re
from functools import lru_cache

from datanexus.language.hangul import jamo, syllable
from datanexus.language.lexicon import keys, phrases
from datanexus.language.text import is_hangul, key, plain, singular

_INFLECTION = re.compile(r"(?<=...)(?:ed|ing)$")
_DERIVATIONS = tuple(
    re.compile(rf"(?<=...){ending}$")
    for ending in ("ment", "ion", "(?<!iv)ation", "[eo]r", "[ae]nce", "al", "ure", "y")
)
_ADNOMINAL = "은는온린낸긴른든쓴둔"
_BEFORE_PAST = {"ㅣ": "ㅕ", "ㅗ": "ㅘ", "ㅜ": "ㅝ", "ㅡ": "ㅓ"}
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


def as_stem(verb: str) -> str:
    """A Korean verb without its 하다 or 되다."""
    endings = keys("endings", "does")
    return next((verb[:at].strip() for at in range(2, len(verb)) if key(verb[at:]) in endings), verb)


def is_verb(phrase: str) -> bool:
    """Whether its form says so: "checked in", "sent", 등록한, 맡긴."""
    words = phrase.lower().split()
    if not words or key(phrase) in phrases("verbs").by_key or key(phrase) in keys("light", "link"):
        return bool(words)
    if not is_hangul(phrase[-1]):
        return words[0].endswith("ed") and all(len(each) < 5 for each in words[1:])
    return is_conjugated(phrase)


def is_conjugated(phrase: str) -> bool:
    """Whether a Korean verb has an ending: 등록한, but not 등록."""
    comes_or_goes = phrase[-1] in "간온" and jamo(phrase[-2:-1]).endswith(("ㅏ", "ㅓ", "ㅕ", "ㅐ"))
    return comes_or_goes or as_stem(phrase) != phrase or phrase[-1] in _ADNOMINAL or jamo(phrase[-1]).endswith("ㅆ")


def conjugated(verb: str) -> set[str]:
    """The stems of a Korean verb, from its form before a noun: 기다리 and 기다렸 from 기다린."""
    if as_stem(verb) != verb or not is_hangul(verb[-1]) or len(verb) < 2:
        return {as_stem(verb)}
    if verb[-1] in "은는":
        return {verb[:-1] + each for each in ("", "았", "었", "은", "는")}
    initial, vowel = jamo(verb[-1])[0], jamo(verb[-1])[1]
    past = syllable(initial, _BEFORE_PAST.get(vowel, vowel), "ㅆ")
    return {verb, verb[:-1] + syllable(initial, vowel), verb[:-1] + past}
