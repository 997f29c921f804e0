"""Starter questions, completions and subject areas."""

from typing import Annotated

from fastapi import APIRouter, Query

from datanexus.messages import Language
from datanexus.nexus.offers import SubjectArea
from datanexus.server.parameters import Line, PageLanguage
from datanexus.server.roles import Viewer

Count = Annotated[int, Query(ge=1, le=20)]

router = APIRouter(tags=["asking"])


@router.get("/api/starters")
def starters(nexus: Viewer, language: Language | None = None, count: Count = 6) -> list[str]:
    """Questions drawn from the ontology that the caller can have answered."""
    return nexus.chat.starters(language, count)


@router.get("/api/completions")
def completions(nexus: Viewer, text: Line, count: Count = 6) -> list[str]:
    """The text, with its last words completed to a term or to a value that the caller may see."""
    return nexus.chat.completions(text, count)


@router.get("/api/areas")
def areas(nexus: Viewer, language: PageLanguage) -> list[SubjectArea]:
    """The subject areas in which a question can be asked."""
    return nexus.chat.areas(language)
