"""Near misses. They only ever suggest: 총매출 and 순매출 are close too."""

from collections.abc import Iterable
from functools import lru_cache

from datanexus.language.hangul import jamo
from datanexus.language.text import plain
from datanexus.ontology import Ontology, depends_on


class Spellings:
    """Candidates, prepared for many look-ups."""

    def __init__(self, candidates: Iterable[str]) -> None:
        self._candidates = list(dict.fromkeys(candidates))
        self._letters = [_letters(candidate) for candidate in self._candidates]

    def near(self, text: str, limit: int = 3) -> list[tuple[int, str]]:
        """The candidates that are a slip away, or two for a long text, each after its distance, nearest first."""
        from rapidfuzz import distance, process

        letters = _letters(text)
        slips = 0 if len(letters) < 4 else 1 if len(letters) < 9 else 2
        found = process.extract(letters, self._letters, scorer=distance.OSA.distance, score_cutoff=slips, limit=limit)
        return [(int(edits), self._candidates[index]) for _, edits, index in found]


def nearest(text: str, candidates: Iterable[str], limit: int = 3) -> list[str]:
    return [candidate for _, candidate in Spellings(candidates).near(text, limit)]


def near_labels(text: str, ontology: Ontology, limit: int = 3) -> list[str]:
    return [label for _, label in ontology.derived(_labels).near(text, limit)]


@depends_on("labels")
def _labels(ontology: Ontology) -> Spellings:
    return Spellings(label.text for term in ontology.glossary for label in term.labels if label.kind != "hidden")


@lru_cache(maxsize=256)
def _letters(text: str) -> str:
    return jamo("".join(filter(str.isalnum, plain(text))))
