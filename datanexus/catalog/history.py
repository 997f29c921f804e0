"""The ledger's edits as a person reads them."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from heapq import nsmallest
from itertools import chain

from datanexus.catalog.spelling import spelled
from datanexus.ontology import Ontology
from datanexus.ontology.edits import AmendTerm, PutBinding, PutTerm
from datanexus.ontology.term import Term
from datanexus.stores.ledger.edits import RecordedEdit
from datanexus.workspace.contents import Contents

SHOWN_EDITS = 20


@dataclass(frozen=True)
class EditRecord:
    id: int
    subject: str
    """A term's label, a place in the bindings, or a verified question."""
    actor: str
    origin: str
    made_at: datetime
    added: tuple[str, ...]
    removed: tuple[str, ...]


@dataclass(frozen=True)
class Unsaved:
    """The edits of one sync, import, approval or form, which are discarded together."""

    origin: str
    actor: str
    made_at: datetime
    count: int
    edits: tuple[EditRecord, ...]
    """The first few, with terms before a vocabulary's headers and blank nodes."""


def records(
    recorded: Sequence[RecordedEdit], ontology: Ontology, files: Contents | None = None
) -> Iterator[EditRecord]:
    """Takes them oldest first. A term that was put whole is shown as what differs from the time before."""
    earlier: dict[tuple[str, str], Term | None] = {}
    language = ontology.settings.language
    for each in recorded:
        match edit := each.edit:
            case PutTerm(source, iri, new):
                old = earlier.get((source, iri), files.sources.get(source, {}).get(iri) if files else None)
                earlier[source, iri] = new
                old, new = old or Term(iri), new or Term(iri)
                subject = ontology.term(iri).merged(new).merged(old).label(language)
                added, removed = spelled(new.without(old)), spelled(old.without(new))
            case AmendTerm(iri, add, remove):
                subject = ontology.term(iri).merged(add or Term(iri)).label(language)
                added, removed = spelled(add or Term(iri)), spelled(remove or Term(iri))
            case PutBinding(path, body):
                subject = ".".join(path)
                added, removed = ((), (subject,)) if body is None else ((_line(subject, body),), ())
            case _:
                subject = edit.question
                added, removed = ((edit.verified.sql,), ()) if edit.verified else ((), (subject,))
        yield EditRecord(each.id, subject, each.actor, each.origin, each.made_at, added, removed)


def unsaved(recorded: Sequence[RecordedEdit], ontology: Ontology, files: Contents) -> list[Unsaved]:
    """Latest first."""
    groups = defaultdict(list)
    for each in recorded:
        groups[each.origin].append(each)
    firsts = {origin: nsmallest(SHOWN_EDITS, group, key=_is_no_term) for origin, group in groups.items()}
    shown = sorted(chain(*firsts.values()), key=lambda each: each.id)
    read = {record.id: record for record in records(shown, ontology, files)}
    return [
        Unsaved(origin, group[0].actor, group[0].made_at, len(group), tuple(read[x.id] for x in firsts[origin]))
        for origin, group in reversed(groups.items())
    ]


def _is_no_term(recorded: RecordedEdit) -> bool:
    return isinstance(edit := recorded.edit, PutTerm) and edit.term is not None and not edit.term.is_term


def _line(place: str, body: object) -> str:
    return f"{place}: {json.dumps(body, ensure_ascii=False, default=str)}"
