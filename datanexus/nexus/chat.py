"""What a user keeps and does around answers: conversations, pins, links and reports."""

import json
from dataclasses import dataclass, fields, replace
from datetime import date, datetime
from hashlib import sha256

from datanexus import router
from datanexus.answer import Status
from datanexus.errors import InputError, NotFoundError
from datanexus.nexus.asking import REMEMBERED_TURNS
from datanexus.nexus.offers import OfferDesk
from datanexus.ontology.proposal import Proposal
from datanexus.stores.ledger import conversations, pins, questions, queue
from datanexus.stores.ledger.conversations import Conversation
from datanexus.stores.ledger.pins import Pin
from datanexus.stores.ledger.questions import Asked

MAX_TURNS = 200
MAX_PINS = 100
MAX_TITLE_CHARACTERS = 200


@dataclass(frozen=True)
class Turn:
    """Its result was not kept: ask it again, with its `today` and `area`, and the turns before it as `previous`."""

    id: str
    question: str
    today: date
    area: str | None
    asked_at: datetime
    status: Status
    model_calls: int


@dataclass(frozen=True)
class Rerun:
    questions: tuple[str, ...]
    area: str | None


class ChatDesk(OfferDesk):
    """All of it is the caller's own. Another user's conversation or answer is not found, whatever the role."""

    def conversations(self, search: str = "", limit: int = 50, offset: int = 0) -> list[Conversation]:
        with self.stores.ledger.read() as tx:
            return conversations.listed(tx, self.caller.name, self.question(search).text, limit, offset)

    def turns(self, conversation: str) -> list[Turn]:
        return [Turn(*(getattr(each, part.name) for part in fields(Turn))) for each in self._turns(conversation)]

    def keep(self, conversation: str, title: str = "") -> None:
        """Lists it, as of its latest turn. Without a title it keeps its own, or takes its first question."""
        turns, title = self._turns(conversation), self.question(title).text
        with self.stores.ledger.write() as tx:
            conversations.keep(tx, turns[-1], (title or turns[0].question)[:MAX_TITLE_CHARACTERS], rename=bool(title))

    def drop(self, conversation: str) -> None:
        """Takes it off the list. Its questions stay in the audit."""
        with self.stores.ledger.write() as tx:
            if not conversations.drop(tx, self.caller.name, conversation):
                raise NotFoundError("chat.no_conversation")

    def questions_for(self, answer_id: str) -> Rerun:
        """The answer's question, after just those earlier ones that it builds on. A link discloses no others."""
        asked = self._asked(answer_id)
        before = (each.question for each in self._turns_before(asked))
        question, ontology = (
            self.question(asked.question, asked.today, previous=tuple(before), area=asked.area),
            self.ontology,
        )

        def meaning(previous: tuple[str, ...]) -> object:
            choice = next(router.choices(replace(question, previous=previous), ontology, self.stores))
            return choice.route, choice.template_id, choice.meaning

        meant = meaning(question.previous)
        tails = (question.previous[start:] for start in range(len(question.previous), 0, -1))
        needed = next((tail for tail in tails if meaning(tail) == meant), question.previous)
        return Rerun((*needed, asked.question), asked.area)

    def pins(self) -> list[Pin]:
        with self.stores.ledger.read() as tx:
            return pins.listed(tx, self.caller.name)

    def pin(self, answer_id: str) -> Pin:
        asked = self.questions_for(answer_id)
        pin = Pin(_digest(asked.area or "", *asked.questions), asked.questions, asked.area)
        with self.stores.ledger.write() as tx:
            pins.add(tx, self.caller.name, pin)
            if len(pins.listed(tx, self.caller.name)) > MAX_PINS:
                raise InputError("chat.too_many_pins", limit=MAX_PINS)
        return pin

    def unpin(self, pin_id: str) -> None:
        with self.stores.ledger.write() as tx:
            if not pins.drop(tx, self.caller.name, pin_id):
                raise NotFoundError("chat.no_pin")

    def report(self, answer_id: str, comment: str = "") -> None:
        """Tells the stewards that an answer is wrong. A second report on it replaces the first."""
        asked, comment = self._asked(answer_id), self.question(comment).text
        *previous, question = self.questions_for(answer_id).questions
        detail = {
            "question": question,
            "previous": previous,
            "today": asked.today.isoformat(),
            "sql": asked.query if _is_sql(asked) else None,
            "reading": asked.reading,
            "route": asked.route,
            "trust": asked.trust,
            "asker": asked.asker,
            "comment": comment,
        }
        key = _digest(asked.asker, *previous, question)
        proposal = Proposal("report", key, question, (comment,) if comment else (), detail=detail)
        with self.stores.ledger.write() as tx:
            queue.propose(tx, [proposal], reopen=("approved", "corrected", "rejected", "settled"))

    def _asked(self, answer_id: str) -> Asked:
        with self.stores.ledger.read() as tx:
            asked = questions.get(tx, answer_id)
        if asked is None or asked.asker != self.caller.name:
            raise NotFoundError("chat.no_answer")
        return asked

    def _turns(self, conversation: str) -> list[Asked]:
        with self.stores.ledger.read() as tx:
            if turns := questions.turns(tx, self.caller.name, conversation, MAX_TURNS):
                return turns
        raise NotFoundError("chat.no_conversation")

    def _turns_before(self, asked: Asked) -> list[Asked]:
        with self.stores.ledger.read() as tx:
            turns = questions.turns(tx, asked.asker, asked.conversation or "")
        return turns[: turns.index(asked)][-REMEMBERED_TURNS:]


def _is_sql(asked: Asked) -> bool:
    return asked.route in ("GOVERNED_SQL", "LLM_FALLBACK") and "MATCH" not in (asked.query or "").upper().split()[:2]


def _digest(*texts: str) -> str:
    return sha256(json.dumps(texts).encode()).hexdigest()[:24]
