"""The line to the model's server, which a cancelled question hangs up."""

import asyncio
from collections.abc import Coroutine, Iterator
from concurrent.futures import wait
from threading import Thread
from typing import Any, TypeVar

import openai

from datanexus.settings.model import ModelSettings
from datanexus.stores.model.endpoint import connect
from datanexus.stores.model.meter import Meter

T = TypeVar("T")
POLL_SECONDS = 0.05


class Line:
    """The client runs on an event loop of its own: a thread that waits for a silent server cannot be stopped."""

    def __init__(self, settings: ModelSettings) -> None:
        self.client = connect(settings)
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, name="model", daemon=True)
        self._thread.start()

    def wait(self, call: Coroutine[Any, Any, T], meter: Meter | None = None) -> T:
        task = asyncio.run_coroutine_threadsafe(call, self._loop)
        try:
            while meter and not wait([task], POLL_SECONDS).done:
                meter.stop_if_cancelled()
            return task.result()
        finally:
            task.cancel()

    def chunks(self, stream: openai.AsyncStream[T], meter: Meter) -> Iterator[T]:
        async def following() -> T | None:
            return await anext(stream, None)

        while (chunk := self.wait(following(), meter)) is not None:
            yield chunk

    def close(self) -> None:
        self.wait(self.client.close())
        self.wait(self._loop.shutdown_asyncgens())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
