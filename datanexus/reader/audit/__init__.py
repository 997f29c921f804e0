"""Last checks on a plan, against the words that it was read from."""

from datanexus.reader.audit import (
    conjuncts,
    contradictions,
    fillers,
    nouns,
    operators,
    owners,
    rankings,
    references,
    scopes,
    speech,
    tenses,
    unasked,
    verbs,
)
from datanexus.reader.audit.check import CHECKS
from datanexus.reader.decided import Decided
from datanexus.reader.doubts import Unmet

__all__ = [
    "audit",
    "conjuncts",
    "contradictions",
    "fillers",
    "nouns",
    "operators",
    "owners",
    "rankings",
    "references",
    "scopes",
    "speech",
    "tenses",
    "unasked",
    "verbs",
]


def audit(decided: Decided) -> None:
    scene = decided.scene
    said = scene.said.union(*(each.meaning for each in scene.spoken("word")), (each.kind for each in scene.tokens))
    for tags, is_unmet in CHECKS:
        if (not tags or not tags.isdisjoint(said)) and is_unmet(decided):
            raise Unmet(is_unmet.__name__.replace("_", " "))
