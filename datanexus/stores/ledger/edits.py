"""Edits to the ontology, in the order in which they were made.

`save` deletes none of them, since another host may still run on older files. It puts a mark on the last one and in
the files, and each host lays over its files only the edits that come after their marks.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any, get_args

from pydantic import TypeAdapter
from sqlalchemy import JSON, URL, Column, DateTime, Integer, String, Table, delete, event, func, insert, select, update

from datanexus.errors import ConflictError
from datanexus.ontology.edits import AmendTerm, Edit, PutBinding, PutTerm
from datanexus.ontology.term import from_plain
from datanexus.stores.ledger import revisions
from datanexus.stores.ledger.schema import Transaction, metadata, now

TOPIC = "edits"

edits = Table(
    "edits",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("edit", JSON, nullable=False),
    Column("actor", String, nullable=False),
    Column("origin", String, nullable=False, index=True),
    Column("made_at", DateTime, nullable=False),
    Column("subject", String, nullable=False, index=True),
    Column("save_mark", String, index=True),
    sqlite_autoincrement=True,
)


@dataclass(frozen=True)
class RecordedEdit:
    id: int
    edit: Edit
    actor: str
    origin: str
    made_at: datetime


@dataclass
class Announcement:
    """The newest revision that this process has made, which it can read without asking the database."""

    revision: int = 0


@cache
def announcement(ledger: URL) -> Announcement:
    return Announcement()


def record(tx: Transaction, made: Iterable[Edit], actor: str, origin: str, *, after: int | None = None) -> None:
    """`origin`, such as "review:12", is the handle by which they can be undone.

    `after` is the revision against which they were checked; if another edit has come since, none is recorded.
    """
    shared = {"actor": actor, "origin": origin, "made_at": now()}
    if rows := [{"edit": dump(edit), "subject": _subject(edit), **shared} for edit in made]:
        if begin(tx) - 1 != after and after is not None:
            raise ConflictError("glossary.changed_meanwhile")
        tx.execute(insert(edits), rows)


def begin(tx: Transaction) -> int:
    """Takes the next revision. No one else can edit until the transaction ends."""
    latest = announcement(tx.engine.url)
    revision = latest.revision = revisions.bump(tx, TOPIC)
    event.listen(tx, "rollback", lambda _: setattr(latest, "revision", revision - 1))
    return revision


def undo(tx: Transaction, origin: str) -> int:
    """How many edits were taken back."""
    begin(tx)
    saved = select(func.max(edits.c.id)).where(edits.c.save_mark.is_not(None)).scalar_subquery()
    if tx.scalar(select(edits.c.id).where(edits.c.origin == origin, edits.c.id <= saved).limit(1)):
        raise ConflictError("glossary.already_saved")
    return tx.execute(delete(edits).where(edits.c.origin == origin)).rowcount


def mark_saved(tx: Transaction, edit_id: int, fresh: str) -> str:
    """The edit's mark: `fresh`, unless it was the last of a save into another copy of the files."""
    marking = update(edits).where(edits.c.id == edit_id).values(save_mark=func.coalesce(edits.c.save_mark, fresh))
    return str(tx.execute(marking.returning(edits.c.save_mark)).scalar_one())


def unsaved_ids(tx: Transaction, marks: Collection[str]) -> list[int]:
    """The edits that files with these marks lack."""
    saved = select(func.coalesce(func.max(edits.c.id), 0)).where(edits.c.save_mark.in_(marks)).scalar_subquery()
    return list(tx.scalars(select(edits.c.id).where(edits.c.id > saved).order_by(edits.c.id)))


def recorded(tx: Transaction, first: int = 0) -> list[RecordedEdit]:
    return _recorded(tx, select(edits).where(edits.c.id >= first).order_by(edits.c.id))


def history(tx: Transaction, subjects: Collection[str], limit: int) -> list[RecordedEdit]:
    """The edits to these IRIs and binding keys, newest first."""
    return _recorded(tx, select(edits).where(edits.c.subject.in_(subjects)).order_by(edits.c.id.desc()).limit(limit))


def dump(edit: Edit) -> dict[str, Any]:
    kind = type(edit).__name__
    if isinstance(edit, PutTerm):
        # These come by the ten thousand, from a sync or an import.
        return {"kind": kind, "source": edit.source, "iri": edit.iri, "term": edit.term and edit.term.plain()}
    return {"kind": kind, **_adapter(kind).dump_python(edit, mode="json")}


def load(stored: dict[str, Any]) -> Edit:
    if stored["kind"] == PutTerm.__name__:
        return PutTerm(stored["source"], stored["iri"], stored["term"] and from_plain(stored["term"]))
    return _adapter(stored["kind"]).validate_python(stored)


def _recorded(tx: Transaction, query: Any) -> list[RecordedEdit]:
    return [RecordedEdit(id_, load(edit), *provenance) for id_, edit, *provenance, _, _ in tx.execute(query)]


def _subject(edit: Edit) -> str:
    if isinstance(edit, PutTerm | AmendTerm):
        return edit.iri
    if isinstance(edit, PutBinding):
        return edit.path[3] if edit.path[2:3] == ("attributes",) and edit.path[3:] else edit.path[:2][-1]
    return ""


@cache
def _adapter(kind: str) -> TypeAdapter[Edit]:
    return TypeAdapter(next(each for each in get_args(Edit) if each.__name__ == kind))
