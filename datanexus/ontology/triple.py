"""A triple as it is submitted, and the enforcer's verdict on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from hashlib import blake2b
from typing import Literal

Standing = Literal["ACCEPT", "REMAP", "REVIEW", "REJECT"]
Action = Literal["STORE", "QUEUE", "DISCARD"]
ACTIONS: Mapping[Standing, Action] = {"ACCEPT": "STORE", "REMAP": "STORE", "REVIEW": "QUEUE", "REJECT": "DISCARD"}
"""From best to worst."""


@dataclass(frozen=True)
class Triple:
    subject: str
    predicate: str
    object: str
    subject_type: str | None = None
    object_type: str | None = None
    datatype: str | None = None
    valid_from: date | None = None
    valid_to: date | None = None
    """The first day on which it no longer holds."""
    document: str | None = None
    passage: str | None = None
    evidence: str | None = None
    extractor: str | None = None

    @cached_property
    def key(self) -> str:
        """The same triple from the same source has the same key, so submitting it again changes nothing."""
        parts = (getattr(self, name) or "" for name in self.__dataclass_fields__)
        return blake2b("\0".join(map(str, parts)).encode(), digest_size=16).hexdigest()

    def __str__(self) -> str:
        return f"{self.subject} — {self.predicate} → {self.object}"


@dataclass(frozen=True)
class Candidate:
    uri: str
    label: str
    similarity: float


@dataclass(frozen=True)
class Verdict:
    subject: str
    predicate: str
    object: str
    status: Standing
    action: Action
    subject_status: Standing
    predicate_status: Standing
    object_status: Standing
    subject_uri: str | None
    predicate_uri: str | None
    object_uri: str | None
    """With an inverse predicate, the three URIs state the fact turned round."""
    similarity_score: float
    reason: str
    candidates: tuple[Candidate, ...] = ()
    """For the first doubtful name, best first."""
    review_ids: tuple[int, ...] = field(default=())
