"""Turns a steward's decision on an item into what it changes."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from datanexus.answer.caller import Caller
from datanexus.answer.question import Question
from datanexus.errors import InputError
from datanexus.messages import language_of
from datanexus.ontology import Ontology
from datanexus.ontology.edits import AmendTerm, Edit
from datanexus.ontology.fact import row_of
from datanexus.review.teaching import named_term, new_term, synonym
from datanexus.stores import Stores
from datanexus.stores.ledger.queue import Item, State

AMBIGUOUS = ("shared", "namesakes", "deprecated")
"""A label that the glossary already has: one more synonym would not settle it."""


@dataclass(frozen=True)
class Decision:
    item: int
    action: Literal["approve", "remap", "create", "correct", "reject"]
    term: str | None = None
    """With remap, the term that is meant. With create, the new term's broader term."""
    text: str | None = None
    """With create, the new term's label. With correct, the right SQL or wording."""
    definition: str | None = None
    once: bool = False
    """With approve or remap of a name: settle the waiting triples, but add no synonym."""


@dataclass(frozen=True)
class Ruling:
    item: Item
    state: State
    edits: tuple[Edit, ...] = ()
    pin: str | None = None
    """The term that the waiting triples or facts now mean."""


def rule(decision: Decision, item: Item, ontology: Ontology, stores: Stores, steward: Caller) -> Ruling:
    proposal = item.proposal
    match proposal.kind, decision.action:
        case _, "reject":
            return Ruling(item, "rejected")
        case "name", "approve" if proposal.detail["why"] != "new":
            return replace(_remapped(_best_candidate(item), decision, item, ontology), state="approved")
        case "name", "approve" | "create":
            return _created(decision, item, ontology)
        case "name" | "orphan", "remap" if decision.term:
            return _remapped(decision.term, decision, item, ontology)
        case "answer" | "report", "correct" if decision.text and not proposal.detail.get("previous"):
            return Ruling(item, "corrected", (_verified(decision.text, item, ontology, stores, steward),))
        case "answer", "approve":
            return Ruling(item, "approved", (_verified(proposal.detail["sql"], item, ontology, stores, steward),))
        case "draft", "correct" if decision.text:
            return Ruling(item, "corrected", tuple(_reworded(edit, decision.text) for edit in proposal.edits))
        case _, "approve":
            return Ruling(item, "approved", proposal.edits)
    raise InputError("review.not_for_this_kind", id=item.id, action=decision.action, kind=proposal.kind)


def _best_candidate(item: Item) -> str:
    best, *rest = item.proposal.detail["candidates"]
    if tied := [each["uri"] for each in rest if each["similarity"] == best["similarity"]]:
        raise InputError("review.choose_one", id=item.id, terms=[best["uri"], *tied])
    return str(best["uri"])


def _remapped(name: str, decision: Decision, item: Item, ontology: Ontology) -> Ruling:
    proposal = item.proposal
    offered = [each["uri"] for each in proposal.detail.get("candidates", ()) if name in (each["uri"], each["label"])]
    if len(offered) == 1 and offered[0] not in ontology.glossary.terms:
        term = ontology.term(offered[0])
    else:
        term = named_term(name, ontology)
    if proposal.kind == "name" and (term.iri in ontology.glossary.predicates) != proposal.detail["predicate"]:
        raise InputError("review.wrong_kind_of_term", name=proposal.title, term=name)
    teaches = proposal.kind == "name" and not decision.once and proposal.detail["why"] not in AMBIGUOUS
    return Ruling(
        item, "remapped", (synonym(proposal.title, term),) if teaches and not row_of(term.iri) else (), term.iri
    )


def _created(decision: Decision, item: Item, ontology: Ontology) -> Ruling:
    detail = item.proposal.detail
    edit = new_term(
        item.proposal.title,
        ontology,
        label=decision.text,
        broader=decision.term or detail["type"],
        definition=decision.definition,
        predicate=detail["predicate"],
    )
    return Ruling(item, "created", (edit,), edit.iri)


def _verified(sql: str, item: Item, ontology: Ontology, stores: Stores, steward: Caller) -> Edit:
    from datanexus.nl2sql.verified import vouch

    if item.proposal.detail.get("previous"):
        raise InputError("review.follow_up", id=item.id)
    text, asked_on = item.proposal.detail["question"], item.proposal.detail.get("today")
    today = date.fromisoformat(asked_on) if asked_on else ontology.settings.today()
    return vouch(Question(text, today, language_of(text), steward), sql, ontology, stores)


def _reworded(edit: Edit, text: str) -> Edit:
    """A draft adds one label or one definition."""
    if not isinstance(edit, AmendTerm) or edit.add is None:
        return edit
    labels = tuple(label._replace(text=text) for label in edit.add.labels)
    notes = tuple(note._replace(text=text) for note in edit.add.notes)
    return replace(edit, add=replace(edit.add, labels=labels, notes=notes))
