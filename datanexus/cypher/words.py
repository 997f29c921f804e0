"""The words that all templates share, read from `words.toml`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from datanexus.language.text import key


@cache
def section(name: str) -> dict[str, str]:
    listed: dict[str, str] = _file()[name]
    return listed


@cache
def listed(name: str) -> tuple[str, ...]:
    return tuple(word.strip() for word in section("lists")[name].split(",") if word.strip())


@cache
def keys(name: str) -> frozenset[str]:
    return frozenset(map(key, listed(name)))


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
