"""Korean particles, whose form follows the sound before them."""

import re
import unicodedata
from collections.abc import Mapping

_SOUNDS = dict(zip("013678lmn", "영일삼육칠팔엘엠엔", strict=True))
_RIEUL = "\N{HANGUL JONGSEONG RIEUL}"
_PAIRS = {
    "은(는)": "은/는",
    "을(를)": "을/를",
    "이(가)": "이/가",
    "과(와)": "과/와",
    "(으)로": "으로/로",
    "(이)라": "이라/라",
}
_UNDECIDED = re.compile(rf"(\{{(\w+)\}}['\"`]?)({'|'.join(map(re.escape, _PAIRS))})")


def particle(word: str, pair: str) -> str:
    """The word with the particle that its last sound takes. `pair` gives the form after a consonant first: 은/는."""
    closed, _, open_ = pair.partition("/")
    last = next((character for character in reversed(word.lower()) if character.isalnum()), "")
    final = unicodedata.normalize("NFD", _SOUNDS.get(last, last))[2:]
    return word + (open_ if not final or (final == _RIEUL and open_ == "로") else closed)


def decided(template: str, params: Mapping[str, object]) -> str:
    """With 은(는) and its like settled after each Korean parameter. How a foreign word is said cannot be told."""

    def settle(match: re.Match[str]) -> str:
        last = str(params[match[2]]).rstrip("'\"")[-1:]
        return match[1] + particle(last, _PAIRS[match[3]])[1:] if "가" <= last <= "힣" else match[0]

    return _UNDECIDED.sub(settle, template)
