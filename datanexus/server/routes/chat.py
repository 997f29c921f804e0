"""Asking a question, whole or as a stream of events."""

import asyncio
from datetime import date
from functools import partial

from fastapi import APIRouter, Request, Response
from pydantic import Field
from pydantic_core import to_json

from datanexus.answer import Answer
from datanexus.errors import Refusal
from datanexus.nexus.asking import REMEMBERED_TURNS
from datanexus.server.parameters import Body
from datanexus.server.roles import Viewer
from datanexus.server.streaming import EVENT_STREAM, AnswerStream
from datanexus.server.tenant import ThisTenant

_ONE_LINE = r"^[^\x00-\x1f]*$"

router = APIRouter(tags=["asking"])


class Asking(Body):
    question: str
    conversation: str | None = Field(
        None, max_length=100, pattern=_ONE_LINE, description="An earlier answer's `conversation`, to follow it up."
    )
    previous: list[str] = Field(
        [], max_length=REMEMBERED_TURNS, description="Earlier questions to read it after, oldest first."
    )
    today: date | None = Field(None, description="The day that relative dates are read against.")
    area: str | None = Field(None, max_length=200, pattern=_ONE_LINE, description="The business area to ask in.")


@router.post("/api/chat", response_model=Answer, responses={200: {"content": {EVENT_STREAM: {}}}})
async def chat(asking: Asking, nexus: Viewer, tenant: ThisTenant, request: Request) -> Response:
    """With `Accept: text/event-stream`, sends `progress` events and ends with an `answer` or an `error` event."""
    ask = partial(tenant.answering.ask, nexus, asking.question, **asking.model_dump(exclude={"question"}))
    if EVENT_STREAM in request.headers.get("accept", ""):
        nexus.question(asking.question, asking.today)
        return AnswerStream(ask)
    answering = asyncio.create_task(ask())
    # Once the body has been read, the only message left to receive says that the client has gone.
    leaving = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([answering, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not answering.done():
            raise Refusal("warehouse.cancelled")
        return Response(to_json(answering.result().to_json(), inf_nan_mode="null"), media_type="application/json")
    finally:
        answering.cancel()
        leaving.cancel()
