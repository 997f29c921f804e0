"""Asking a question, whole or as a stream of events."""

import asyncio
from collections.abc import AsyncIterator
from datetime import date

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import to_json

from datanexus.answer import Answer
from datanexus.answer.question import Progress, unwatched
from datanexus.errors import NexusError, Refusal
from datanexus.messages import Language
from datanexus.nexus import Nexus
from datanexus.server.failures import described, language_asked
from datanexus.server.roles import Viewer
from datanexus.server.tenant import Tenant, ThisTenant

KEEP_ALIVE_SECONDS = 15
_STREAM = "text/event-stream"
_ONE_LINE = r"^[^\x00-\x1f]*$"

router = APIRouter(tags=["asking"])


class Asking(BaseModel):
    model_config = ConfigDict(extra="forbid")

    question: str
    conversation: str | None = Field(
        None, max_length=100, pattern=_ONE_LINE, description="An earlier answer's `conversation`, to follow it up."
    )
    today: date | None = Field(None, description="The day that relative dates are read against.")
    area: str | None = Field(None, max_length=200, pattern=_ONE_LINE, description="The business area to ask in.")


@router.post("/api/chat", response_model=Answer, responses={200: {"content": {_STREAM: {}}}})
async def chat(asking: Asking, nexus: Viewer, tenant: ThisTenant, request: Request) -> Response:
    """With `Accept: text/event-stream`, sends `progress` events and ends with an `answer` or an `error` event."""
    if _STREAM in request.headers.get("accept", ""):
        nexus.question(asking.question, asking.today)
        events = _events(tenant, nexus, asking, language_asked(request))
        return StreamingResponse(events, media_type=_STREAM, headers={"X-Accel-Buffering": "no"})
    answering = _begin(tenant, nexus, asking, unwatched)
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


async def _events(tenant: Tenant, nexus: Nexus, asking: Asking, language: Language) -> AsyncIterator[bytes]:
    loop = asyncio.get_running_loop()
    events: asyncio.Queue[bytes | None] = asyncio.Queue()

    def progress(stage: str, detail: str) -> None:
        loop.call_soon_threadsafe(events.put_nowait, _event("progress", {"stage": stage, "detail": detail}))

    yield _event("progress", {"stage": "accepted", "detail": ""})
    answering = _begin(tenant, nexus, asking, progress)
    answering.add_done_callback(lambda _: events.put_nowait(None))
    try:
        while event := await _next(events):
            yield event
        yield _event("answer", answering.result().to_json())
    except NexusError as error:
        yield _event("error", described(error, language))
    finally:
        answering.cancel()


def _begin(tenant: Tenant, nexus: Nexus, asking: Asking, progress: Progress) -> "asyncio.Task[Answer]":
    return asyncio.create_task(tenant.answering.ask(nexus, progress=progress, **asking.model_dump()))


async def _next(events: "asyncio.Queue[bytes | None]") -> bytes | None:
    try:
        async with asyncio.timeout(KEEP_ALIVE_SECONDS):
            return await events.get()
    except TimeoutError:
        return b": waiting\n\n"


def _event(name: str, data: object) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name.encode(), to_json(data, inf_nan_mode="null"))
