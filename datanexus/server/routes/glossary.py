"""Browsing the glossary. A `name` is a term's id, its IRI, or a label that only it has."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from datanexus.catalog.browsing import Article, Branch, Entry, Neighbourhood, entry
from datanexus.catalog.history import EditRecord
from datanexus.ontology.bindings import Kind
from datanexus.server.parameters import Limit, Line, Offset, PageLanguage
from datanexus.server.roles import Steward, Viewer

MAX_DEPTH = 3
_FILE = "application/octet-stream"

router = APIRouter(prefix="/api/glossary", tags=["glossary"])


@router.get("/search")
def search_terms(q: Line, nexus: Viewer, language: PageLanguage, limit: Limit = 20) -> list[Entry]:
    """Whole labels first, then those that begin with the text, hold it, or are spelt nearly so."""
    return nexus.glossary.search(q, language, limit)


@router.get("/tree")
def tree(nexus: Viewer, language: PageLanguage, name: Line = "", limit: Limit = 200, offset: Offset = 0) -> Branch:
    """The terms directly under that one, or those under none."""
    return nexus.glossary.tree(name, language, limit, offset)


@router.get("/term")
def read_term(name: Line, nexus: Viewer, language: PageLanguage) -> Article:
    """Only a steward gets `binding` and `relationships`."""
    return nexus.glossary.term(name, language)


@router.get("/neighbourhood")
def neighbourhood(
    name: Line,
    nexus: Viewer,
    language: PageLanguage,
    depth: Annotated[int, Query(ge=1, le=MAX_DEPTH)] = 1,
    limit: Limit = 60,
) -> Neighbourhood:
    """The terms within that many links, by the glossary's links and by the bindings."""
    return nexus.glossary.neighbourhood(name, language, depth, limit)


@router.get("/bound")
def bound_terms(kind: Kind, nexus: Steward, language: PageLanguage) -> list[Entry]:
    """All the terms that are bound as that kind."""
    ontology = nexus.ontology
    names = (name for name, bound_as in ontology.bindings.kinds.items() if bound_as == kind)
    return [entry(ontology.term(name), ontology, language) for name in names]


@router.get("/predicates")
def predicates(nexus: Steward, language: PageLanguage) -> list[Entry]:
    """What a triple's predicate can be."""
    ontology = nexus.ontology
    return [entry(term, ontology, language) for term in ontology.glossary.predicates.values()]


@router.get("/history")
def history(name: Line, nexus: Steward, limit: Limit = 50) -> list[EditRecord]:
    """A term's edits that were made while running, latest first. Those made in the files are in git."""
    return nexus.glossary.history(name, limit)


@router.get("/export", response_class=Response, responses={200: {"content": {_FILE: {}}}})
def export(
    nexus: Steward,
    suffix: Annotated[Literal["ttl", "rdf", "nt", "jsonld", "csv", "xlsx"], Query(alias="format")] = "ttl",
) -> Response:
    """The whole glossary, as SKOS or as a spreadsheet."""
    named = {"Content-Disposition": f'attachment; filename="glossary.{suffix}"'}
    return Response(nexus.glossary.export(f".{suffix}"), media_type=_FILE, headers=named)
