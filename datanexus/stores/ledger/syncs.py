"""Each sync with DataHub as a job, and the newest event received for each aspect."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import JSON, BigInteger, Column, DateTime, Integer, String, Table, delete, insert, select, update

from datanexus.stores.batching import batches
from datanexus.stores.datahub.changes import AspectChange
from datanexus.stores.ledger.schema import Transaction, metadata, now
from datanexus.stores.ledger.upsert import upsert

Trigger = Literal["manual", "webhook", "poll", "schedule"]
Status = Literal["running", "succeeded", "held", "failed", "interrupted"]
JOBS_KEPT = 10_000

jobs = Table(
    "sync_jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("trigger", String, nullable=False),
    Column("source", String, nullable=False),
    Column("status", String, nullable=False, index=True),
    Column("started_at", DateTime, nullable=False),
    Column("finished_at", DateTime),
    Column("outcome", JSON, nullable=False),
    sqlite_autoincrement=True,
)

events = Table(
    "sync_events",
    metadata,
    Column("urn", String, primary_key=True),
    Column("aspect", String, primary_key=True),
    Column("value", JSON),
    Column("time", BigInteger, nullable=False),
)


@dataclass(frozen=True)
class SyncJob:
    id: int
    trigger: Trigger
    source: str
    status: Status
    started_at: datetime
    finished_at: datetime | None
    added: int = 0
    changed: int = 0
    removed: int = 0
    held: int = 0
    proposed: int = 0
    personal: int = 0
    """Attributes newly marked as personal data."""
    strategy: str | None = None
    error: str | None = None


def start(tx: Transaction, trigger: Trigger, source: str) -> int:
    row = {"trigger": trigger, "source": source, "status": "running", "started_at": now(), "outcome": {}}
    return int(tx.execute(insert(jobs).returning(jobs.c.id), row).scalar_one())


def finish(tx: Transaction, job_id: int, status: Status, **outcome: Any) -> SyncJob:
    """An earlier job that still counts as running has most likely been killed; if not, it will say so when it ends."""
    tx.execute(update(jobs).where(jobs.c.id < job_id, jobs.c.status == "running").values(status="interrupted"))
    tx.execute(delete(jobs).where(jobs.c.id <= job_id - JOBS_KEPT))
    ending = update(jobs).where(jobs.c.id == job_id).values(status=status, finished_at=now(), outcome=outcome)
    return _job(tx.execute(ending.returning(jobs)).one())


def listed(tx: Transaction, limit: int, offset: int = 0) -> list[SyncJob]:
    return [_job(row) for row in tx.execute(select(jobs).order_by(jobs.c.id.desc()).limit(limit).offset(offset))]


def received(tx: Transaction, urns: Collection[str]) -> list[AspectChange]:
    queries = (select(events).where(events.c.urn.in_(batch)) for batch in batches(list(urns)))
    return [AspectChange(*row) for query in queries for row in tx.execute(query)]


def keep_newest(tx: Transaction, changes: Iterable[AspectChange]) -> None:
    statement = upsert(tx, events)
    fresh = {"value": statement.excluded.value, "time": statement.excluded.time}
    newer = statement.on_conflict_do_update(
        index_elements=["urn", "aspect"], set_=fresh, where=events.c.time <= statement.excluded.time
    )
    for change in changes:
        tx.execute(newer, vars(change))


def _job(row: Any) -> SyncJob:
    return SyncJob(*row[:-1], **row.outcome)
