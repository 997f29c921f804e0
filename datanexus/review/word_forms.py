"""An unknown Korean word comes with whatever particle followed it. Stewards should see it once, and bare."""

from collections import Counter
from collections.abc import Iterable, Iterator

from datanexus.messages.particles import particle

SHORTEST_STEM = 2
_PLAIN = ("은/는", "을/를", "에서/에서", "이랑/랑")
_ALSO_ENDINGS = ("이/가", "과/와", "으로/로", "이야/야", "의/의", "도/도", "별/별")
"""Many nouns end so themselves: 객단가, 만족도, 사전협의."""


def forms(word: str) -> list[str]:
    word = word.casefold()
    return [word, *(particle(word, pair) for pair in (*_PLAIN, *_ALSO_ENDINGS))]


def grouped(counted: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
    """Most asked first. What could be the noun's own ending is taken off only if the rest was also seen bare."""
    plain = [(next(_stems(word, _PLAIN), word), count) for word, count in counted]
    seen, totals = {word for word, _ in plain}, Counter[str]()
    for word, count in plain:
        totals[next((stem for stem in _stems(word, _ALSO_ENDINGS) if stem in seen), word)] += count
    return totals.most_common()


def _stems(word: str, pairs: Iterable[str]) -> Iterator[str]:
    for pair in pairs:
        stems = (word.removesuffix(ending) for ending in pair.split("/") if word.endswith(ending))
        yield from (stem for stem in stems if len(stem) >= SHORTEST_STEM and particle(stem, pair) == word)
