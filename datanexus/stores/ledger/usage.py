"""The questions that were asked, in sum."""

from datetime import datetime
from math import ceil

from sqlalchemy import func, select

from datanexus.answer import Route, Status
from datanexus.stores.ledger.questions import questions
from datanexus.stores.ledger.schema import Transaction


def outcomes(tx: Transaction, start: datetime, end: datetime) -> dict[tuple[Status, Route], int]:
    """How many questions ended in each way, from `start` until just before `end`."""
    asked_at, ended = questions.c.asked_at, (questions.c.status, questions.c.route)
    query = select(*ended, func.count()).where(asked_at >= start, asked_at < end).group_by(*ended)
    return {(status, route): count for status, route, count in tx.execute(query)}


def latency(tx: Transaction, start: datetime, share: float) -> float | None:
    """The milliseconds within which that share of the questions since `start` got their reply."""
    times = select(questions.c.elapsed_ms).where(questions.c.asked_at >= start)
    count = tx.execute(select(func.count()).select_from(times.subquery())).scalar_one()
    slower = count - ceil(count * share)
    found: float | None = tx.scalar(times.order_by(questions.c.elapsed_ms.desc()).offset(slower).limit(1))
    return found
