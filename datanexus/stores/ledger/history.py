"""The audit as an admin reads it: questions among queries and decisions, in the order of time."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Column, RowMapping, select

from datanexus.stores.ledger.audit import audit
from datanexus.stores.ledger.questions import questions
from datanexus.stores.ledger.schema import Transaction

_OF_A_QUESTION = ("question", "status", "route", "reason", "query", "row_count")


@dataclass(frozen=True)
class Event:
    at: datetime
    """In UTC."""
    actor: str
    action: str
    subject: str
    detail: Mapping[str, Any]


def latest(tx: Transaction, actor: str | None, limit: int, offset: int) -> list[Event]:
    def last_rows(moment: Column[Any], person: Column[Any]) -> list[RowMapping]:
        # Queries are recorded in batches of one moment, which PostgreSQL would order anew for each page.
        (number,) = moment.table.primary_key
        rows = select(moment.table).order_by(moment.desc(), number.desc()).limit(limit + offset)
        return list(tx.execute(rows.where(person == actor) if actor else rows).mappings())

    events = [
        Event(row["at"], row["actor"], row["action"], row["subject"], row["detail"])
        for row in last_rows(audit.c.at, audit.c.actor)
    ]
    events += [
        Event(row["asked_at"], row["asker"], "ask", f"answer:{row['id']}", {key: row[key] for key in _OF_A_QUESTION})
        for row in last_rows(questions.c.asked_at, questions.c.asker)
    ]
    return sorted(events, key=lambda event: event.at, reverse=True)[offset : offset + limit]
