"""Finds many phrases in a text at once."""

from collections.abc import Mapping
from typing import Generic, TypeVar

from ahocorasick_rs import AhoCorasick, Implementation

from datanexus.language.text import Text

T = TypeVar("T")


class Phrases(Generic[T]):
    def __init__(self, by_key: Mapping[str, T]) -> None:
        self.by_key = by_key
        keys = [key for key in by_key if key]
        self._meanings = [by_key[key] for key in keys]
        self._automaton = AhoCorasick(keys, implementation=Implementation.ContiguousNFA)

    def find(self, text: Text) -> list[tuple[int, int, T]]:
        """Each occurrence, overlaps included, as key offsets and what the phrase means."""
        return [
            (start, end, self._meanings[index])
            for index, start, end in self._automaton.find_matches_as_indexes(text.key, overlapping=True)
            if start in text.starts and end in text.ends
        ]
