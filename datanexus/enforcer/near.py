"""Labels that many names are nearly spelt like, found in one pass."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from datanexus.language.hangul import jamo
from datanexus.stores.batching import batches

THRESHOLD = 0.85
SHORTEST_WHERE_AN_EDIT_PASSES = 7
"""From this length on, one edit cannot bring the ratio under the threshold."""
CELLS = 20_000_000
"""Pairs compared at once; each takes a byte."""


class _Rule(NamedTuple):
    options: dict[str, Any]
    past_cutoff: int
    """The score that rapidfuzz gives every pair that is too far apart."""


_ALIKE = _Rule({"scorer": Indel.normalized_similarity, "score_cutoff": THRESHOLD - 1e-6, "score_multiplier": 100}, 0)
_ONE_EDIT = _Rule({"scorer": OSA.distance, "score_cutoff": 1}, 2)


class NearLabels:
    def __init__(self, labels: Collection[str]) -> None:
        self._by_characters = _Spellings({label: label for label in labels})
        self._by_jamo = _Spellings({jamo(label): label for label in labels})

    def of(self, names: Collection[str]) -> dict[str, dict[str, float]]:
        """For each name, the labels near it and how similar each is."""
        found: dict[str, dict[str, float]] = defaultdict(dict)
        hangul = {name: name for name in names if jamo(name) != name}
        for name, label in (*self._by_jamo.near({jamo(n): n for n in names}), *self._by_characters.alike(hangul)):
            found[name][label] = max(Indel.normalized_similarity(name, label, processor=way) for way in (None, jamo))
        return found


class _Spellings:
    """Spellings sorted by length, because only those of a like length can be near."""

    def __init__(self, labels: Mapping[str, str]) -> None:
        self._labels = labels
        self._sorted = sorted(labels, key=len)

    def alike(self, names: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        for length, group in groupby(sorted(names, key=len), len):
            stretch = (2 - THRESHOLD) / THRESHOLD
            choices = self._between(length / stretch - 1e-6, length * stretch + 1e-6)
            yield from ((names[name], self._labels[label]) for name, label in _pairs(group, choices, _ALIKE))

    def near(self, names: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        yield from self.alike(names)
        short = sorted((name for name in names if len(name) < SHORTEST_WHERE_AN_EDIT_PASSES), key=len)
        for length, group in groupby(short, len):
            pairs = _pairs(group, self._between(length - 1, length + 1), _ONE_EDIT)
            yield from ((names[name], self._labels[label]) for name, label in pairs)

    def _between(self, shortest: float, longest: float) -> Sequence[str]:
        return self._sorted[bisect_left(self._sorted, shortest, key=len) : bisect_right(self._sorted, longest, key=len)]


def _pairs(names: Iterable[str], choices: Sequence[str], rule: _Rule) -> Iterator[tuple[str, str]]:
    for batch in batches(names, CELLS // (len(choices) + 1) + 1):
        scores = process.cdist(batch, choices, dtype="uint8", workers=-1, **rule.options)
        near = (scores != rule.past_cutoff).nonzero()
        yield from ((batch[row], choices[column]) for row, column in zip(*near, strict=True))
