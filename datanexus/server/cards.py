"""A review item as the HTTP interface gives it: all that deciding it needs, whatever its kind."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from datanexus.catalog import history
from datanexus.messages import Language, language_of, say
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Kind
from datanexus.ontology.fact import row_of
from datanexus.ontology.proposal import Proposal, ProposalKind
from datanexus.review.rulings import AMBIGUOUS
from datanexus.stores.ledger.edits import RecordedEdit
from datanexus.stores.ledger.queue import Item, State

Action = Literal["approve", "remap", "create", "correct", "reject"]


class Likeness(BaseModel):
    """A term or row that a doubtful name could mean."""

    iri: str
    label: str
    similarity: float
    kind: Kind | None
    definition: str | None
    broader: list[str]


class Change(BaseModel):
    subject: str
    added: tuple[str, ...]
    removed: tuple[str, ...]


class Card(BaseModel):
    id: int
    kind: ProposalKind
    state: State
    title: str
    weight: int = Field(description="How much waits on it.")
    actions: list[Action] = Field(description="The decisions that it takes.")
    evidence: tuple[str, ...]
    reason: str | None = None
    documents: list[str] = Field([], description="Those that the evidence comes from.")
    candidates: list[Likeness] = Field(description="Best first. Approving takes the first.")
    predicate: bool = Field(False, description="The doubtful name is a predicate.")
    teaches: bool = Field(description="Approving or remapping adds the name as a synonym, unless `once` is set.")
    new_type: str | None = Field(description="The term that a proposed new instance would stand under.")
    changes: list[Change] = Field(description="The first of the edits that approving makes.")
    change_count: int
    question: str | None = None
    previous: list[str] = Field([], description="The questions that this one follows up.")
    asker: str | None = None
    today: date | None = None
    reading: str | None = None
    sql: str | None = None
    text: str | None = Field(None, description="A draft's wording.")
    opened_at: datetime
    decided_by: str | None
    decided_at: datetime | None


def card(item: Item, ontology: Ontology, language: Language) -> Card:
    proposal, detail = item.proposal, item.proposal.detail
    shown = [RecordedEdit(0, edit, "", "", item.opened_at) for edit in proposal.edits[: history.SHOWN_EDITS]]
    spelling = language_of(proposal.title, language)
    candidates = [_likeness(each, ontology, language, spelling) for each in detail.get("candidates", ())]
    own = {
        "actions": _actions(proposal) if item.state == "open" else [],
        "candidates": candidates,
        "teaches": proposal.kind == "name"
        and detail["why"] not in AMBIGUOUS
        and any(not row_of(x.iri) for x in candidates),
        "new_type": detail.get("type") and ontology.label(detail["type"], language),
        "changes": [vars(each) for each in history.records(shown, ontology)],
        "change_count": len(proposal.edits),
    }
    if proposal.kind == "name":
        own["reason"] = say(
            f"enforcer.{detail['why']}", language, name=proposal.title, terms=[x.label for x in candidates]
        )
    elif "reasons" in detail:
        own["reason"] = detail["reasons"][language]
    elif "winner" in detail:
        own["reason"] = say(
            "console.warehouse_stands" if detail["winner"] == "warehouse" else "console.first_stands", language
        )
    return Card.model_validate({**detail, **vars(proposal), **vars(item), **own})


def _actions(proposal: Proposal) -> list[Action]:
    detail = proposal.detail
    match proposal.kind:
        case "name":
            nearness = [each["similarity"] for each in detail["candidates"]]
            tied = len(nearness) > 1 and nearness[0] == nearness[1]
            return ["remap", "create", "reject"] if tied else ["approve", "remap", "create", "reject"]
        case "conflict" if not proposal.edits:
            return ["approve"]
        case "orphan":
            return ["approve", "remap", "reject"]
        case "answer" | "report" | "draft" if not detail.get("previous"):
            return ["approve", "correct", "reject"]
    return ["approve", "reject"]


def _likeness(candidate: Mapping[str, Any], ontology: Ontology, language: Language, spelling: Language) -> Likeness:
    """Its label is in the language of the doubtful name, so that the two can be compared."""
    iri = candidate["uri"]
    term, row = ontology.glossary.predicates.get(iri) or ontology.term(iri), row_of(iri)
    return Likeness(
        iri=iri,
        label=term.label(spelling) if term.labels else candidate["label"],
        similarity=candidate["similarity"],
        kind=None if row else ontology.bindings.kinds.get(term.id),
        definition=term.definition(language),
        broader=[ontology.label(each, language) for each in (row[:1] if row else term.broader)],
    )
