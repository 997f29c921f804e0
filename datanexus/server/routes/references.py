"""What an answer refers to: the terms that it used and the passages that it cites."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query

from datanexus.catalog.browsing import Article
from datanexus.documents.context import Context
from datanexus.errors import InputError, NotFoundError
from datanexus.messages import Language
from datanexus.server.parameters import Line
from datanexus.server.roles import Viewer

MAX_TERMS = 50

router = APIRouter(tags=["asking"])


@dataclass(frozen=True)
class Definition:
    iri: str
    label: str
    definition: str | None
    owners: tuple[str, ...]
    synonyms: tuple[str, ...]
    broader: tuple[str, ...]
    deprecated: bool


@router.get("/api/terms")
def definitions(
    nexus: Viewer, name: Annotated[list[Line], Query(max_length=MAX_TERMS)], language: Language | None = None
) -> list[Definition]:
    """The definition and owners of each term named by IRI, id or label. One that the glossary lacks is left out."""
    found = []
    for each in dict.fromkeys(name):
        with suppress(NotFoundError, InputError):
            found.append(_definition(nexus.glossary.term(each, language)))
    return found


@router.get("/api/passages/{passage}")
def passage_in_context(nexus: Viewer, passage: Line) -> Context:
    """A citation's `passage`, with its neighbours, terms and links."""
    return nexus.docs.open(passage)


def _definition(article: Article) -> Definition:
    entry = article.entry
    others = (name.text for name in article.labels if name.kind != "hidden" and name.text != entry.label)
    synonyms, broader = tuple(dict.fromkeys(others)), tuple(each.label for each in article.broader)
    return Definition(entry.iri, entry.label, entry.definition, article.owners, synonyms, broader, entry.deprecated)
