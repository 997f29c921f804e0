"""Asking a question."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from threading import Event
from time import perf_counter
from typing import TYPE_CHECKING
from uuid import uuid4

from datanexus.answer import Answer
from datanexus.answer.question import Progress, Question, unwatched
from datanexus.errors import InputError
from datanexus.nexus.desk import Desk, several
from datanexus.ontology import Ontology
from datanexus.stores.ledger import questions, queue
from datanexus.stores.ledger.schema import Transaction
from datanexus.stores.tracing import Tracing

if TYPE_CHECKING:
    from datanexus.router.choice import Classification

REMEMBERED_TURNS = 20
MAX_CONVERSATION_ID = 100


class AskingDesk(Desk):
    def ask(
        self,
        question: str,
        today: date | str | None = None,
        *,
        previous: Sequence[str] = (),
        conversation: str | None = None,
        area: str | None = None,
        cancel: Event | None = None,
        progress: Progress = unwatched,
    ) -> Answer:
        """A follow-up is read after the `previous` questions, or those of an earlier Answer's `conversation`."""
        from datanexus.router.truth import for_stewards

        turns = (*self._turns(conversation), *several(previous))
        earlier = [self.question(text).text for text in turns[-REMEMBERED_TURNS:]]
        asked = self.question(question, today, previous=tuple(earlier), area=area, cancel=cancel, progress=progress)
        answer = replace(self._answer(asked), id=uuid4().hex, conversation=conversation or uuid4().hex)

        def record(tx: Transaction) -> None:
            questions.record(tx, asked, answer)
            queue.propose(tx, map(for_stewards, answer.conflicts))

        self.stores.ledger.append(record)
        return answer

    def classify(
        self, question: str, today: date | str | None = None, *, previous: Sequence[str] = ()
    ) -> "Classification":
        """The route that the question would take. No query is run for its answer, and no model is called."""
        from datanexus import router

        return router.classify(self.question(question, today, previous=several(previous)), self.ontology, self.stores)

    def execute_template(self, template_id: str, params: Mapping[str, object]) -> Answer:
        from datanexus.nexus.templates import TemplateDesk

        return TemplateDesk(self.stores, self.caller).run(template_id, params)

    def under(self, ontology: Ontology) -> Callable[[Question], Answer]:
        """Answers as they would be with another ontology. The questions are not recorded."""
        return partial(self._answer, ontology=ontology)

    def _answer(self, question: Question, ontology: Ontology | None = None) -> Answer:
        from datanexus import router

        started = perf_counter()
        with self.stores.shared(Tracing).trace("question", input=question.text) as traced:
            answer = router.answer(question, ontology or self.ontology, self.stores)
            traced.update(output=answer.reading, status=answer.status, reason=answer.reason and answer.reason.code)
        return replace(answer, elapsed_ms=(perf_counter() - started) * 1000)

    def _turns(self, conversation: str | None) -> list[str]:
        if not conversation:
            return []
        if len(conversation) > MAX_CONVERSATION_ID or not conversation.isprintable():
            raise InputError("nexus.bad_conversation", limit=MAX_CONVERSATION_ID)
        with self.stores.ledger.read() as tx:
            return [turn.question for turn in questions.turns(tx, self.caller.name, conversation, REMEMBERED_TURNS)]
