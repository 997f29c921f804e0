"""The words that stopped questions."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from datanexus.catalog.browsing import Entry
from datanexus.nexus.words import Taught
from datanexus.server.parameters import Body, Limit, Line, PageLanguage
from datanexus.server.roles import Steward

router = APIRouter(prefix="/api/words", tags=["review"])


class UnknownWord(BaseModel):
    word: str
    count: int = Field(description="The questions that it stopped.")
    examples: tuple[str, ...]
    suggestions: list[Entry] = Field(description="Terms with a label like it.")


class Word(Body):
    word: Line


class Teaching(Word):
    term: Line = Field(description="An id, IRI or label.")
    spelling: Line | None = Field(None, description="The synonym to add, if the word is only a part of it.")
    dry_run: bool = Field(False, description="Count the questions that it would fix, and store nothing.")


class SetAside(BaseModel):
    item: int = Field(description="The review item by which it can be undone.")


@router.get("")
def missing_words(nexus: Steward, language: PageLanguage, limit: Limit = 50) -> list[UnknownWord]:
    """Most asked first."""
    return [
        UnknownWord(**vars(each), suggestions=nexus.words.likely(each.word, language))
        for each in nexus.words.missing(limit)
    ]


@router.post("/synonyms")
def teach(given: Teaching, nexus: Steward) -> Taught:
    """Makes the word a synonym of the term, and counts the stopped questions that are now understood."""
    return nexus.words.teach(given.word, given.term, spelling=given.spelling, dry_run=given.dry_run)


@router.post("/set-aside")
def set_aside(given: Word, nexus: Steward) -> SetAside:
    """Takes a word that should be no synonym off the list."""
    return SetAside(item=nexus.words.set_aside(given.word))
