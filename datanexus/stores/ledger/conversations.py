"""The conversations that each user keeps. Their turns are in `questions`, and expire with them."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Column, ForeignKey, String, Table, delete, select

from datanexus.stores.ledger.questions import Asked, questions
from datanexus.stores.ledger.schema import Transaction, metadata
from datanexus.stores.ledger.upsert import upsert

conversations = Table(
    "conversations",
    metadata,
    Column("owner", String, primary_key=True),
    Column("id", String, primary_key=True),
    Column("title", String, nullable=False),
    Column("latest_turn", String, ForeignKey("questions.id", ondelete="CASCADE"), nullable=False, index=True),
)


@dataclass(frozen=True)
class Conversation:
    id: str
    title: str
    last_asked_at: datetime


def keep(tx: Transaction, latest: Asked, title: str, *, rename: bool) -> None:
    """It lasts as long as the `latest` of its turns."""
    row = {"owner": latest.asker, "id": latest.conversation, "title": title, "latest_turn": latest.id}
    changed = {name: row[name] for name in (("latest_turn", "title") if rename else ("latest_turn",))}
    tx.execute(upsert(tx, conversations).on_conflict_do_update(index_elements=["owner", "id"], set_=changed), row)


def listed(tx: Transaction, owner: str, search: str, limit: int, offset: int) -> list[Conversation]:
    """Latest first. `search` is looked for in the title and in each question."""
    query = (
        select(conversations.c.id, conversations.c.title, questions.c.asked_at)
        .join_from(conversations, questions)
        .where(conversations.c.owner == owner)
    )
    if search:
        turn = questions.alias()
        asking = select(turn.c.conversation).where(
            turn.c.asker == owner, turn.c.question.icontains(search, autoescape=True)
        )
        query = query.where(conversations.c.title.icontains(search, autoescape=True) | conversations.c.id.in_(asking))
    return [
        Conversation(*row) for row in tx.execute(query.order_by(questions.c.number.desc()).limit(limit).offset(offset))
    ]


def drop(tx: Transaction, owner: str, conversation: str) -> bool:
    chosen = delete(conversations).where(conversations.c.owner == owner, conversations.c.id == conversation)
    return tx.execute(chosen).rowcount > 0
