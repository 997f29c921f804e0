"""Sets aside, for a steward, the changes that would break something. The rest of a sync goes through."""

from collections.abc import Sequence
from hashlib import sha256

from datanexus.catalog.breakage import tried
from datanexus.catalog.datahub.listing import known_in
from datanexus.catalog.datahub.pulling import Pulled
from datanexus.catalog.datahub.terms import ORIGIN, VERSION, unstamped
from datanexus.errors import Problem
from datanexus.messages import say
from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.edits import AmendTerm, Edit
from datanexus.ontology.proposal import Proposal
from datanexus.ontology.term import Note, Term
from datanexus.workspace.assembly import Assembled

FEW_REMOVALS = 3
"""Beyond this, removing most of a source's terms at once looks like a cut-off file or a lost permission."""


def sift(pulled: Sequence[Pulled], state: Assembled, origin: str) -> tuple[list[Pulled], list[Proposal], Assembled]:
    """The changes that go through, the others as proposals, and the state that results."""
    removals = [each for each in pulled if not each.new]
    owned = sum(origin in term.texts(ORIGIN) for term in known_in(state.contents).values())
    held = []
    if len(removals) > max(FEW_REMOVALS, owned / 2):
        held.append(_mass_removal(removals, state.ontology))
        pulled = [each for each in pulled if each.new]
    passed: list[Pulled] = []
    batches = [pulled] if pulled else []
    while batches:
        batch = batches.pop()
        after, problems = tried(state, (edit for each in batch for edit in each.edits))
        if not problems:
            passed, state = [*passed, *batch], after
        elif len(batch) == 1:
            held.append(_held(batch[0], problems, state.ontology))
        else:
            batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
    return passed, held, state


def _held(change: Pulled, problems: Sequence[Problem], ontology: Ontology) -> Proposal:
    language = ontology.settings.language
    term = change.old or change.new or Term(change.urn)
    title = say("datahub.held_change" if change.new else "datahub.held_removal", language, term=term.label(language))
    version = "".join(change.new.texts(VERSION)) if change.new else "removed"
    evidence = tuple(problem.text(language) for problem in problems)
    edits = (*change.edits, *_keeping_bindings(change, ontology))
    return Proposal("held", f"{change.urn} {version}", title, evidence, edits, {"urns": [change.urn]}, weight=100)


def _keeping_bindings(change: Pulled, ontology: Ontology) -> list[Edit]:
    """So that approving takes DataHub's change and breaks nothing: a bound term keeps its name, or lives on locally."""
    named = [
        term for label in (change.new.labels if change.new else ()) for term in ontology.glossary.labelled(label.text)
    ]
    old = ontology.glossary.terms.get(change.old.iri) if change.old else None
    edits: list[Edit] = [
        AmendTerm(term.iri, Term(term.iri, notes=(Note(v.BOUND_AS, term.alias),)))
        for term in dict.fromkeys(filter(None, [old, *named]))
        if term.alias
    ]
    if old and change.old and not change.new and old.id in ontology.bindings.kinds:
        edits.append(AmendTerm(old.iri, unstamped(change.old)))
    return edits


def _mass_removal(removals: Sequence[Pulled], ontology: Ontology) -> Proposal:
    language, urns = ontology.settings.language, [each.urn for each in removals]
    return Proposal(
        "held",
        sha256(" ".join(urns).encode()).hexdigest(),
        say("datahub.held_removals", language, count=len(removals)),
        tuple(each.old.label(language) for each in removals[:50] if each.old),
        tuple(edit for each in removals for edit in (*each.edits, *_keeping_bindings(each, ontology))),
        {"urns": urns},
        weight=100,
    )
