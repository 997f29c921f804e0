"""Korean syllables: their letters, and the particle that follows them."""

import unicodedata
from functools import cache

from datanexus.language.text import is_hangul

_INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_FINALS = ("", *"ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ")


def jamo(text: str) -> str:
    """Each syllable as its letters, so that a slip of one key is one edit."""
    return "".join(map(_letters, unicodedata.normalize("NFC", text)))


def syllable(initial: str, vowel: str, final: str = "") -> str:
    return chr(
        ord("가")
        + (_INITIALS.index(initial) * len(_VOWELS) + _VOWELS.index(vowel)) * len(_FINALS)
        + _FINALS.index(final)
    )


@cache
def _letters(character: str) -> str:
    if not is_hangul(character):
        return character
    rest, final = divmod(ord(character) - ord("가"), len(_FINALS))
    initial, vowel = divmod(rest, len(_VOWELS))
    return _INITIALS[initial] + _VOWELS[vowel] + _FINALS[final]
