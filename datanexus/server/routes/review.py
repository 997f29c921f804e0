"""The stewards' queue: listing, deciding and undoing."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from datanexus.nexus.review import Backlog, Decided
from datanexus.ontology.proposal import ProposalKind
from datanexus.ontology.triple import Triple
from datanexus.review.recording import MAX_ID
from datanexus.review.rulings import Decision
from datanexus.server.cards import Action, Card, card
from datanexus.server.parameters import MAX_PAGE, Body, Limit, Line, Offset, PageLanguage, Sql, Text
from datanexus.server.roles import Steward
from datanexus.stores.ledger.audit import Entry
from datanexus.stores.ledger.queue import DECIDED

MAX_DRAFTED_TERMS = 50

router = APIRouter(prefix="/api/review", tags=["review"])


class CardPage(BaseModel):
    items: list[Card]
    total: int


class OneDecision(Body):
    item: int
    action: Action
    term: Line | None = Field(None, description="With remap, the term that is meant. With create, the broader term.")
    text: Sql | None = Field(None, description="With create, the label. With correct, the right SQL or wording.")
    definition: Text | None = Field(None, description="With create.")
    once: bool = Field(False, description="For a name: settle the waiting triples, but add no synonym.")


class Decisions(Body):
    decisions: list[OneDecision] = Field(min_length=1, max_length=MAX_PAGE)


class Undoing(Body):
    items: list[int] = Field(min_length=1)


class Drafted(BaseModel):
    count: int


@router.get("")
def list_items(
    nexus: Steward,
    language: PageLanguage,
    kind: Annotated[list[ProposalKind], Query(default_factory=list, description="Any of these. All, if left out.")],
    decided: bool = False,
    q: Annotated[Line, Query(description="A part of the title.")] = "",
    limit: Limit = 50,
    offset: Offset = 0,
) -> CardPage:
    """Open items come heaviest first, decided ones latest first."""
    page, ontology = nexus.review.page(kind, DECIDED if decided else ("open",), q, limit, offset), nexus.ontology
    return CardPage(items=[card(item, ontology, language) for item in page.items], total=page.total)


@router.get("/backlog")
def backlog(nexus: Steward) -> Backlog:
    """How many items of each kind wait, and since when."""
    return nexus.review.backlog()


@router.get("/trail")
def trail(
    nexus: Steward, item: Annotated[int | None, Query(ge=1, lt=MAX_ID)] = None, limit: Limit = 100, offset: Offset = 0
) -> list[Entry]:
    """Who decided or undid what, latest first."""
    return nexus.review.trail(item, limit, offset)


@router.get("/items/{item}")
def read_item(item: int, nexus: Steward, language: PageLanguage) -> Card:
    """One item, open or decided."""
    return card(nexus.review.item(item), nexus.ontology, language)


@router.get("/items/{item}/triples")
def waiting_triples(item: int, nexus: Steward, limit: Limit = 5) -> list[Triple]:
    """Some of the triples that wait on an item."""
    return nexus.triples.waiting_on(item, limit)


@router.post("/decisions")
def decide(given: Decisions, nexus: Steward) -> Decided:
    """Makes all of the decisions, in order, or none. If another steward was first, the status is 409."""
    return nexus.review.decide([Decision(**each.model_dump()) for each in given.decisions])


@router.post("/bindings")
def accept_bindings(nexus: Steward) -> Decided:
    """Approves every proposed binding that waits, or none."""
    waiting = nexus.review.items("binding", limit=None)
    return nexus.review.approve(sorted(item.id for item in waiting))


@router.post("/undo", status_code=204)
def undo(given: Undoing, nexus: Steward) -> None:
    """Opens decided items again, and takes back their edits and the facts that they let in."""
    nexus.review.undo(given.items)


@router.post("/drafts")
def draft(nexus: Steward, limit: Annotated[int, Query(ge=1, le=MAX_DRAFTED_TERMS)] = 10) -> Drafted:
    """Has the model draft definitions, synonyms and translations for that many bare terms."""
    return Drafted(count=nexus.review.draft(limit))
