"""An answer as server-sent events: its progress, then itself or an error."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine
from time import monotonic
from typing import Any

from fastapi import Response
from pydantic_core import to_json
from starlette.requests import HTTPConnection
from starlette.types import Receive, Scope, Send

from datanexus.answer import Answer
from datanexus.answer.question import Progress
from datanexus.errors import NexusError
from datanexus.server.failures import described, language_asked

KEEP_ALIVE_SECONDS = 15
GATHER_SECONDS = 0.05
"""Progress is sent this often, so that of a quick answer travels with it and never wakes the event loop."""
EVENT_STREAM = "text/event-stream"
_HEADERS = [(b"content-type", f"{EVENT_STREAM}; charset=utf-8".encode()), (b"x-accel-buffering", b"no")]


class AnswerStream(Response):
    """Starlette's `StreamingResponse` costs a task group for each request and a packet for each event."""

    def __init__(self, ask: Callable[[Progress], Coroutine[Any, Any, Answer]]) -> None:
        super().__init__()
        self._ask = ask
        self._unsent: deque[bytes] = deque()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._tell("accepted", "")
        answering = asyncio.create_task(self._ask(self._tell))
        # Once the body has been read, the only message left to receive says that the client has gone.
        leaving = asyncio.ensure_future(receive())
        leaving.add_done_callback(lambda _: answering.cancel())
        try:
            await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            sent_at = monotonic()
            while not answering.done():
                if self._unsent or monotonic() - sent_at > KEEP_ALIVE_SECONDS:
                    events, sent_at = self._taken() or b": waiting\n\n", monotonic()
                    await send({"type": "http.response.body", "body": events, "more_body": True})
                await asyncio.wait([answering], timeout=GATHER_SECONDS)
            await send({"type": "http.response.body", "body": self._taken() + _ending(answering, scope)})
        finally:
            answering.cancel()
            leaving.cancel()

    def _tell(self, stage: str, detail: str) -> None:
        self._unsent.append(_event("progress", {"stage": stage, "detail": detail}))

    def _taken(self) -> bytes:
        return b"".join(self._unsent.popleft() for _ in range(len(self._unsent)))


def _ending(answering: "asyncio.Task[Answer]", scope: Scope) -> bytes:
    try:
        return b"" if answering.cancelled() else _event("answer", answering.result().to_json())
    except NexusError as error:
        return _event("error", described(error, language_asked(HTTPConnection(scope))))


def _event(name: str, data: object) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name.encode(), to_json(data, inf_nan_mode="null"))
