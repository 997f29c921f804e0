"""Puts what an import suggests into the stewards' queue."""

import re
from collections.abc import Iterable, Sequence
from hashlib import sha256

from datanexus.errors import InputError, ProblemsError
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.edits import AmendTerm, Edit
from datanexus.ontology.proposal import Proposal
from datanexus.ontology.term import id_of
from datanexus.stores.ledger import queue
from datanexus.stores.ledger.queue import Item
from datanexus.stores.ledger.schema import Transaction
from datanexus.workspace.live import LiveOntology

MAX_EVIDENCE = 200
_WITHOUT_VALUES = ("dbt", "osi", "catalog")
"""The other sources can quote stored values, so a steward under a data policy is not shown what they propose."""


def proposal(
    subject: str, title: Message, edits: Iterable[Edit], evidence: Iterable[Message], ontology: Ontology
) -> Proposal:
    """Its key follows its edits, so a rejected proposal stays rejected and a later, different one is still put."""
    language, made = ontology.settings.language, tuple(edits)
    lines = tuple(dict.fromkeys(each.text(language) for each in evidence))[:MAX_EVIDENCE]
    key = sha256(repr((subject, made)).encode(errors="replace")).hexdigest()[:32]
    detail: dict[str, object] = {"subject": subject}
    if subject.partition(":")[0] in _WITHOUT_VALUES:
        named = ontology.bindings.kinds.keys() & re.findall(r"\w+", repr(made))
        detail["about"] = sorted(ontology.term(name).iri for name in named)
    return Proposal("binding", key, title.text(language), lines, made, detail)


def reserved_ids(waiting: Iterable[Item]) -> dict[str, str]:
    """The subject of the open proposal that names each term."""
    return {
        id_of(edit.iri): subject_of(item.proposal)
        for item in waiting
        for edit in item.proposal.edits
        if isinstance(edit, AmendTerm)
    }


def subject_of(made: Proposal) -> str:
    """Its source, a colon, and what it is about."""
    return str(made.detail.get("subject", ""))


def loadable(proposals: Sequence[Proposal], live: LiveOntology, notes: list[Message]) -> list[Proposal]:
    """Those that leave the workspace sound, each on top of those before it."""
    kept: list[Proposal] = []

    def admit(group: Sequence[Proposal]) -> None:
        try:
            live.trial(edit for each in (*kept, *group) for edit in each.edits)
        except InputError as error:
            if len(group) > 1:
                admit(group[: len(group) // 2])
                admit(group[len(group) // 2 :])
                return
            cause = error.problems[0].message if isinstance(error, ProblemsError) else error.message
            notes.append(Message("imports.left_out", {"name": group[0].title, "cause": cause}))
        else:
            kept.extend(group)

    if proposals:
        admit(proposals)
    return kept


def enqueue(tx: Transaction, proposals: Sequence[Proposal], actor: str) -> list[Item]:
    """Gives those that now wait. Each replaces an older one on the same subject."""
    ids, subjects = set(queue.propose(tx, proposals)), set(map(subject_of, proposals))
    waiting = queue.listed(tx, "binding", "open")
    for item in waiting:
        if item.id not in ids and subject_of(item.proposal) in subjects:
            queue.move(tx, item.id, "open", "settled", actor)
    return [item for item in waiting if item.id in ids]
