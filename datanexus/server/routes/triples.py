"""Triples in, verdicts out, and the facts that were stored."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Form, Query, UploadFile
from pydantic import BaseModel, Field

from datanexus.enforcer.triple_file import BadLine
from datanexus.messages import Language
from datanexus.ontology.fact import Fact
from datanexus.ontology.triple import Standing, Verdict
from datanexus.server.parameters import Body, Limit, Line, Offset, PageLanguage, file_name
from datanexus.server.roles import Steward, Viewer
from datanexus.stores.ledger.triples import Rejection

MAX_LISTED = 1000

router = APIRouter(tags=["triples"])


class GivenTriple(Body):
    subject: str
    predicate: str
    object: str | bool | int | float = Field(description="A name, or a literal.")
    subject_type: str | None = Field(None, description="With it, an unknown subject is a proposed new instance.")
    object_type: str | None = None
    datatype: str | None = None
    valid_from: date | None = None
    valid_to: date | None = Field(None, description="The first day on which it no longer holds.")
    document: str | None = None
    passage: str | None = None
    evidence: str | None = None
    extractor: str | None = None


class GivenTriples(Body):
    triples: list[GivenTriple]
    dry_run: bool = Field(False, description="Judge them, and store nothing.")


class Malformed(BaseModel):
    line: int
    message: str


class Judged(BaseModel):
    tally: dict[Standing, int]
    verdicts: list[Verdict] = Field(description=f"The first {MAX_LISTED:,}.")
    malformed_count: int
    malformed: list[Malformed] = Field(description=f"The first {MAX_LISTED:,}.")


class Extracting(Body):
    document: Line


class CandidateTerm(BaseModel):
    name: str
    count: int = Field(description="The triples that were rejected for it.")


@router.post("/api/triples")
def submit(given: GivenTriples, nexus: Steward, language: PageLanguage) -> list[Verdict]:
    """A verdict for each, in order. A malformed triple stops all of them before any is stored."""
    triples = [each.model_dump(exclude_none=True) for each in given.triples]
    return nexus.triples.submit(triples, dry_run=given.dry_run, language=language)


@router.post("/api/triples/file")
def submit_file(
    file: UploadFile, nexus: Steward, language: PageLanguage, dry_run: Annotated[bool, Form()] = False
) -> Judged:
    """JSON Lines, a JSON array, CSV or xlsx. A malformed line is reported by its number, and the rest go on."""
    lines = nexus.triples.submit_file(file_name(file), file.file.read(), dry_run=dry_run, language=language)
    return _judged(lines, language)


@router.post("/api/triples/extraction")
def extract(given: Extracting, nexus: Steward, language: PageLanguage) -> Judged:
    """Extracts triples from a document and submits them. Prose is read only if a model is set."""
    return _judged(nexus.triples.extract([given.document], language=language).verdicts, language)


@router.get("/api/triples/rejections")
def rejections(nexus: Steward, limit: Limit = 100, offset: Offset = 0) -> list[Rejection]:
    """Latest first."""
    return nexus.triples.rejections(limit, offset)


@router.get("/api/triples/candidate-terms")
def candidate_terms(nexus: Steward, limit: Limit = 20) -> list[CandidateTerm]:
    """The unknown names for which most triples were rejected."""
    return [CandidateTerm(name=name, count=count) for name, count in nexus.triples.candidate_terms(limit)]


@router.get("/api/facts")
def facts(
    name: Annotated[Line, Query(min_length=1, description="A term, a named row or an identifier.")],
    nexus: Viewer,
    ended: Annotated[bool, Query(description="Superseded and retracted ones too.")] = False,
    limit: Limit = 200,
) -> list[Fact]:
    """The facts of which it is the subject or the object."""
    return nexus.triples.facts(name, ended=ended, limit=limit)


@router.delete("/api/facts/{fact}", status_code=204)
def retract(fact: int, nexus: Steward) -> None:
    """Ends a fact. It stays in the history."""
    nexus.triples.retract(fact)


def _judged(lines: Iterable[Verdict | BadLine], language: Language) -> Judged:
    tally, verdicts, bad = Counter[Standing](), list[Verdict](), []
    for line in lines:
        if isinstance(line, BadLine):
            bad.append(line)
            continue
        tally[line.status] += 1
        verdicts += [line] if len(verdicts) < MAX_LISTED else []
    malformed = [Malformed(line=each.line, message=each.error.message.text(language)) for each in bad[:MAX_LISTED]]
    return Judged(tally=tally, verdicts=verdicts, malformed_count=len(bad), malformed=malformed)
