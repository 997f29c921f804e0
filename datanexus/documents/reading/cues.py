"""Finding the words of `cues.toml` in a question."""

import re
import tomllib
from pathlib import Path

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_CUES = {name: re.compile(rf"{each['ko']}|\b(?:{each['en']})", re.IGNORECASE) for name, each in _WORDS.items()}
_CUE_WORD = re.compile(rf"(?:{'|'.join(cue.pattern for cue in _CUES.values())})[^\W\d]*", re.IGNORECASE)


def cues_in(text: str) -> dict[str, re.Match[str]]:
    return {name: found for name, cue in _CUES.items() if (found := cue.search(text))}


def without_cues(text: str) -> str:
    return _CUE_WORD.sub(" ", text)
