"""The Hierarchy of Truth: where sources disagree the higher one stands, and the answer shows the loser."""

from collections.abc import Iterator
from dataclasses import replace

from datanexus.answer import Answer, Conflict
from datanexus.answer.question import Question
from datanexus.errors import ServiceError
from datanexus.messages import say
from datanexus.ontology import Ontology
from datanexus.ontology.plan import Plan
from datanexus.ontology.proposal import Proposal
from datanexus.stores import Stores
from datanexus.stores.ledger.schema import as_key


def settled(answer: Answer, meaning: object, question: Question, ontology: Ontology, stores: Stores) -> Answer:
    if answer.status != "answered" or "joining" not in ontology.settings.sources or answer.parts:
        return answer
    try:
        conflicts = tuple(dict.fromkeys(_conflicts(answer, meaning, question, ontology, stores)))
    except ServiceError as error:
        unchecked = say("router.sources_unchecked", question.language, cause=error.message)
        return replace(answer, notes=(*answer.notes, unchecked))
    notes = (say("router.sources_disagree", question.language, **_named(each)) for each in conflicts)
    return replace(answer, conflicts=conflicts, notes=(*answer.notes, *notes)) if conflicts else answer


def for_stewards(conflict: Conflict) -> Proposal:
    evidence = tuple(f"{claim.source}: {claim.text}" for claim in (conflict.winner, conflict.loser))
    if conflict.winner.authority == "warehouse":
        # The figure was computed for one user, and a steward may not be allowed to see it.
        evidence = evidence[1:]
    documents = [claim.document for claim in (conflict.winner, conflict.loser) if claim.document]
    detail = {"winner": conflict.winner.authority, "loser": conflict.loser.authority, "documents": documents}
    detail |= {"about": list(conflict.about)} if conflict.about else {}
    key = as_key(f"{conflict.loser.source} {conflict.loser.text}")
    return Proposal("conflict", key, conflict.subject, evidence, (), detail)


def _conflicts(
    answer: Answer, meaning: object, question: Question, ontology: Ontology, stores: Stores
) -> Iterator[Conflict]:
    if isinstance(meaning, Plan) and not meaning.groups:
        from datanexus.router.truth.figures import disputed_figures

        yield from disputed_figures(answer, meaning, question, ontology, stores)
    elif answer.route in ("CYPHER_TEMPLATE", "DOCUMENT_SEARCH"):
        from datanexus.router.truth.statements import disputed_statements

        yield from disputed_statements(answer, question, ontology, stores)


def _named(conflict: Conflict) -> dict[str, str]:
    loser, winner = conflict.loser, conflict.winner
    return {"loser": loser.source, "lost": loser.text, "winner": winner.source, "won": winner.text}
