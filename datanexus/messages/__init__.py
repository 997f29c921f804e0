"""The catalogue of everything said to users: a folder a language, a file a topic."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from datanexus.messages.particles import decided

Language = Literal["ko", "en"]


@cache
def catalogue(language: Language, topic: str) -> Mapping[str, str]:
    return tomllib.loads((Path(__file__).parent / language / f"{topic}.toml").read_text("utf-8"))


def say(key: str, language: Language, /, **params: object) -> str:
    """The message `topic.name`, filled in. A parameter may itself be a `Message`, or a list, which is comma-joined."""
    topic, _, name = key.partition(".")
    template, spelt = catalogue(language, topic)[name], {k: _spell(v, language) for k, v in params.items()}
    return (decided(template, spelt) if language == "ko" else template).format_map(spelt)


@dataclass(frozen=True)
class Message:
    """Something to say, once the listener's language is known."""

    key: str
    params: Mapping[str, object] = field(default_factory=dict, hash=False)

    def text(self, language: Language = "en") -> str:
        return say(self.key, language, **self.params)


def _spell(value: object, language: Language) -> object:
    if isinstance(value, Message):
        return value.text(language)
    if isinstance(value, list | tuple):
        return ", ".join(str(_spell(item, language)) for item in value)
    return value


def language_of(text: str, default: Language = "en") -> Language:
    """Korean if the text holds Hangul, unless it is plainly an English sentence that quotes a Korean name."""
    words = [word for word in text.split() if any(c.isalpha() for c in word)]
    korean = [any("가" <= c <= "힣" or "ㄱ" <= c <= "ㅣ" for c in word) for word in words]
    if not words:
        return default
    lower_case = sum(word.isascii() and word.islower() for word in words)
    return "ko" if any(korean) and lower_case <= sum(korean) else "en"
