"""An answer as server-sent events: its progress, then itself or an error."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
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
EVENT_STREAM = "text/event-stream"
_HEADERS = [(b"content-type", f"{EVENT_STREAM}; charset=utf-8".encode()), (b"x-accel-buffering", b"no")]


class AnswerStream(Response):
    """Starlette's `StreamingResponse` costs a task group for each request and a packet for each event."""

    def __init__(self, ask: Callable[[Progress], Coroutine[Any, Any, Answer]]) -> None:
        super().__init__()
        self._ask = ask
        self._unsent: list[bytes] = []
        self._news = asyncio.Event()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        loop = asyncio.get_running_loop()

        def progress(stage: str, detail: str) -> None:
            loop.call_soon_threadsafe(self._tell, stage, detail)

        answering = asyncio.create_task(self._ask(progress))
        answering.add_done_callback(lambda _: self._news.set())
        # Once the body has been read, the only message left to receive says that the client has gone.
        leaving = asyncio.ensure_future(receive())
        leaving.add_done_callback(lambda _: answering.cancel())
        try:
            await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            self._tell("accepted", "")
            while not answering.done():
                await send({"type": "http.response.body", "body": self._taken() or b": waiting\n\n", "more_body": True})
                with suppress(TimeoutError):
                    async with asyncio.timeout(KEEP_ALIVE_SECONDS):
                        await self._news.wait()
            await send({"type": "http.response.body", "body": self._taken() + _ending(answering, scope)})
        finally:
            answering.cancel()
            leaving.cancel()

    def _tell(self, stage: str, detail: str) -> None:
        self._unsent.append(_event("progress", {"stage": stage, "detail": detail}))
        self._news.set()

    def _taken(self) -> bytes:
        self._news.clear()
        events, self._unsent = self._unsent, []
        return b"".join(events)


def _ending(answering: "asyncio.Task[Answer]", scope: Scope) -> bytes:
    try:
        return b"" if answering.cancelled() else _event("answer", answering.result().to_json())
    except NexusError as error:
        return _event("error", described(error, language_asked(HTTPConnection(scope))))


def _event(name: str, data: object) -> bytes:
    return b"event: %s\ndata: %s\n\n" % (name.encode(), to_json(data, inf_nan_mode="null"))
