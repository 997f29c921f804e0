"""Saved conversations and pinned questions; an answer's link, and reporting it."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from datanexus.nexus.chat import MAX_TITLE_CHARACTERS, Rerun, Turn
from datanexus.server.parameters import Body, Line, Text
from datanexus.server.roles import Viewer
from datanexus.stores.ledger.conversations import Conversation
from datanexus.stores.ledger.pins import Pin

router = APIRouter(tags=["conversations"])


class Keeping(Body):
    title: Text = Field("", description=f"Cut at {MAX_TITLE_CHARACTERS} characters. Left out, the title stays.")


class Pinning(Body):
    answer: Line = Field(description="An answer's `id`.")


class Reporting(Body):
    comment: Text = ""


@router.get("/api/conversations")
def conversations(
    nexus: Viewer,
    search: Line = "",
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> list[Conversation]:
    """The caller's saved conversations, latest first."""
    return nexus.chat.conversations(search, limit, offset)


@router.get("/api/conversations/{conversation}")
def conversation_turns(nexus: Viewer, conversation: Line) -> list[Turn]:
    """Its questions, oldest first. Results are never stored."""
    return nexus.chat.turns(conversation)


@router.put("/api/conversations/{conversation}", status_code=204)
def keep_conversation(nexus: Viewer, conversation: Line, keeping: Keeping) -> None:
    """Saves or renames it, as of its latest question."""
    nexus.chat.keep(conversation, keeping.title)


@router.delete("/api/conversations/{conversation}", status_code=204)
def drop_conversation(nexus: Viewer, conversation: Line) -> None:
    """Takes it off the caller's list. Its questions stay in the audit."""
    nexus.chat.drop(conversation)


@router.get("/api/pins")
def pins(nexus: Viewer) -> list[Pin]:
    """The caller's pinned questions, oldest first."""
    return nexus.chat.pins()


@router.post("/api/pins")
def pin(nexus: Viewer, pinning: Pinning) -> Pin:
    """Pins an answer's question. Doing it again changes nothing."""
    return nexus.chat.pin(pinning.answer)


@router.delete("/api/pins/{pin}", status_code=204)
def unpin(nexus: Viewer, pin: Line) -> None:
    """Removes one of the caller's pins."""
    nexus.chat.unpin(pin)


@router.get("/api/answers/{answer}/questions")
def questions_of_answer(nexus: Viewer, answer: Line) -> Rerun:
    """What to ask, in order, to get this answer anew: its question, after any that it follows up."""
    return nexus.chat.questions_for(answer)


@router.post("/api/answers/{answer}/report", status_code=204)
def report_answer(nexus: Viewer, answer: Line, reporting: Reporting) -> None:
    """Puts the question, its query and the comment in the stewards' queue."""
    nexus.chat.report(answer, reporting.comment)
