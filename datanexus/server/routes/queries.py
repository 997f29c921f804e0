"""SQL written by people and agents: running and checking it, and the verified questions."""

from datetime import date

from fastapi import APIRouter, Response
from pydantic import Field
from pydantic_core import to_json

from datanexus.answer import Answer
from datanexus.nexus.queries import Check, Verified
from datanexus.server.parameters import Body, Sql, Text
from datanexus.server.roles import Steward, Viewer

router = APIRouter(tags=["queries"])


class GivenSql(Body):
    sql: Sql


class Checking(GivenSql):
    question: Text = Field("", description="Without it, only the rules on the SQL itself apply.")
    today: date | None = None


@router.post("/api/sql", response_model=Answer)
def run_sql(given: GivenSql, nexus: Viewer) -> Response:
    """Runs plain or semantic SQL through the gate, under the caller's data policies."""
    return Response(to_json(nexus.queries.sql(given.sql).to_json(), inf_nan_mode="null"), media_type="application/json")


@router.post("/api/sql/check")
def check_sql(given: Checking, nexus: Viewer) -> Check:
    """Judges SQL as an answer to a question."""
    return nexus.queries.check(given.question, given.sql, given.today)


@router.get("/api/verified")
def verified_questions(nexus: Steward) -> list[Verified]:
    """Each with why it is out of use, if it is."""
    return nexus.queries.verified()


@router.delete("/api/verified", status_code=204)
def forget_question(question: Text, nexus: Steward) -> None:
    """The question is no longer answered with that SQL."""
    nexus.queries.forget(question)
