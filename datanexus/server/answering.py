"""Runs questions off the event loop, so that those waiting for the model never hold up the rest."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import BoundedSemaphore, Event
from typing import Any

from datanexus.answer import Answer
from datanexus.answer.question import Progress, unwatched
from datanexus.errors import ServiceError
from datanexus.nexus import Nexus
from datanexus.server.metrics import Metrics

MAX_OTHER_QUESTIONS = 32
"""Threads beyond those that may be waiting for the model."""


class Answering:
    def __init__(self, model_questions: int, metrics: Metrics) -> None:
        self._threads = ThreadPoolExecutor(model_questions + MAX_OTHER_QUESTIONS, "question")
        self._model_seats = BoundedSemaphore(model_questions)
        self._metrics = metrics

    async def ask(self, nexus: Nexus, question: str, progress: Progress = unwatched, **context: Any) -> Answer:
        """`nexus.ask`, counted in the metrics. Cancelling the task cancels the question's query or model call."""
        return await self.cancellable(lambda cancel: self._ask(nexus, question, progress, cancel, context))

    async def cancellable(self, work: Callable[[Event], Answer]) -> Answer:
        """Cancelling the task sets the event."""
        cancel = Event()
        try:
            return await asyncio.wrap_future(self._threads.submit(work, cancel))
        finally:
            cancel.set()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def _ask(self, nexus: Nexus, question: str, progress: Progress, cancel: Event, context: dict[str, Any]) -> Answer:
        seated = False

        def watch(stage: str, detail: str) -> None:
            nonlocal seated
            if stage == "model" and not seated:
                held.enter_context(self._model_seat())
                seated = True
            progress(stage, detail)

        with ExitStack() as held, self._metrics.in_progress.track_inprogress():
            answer = nexus.ask(question, cancel=cancel, progress=watch, **context)
        self._metrics.count_answer(answer)
        return answer

    @contextmanager
    def _model_seat(self) -> Iterator[None]:
        if not self._model_seats.acquire(blocking=False):
            raise ServiceError("server.model_busy")
        try:
            yield
        finally:
            self._model_seats.release()
