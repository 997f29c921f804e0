"""Each question that was asked: the audit, the conversations, and the words that were not understood.

Results are not kept. Business data has one home, the warehouse, and access to it may since have changed.
"""

from collections.abc import Collection
from dataclasses import dataclass, fields
from datetime import date, datetime

from sqlalchemy import (
    Column,
    ColumnElement,
    Date,
    DateTime,
    Float,
    ForeignKey,
    Index,
    Integer,
    String,
    Table,
    delete,
    func,
    insert,
    select,
)

from datanexus.answer import Answer, Route, Status, Trust
from datanexus.answer.question import Question
from datanexus.stores.ledger.schema import MAX_KEY_CHARACTERS, Transaction, metadata, now

questions = Table(
    "questions",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("id", String, nullable=False, unique=True),
    Column("asked_at", DateTime, nullable=False, index=True),
    Column("asker", String, nullable=False),
    Column("conversation", String, index=True),
    Column("question", String, nullable=False),
    Column("today", Date, nullable=False),
    Column("area", String),
    Column("status", String, nullable=False),
    Column("route", String, nullable=False),
    Column("template_id", String),
    Column("trust", String),
    Column("reason", String),
    Column("reading", String),
    Column("query", String),
    Column("row_count", Integer, nullable=False),
    Column("model_calls", Integer, nullable=False),
    Column("cost", Float, nullable=False),
    Column("elapsed_ms", Float, nullable=False),
    Index(None, "asker", "asked_at"),
)
unknown_words = Table(
    "unknown_words",
    metadata,
    Column("word", String, primary_key=True),
    Column("question", String, ForeignKey("questions.id", ondelete="CASCADE"), primary_key=True, index=True),
)
_ADD_QUESTION, _ADD_WORDS = insert(questions), insert(unknown_words)


@dataclass(frozen=True)
class Asked:
    id: str
    asked_at: datetime
    asker: str
    conversation: str | None
    question: str
    today: date
    area: str | None
    status: Status
    route: Route
    template_id: str | None
    trust: Trust | None
    reason: str | None
    reading: str | None
    query: str | None
    row_count: int
    model_calls: int
    cost: float
    elapsed_ms: float


_ASKED = select(*(questions.c[each.name] for each in fields(Asked)))


def record(tx: Transaction, question: Question, answer: Answer) -> None:
    copied = ("id", "conversation", "status", "route", "template_id", "trust", "reading", "query", "model_calls")
    row = {name: getattr(answer, name) for name in (*copied, "elapsed_ms")} | {
        "asked_at": now(),
        "asker": question.caller.name,
        "question": question.text,
        "today": question.today,
        "area": question.area,
        "reason": answer.reason.code if answer.reason else None,
        "row_count": len(answer.rows),
        "cost": answer.usage.cost,
    }
    tx.execute(_ADD_QUESTION, row)
    if words := {word.casefold() for word in answer.unknown_words if len(word) <= MAX_KEY_CHARACTERS}:
        tx.execute(_ADD_WORDS, [{"word": word, "question": answer.id} for word in words])


def get(tx: Transaction, answer_id: str) -> Asked | None:
    return next(iter(_latest(tx, questions.c.id == answer_id, 1)), None)


def turns(tx: Transaction, asker: str, conversation: str, limit: int | None = None) -> list[Asked]:
    """The last turns of one user's conversation, oldest first. Nobody else's conversation can be named."""
    return _latest(tx, (questions.c.conversation == conversation) & (questions.c.asker == asker), limit)[::-1]


def since(tx: Transaction, moment: datetime, limit: int | None = None) -> list[Asked]:
    return _latest(tx, questions.c.asked_at >= moment, limit)


def stopped_askers(tx: Transaction) -> list[str]:
    """Those who have used a word that was not understood."""
    return list(tx.scalars(select(questions.c.asker).join_from(unknown_words, questions).distinct()))


def missing_words(tx: Transaction, but_askers: Collection[str]) -> list[tuple[str, int]]:
    """Each word with the number of questions in which it was not understood, most asked first."""
    word, count = unknown_words.c.word, func.count()
    query = select(word, count).group_by(word).order_by(count.desc(), word)
    if but_askers:
        query = query.join_from(unknown_words, questions).where(questions.c.asker.not_in(but_askers))
    return [(text, times) for text, times in tx.execute(query)]


def missing(tx: Transaction, words: Collection[str], but_askers: Collection[str], limit: int) -> list[Asked]:
    holding = select(unknown_words.c.question).where(unknown_words.c.word.in_(words))
    return _latest(tx, questions.c.id.in_(holding) & questions.c.asker.not_in(but_askers), limit)


def forget(tx: Transaction, before: datetime) -> None:
    tx.execute(delete(questions).where(questions.c.asked_at < before))


def _latest(tx: Transaction, which: ColumnElement[bool], limit: int | None) -> list[Asked]:
    return [Asked(*row) for row in tx.execute(_ASKED.where(which).order_by(questions.c.number.desc()).limit(limit))]
