"""Something for a steward to decide."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from datanexus.ontology.edits import Edit

ProposalKind = Literal[
    "name",  # a doubtful name in triples
    "triple",  # a triple that conflicts with what is known
    "orphan",  # facts that lost a term
    "word",  # a word from questions that a steward made a synonym
    "draft",  # a model's definition, synonym or translation
    "binding",  # terms and bindings from an import or from DataHub
    "held",  # a glossary change that would break a binding
    "answer",  # a model's answer, or a saved query, to verify
    "report",  # a user says that an answer is wrong
    "conflict",  # two sources disagree
]


@dataclass(frozen=True)
class Proposal:
    kind: ProposalKind
    key: str
    """Proposals of one kind with one key are one decision."""
    title: str
    evidence: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()
    """What approving it does to the ontology."""
    detail: Mapping[str, Any] = field(default_factory=dict)
    """Plain JSON. An "answer" or "report" holds `question` and `sql`.

    Who may see the item follows from the `documents` that it quotes, the IRIs that it is `about`, and its `asker`.
    """
    weight: int = 1
    """How much waits on it. The queue shows the heaviest first."""
