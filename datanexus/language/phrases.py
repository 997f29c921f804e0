"""Finds many phrases in a text at once."""

from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

from ahocorasick_rs import AhoCorasick, Implementation

from datanexus.language.text import Text

T = TypeVar("T")
FEW_ADDED = 0.05


class Phrases(Generic[T]):
    def __init__(self, by_key: Mapping[str, T], earlier: "Phrases[T] | None" = None) -> None:
        """Building the automaton is the slow part, so an earlier one is kept while few phrases have been added."""
        self.by_key = by_key
        added = by_key.keys() - earlier._built_from.keys() if earlier else by_key.keys()
        if earlier and len(added) <= len(by_key) * FEW_ADDED:
            self._built_from: Mapping[str, T] = earlier._built_from
            self._automata: list[AhoCorasick] = [earlier._automata[0], _automaton(added)]
        else:
            self._built_from, self._automata = by_key, [_automaton(by_key)]

    def find(self, text: Text) -> list[tuple[int, int, T]]:
        """Each occurrence, overlaps included, as key offsets and what the phrase means. By end, the longest first."""
        spans = sorted(
            (end, start)
            for automaton in self._automata
            for _, start, end in automaton.find_matches_as_indexes(text.key, overlapping=True)
            if start in text.starts and end in text.ends
        )
        return [(start, end, self.by_key[key]) for end, start in spans if (key := text.key[start:end]) in self.by_key]


def _automaton(keys: Iterable[str]) -> AhoCorasick:
    return AhoCorasick([key for key in keys if key], implementation=Implementation.ContiguousNFA)
