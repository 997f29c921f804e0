"""Last checks on a plan, against the words that no rule needed."""

from datanexus.reader.audit import contradictions, fillers, owners, references, scopes, speech, tenses, traces, verbs
from datanexus.reader.audit.check import CHECKS
from datanexus.reader.decided import Decided
from datanexus.reader.doubts import Unmet

__all__ = [
    "audit",
    "contradictions",
    "fillers",
    "owners",
    "references",
    "scopes",
    "speech",
    "tenses",
    "traces",
    "verbs",
]


def audit(decided: Decided) -> None:
    said = decided.scene.said
    for tags, is_unmet in CHECKS:
        if (not tags or not tags.isdisjoint(said)) and is_unmet(decided):
            raise Unmet(is_unmet.__name__.replace("_", " "))
