"""Findings as an answer."""

from collections.abc import Collection
from dataclasses import replace

from datanexus.answer import Answer, refused
from datanexus.answer.question import Question
from datanexus.documents import exact
from datanexus.documents.findings import Findings, search
from datanexus.documents.library import Shelf, visibility_of
from datanexus.documents.links import Step
from datanexus.documents.quoting import Quote, quoted, with_steps
from datanexus.documents.reading.cues import cues_in
from datanexus.documents.reading.intents import Template
from datanexus.documents.reading.matches import SPARE_WORDS, Match
from datanexus.documents.summary import summarise
from datanexus.documents.templates import walk
from datanexus.errors import Refusal, ServiceError
from datanexus.messages import Message, say
from datanexus.ontology import Ontology
from datanexus.ontology.passage import Passage, PassageKind
from datanexus.stores.model import Meter

PASSAGES = 5
FOLLOWED = 3
"""How many of the passages found lead on through the graph."""
_ONWARD: dict[tuple[PassageKind, str], Template] = {
    ("requirement", "trace"): "REQUIREMENT_TRACE",
    ("requirement", "test"): "REQUIREMENT_TESTS",
    ("requirement", "verify"): "REQUIREMENT_TESTS",
    ("requirement", "decompose"): "REQUIREMENT_DECOMPOSITION",
    ("requirement", "child"): "REQUIREMENT_CHILDREN",
    ("requirement", "parent"): "REQUIREMENT_PARENTS",
    ("test", "requirement"): "TEST_REQUIREMENTS",
    ("component", "requirement"): "COMPONENT_REQUIREMENTS",
    ("article", "implement"): "ARTICLE_IMPLEMENTED_BY",
    ("article", "cite"): "ARTICLE_CITES",
}
"""The template that a kind of passage leads on by, when the question holds that cue."""


def answer(match: Match, question: Question, ontology: Ontology, shelf: Shelf) -> Answer:
    found = exact.answer(match, question, ontology, shelf)
    if found.status != "answered":
        return _with_access_note(found, question, shelf)
    if match.template_id == "DOCUMENT_LOOKUP" and len(match.spare) > SPARE_WORDS:
        return present(
            search(question, ontology, shelf, PASSAGES + len(found.citations), True), question, ontology, shelf
        )
    if match.template_id == "DOCUMENT_LOOKUP":
        return _summarised(found, question, shelf, Meter.of(question, "documents")) if match.spare else found
    return found if found.citations or not match.references else _from_similar(found, match, question, ontology, shelf)


def present(findings: Findings, question: Question, ontology: Ontology, shelf: Shelf) -> Answer:
    meter = findings.meter or Meter.of(question, "documents")
    notes = findings.notes
    if not findings.hits:
        error = Refusal("documents.no_hits" if shelf.documents else "documents.no_documents")
        declined = replace(refused("DOCUMENT_SEARCH", error, question.language), notes=notes)
        return meter.stamp(_with_access_note(declined, question, shelf))
    cues = cues_in(question.text)
    steps = [step for hit in findings.hits[:FOLLOWED] for step in _onward(hit.passage, cues, shelf)]
    reached = [Quote(step.reached) for step in steps if step.reached][: 2 * PASSAGES]
    quotes = list(dict.fromkeys([*(Quote(hit.passage, hit.provision) for hit in findings.hits), *reached]))
    found = quoted(
        quotes, question, ontology, template_id="PASSAGE_SEARCH", confidence=round(findings.coverage, 2), notes=notes
    )
    return _summarised(with_steps(found, steps), question, shelf, meter)


def _onward(passage: Passage, cues: Collection[str], shelf: Shelf) -> list[Step]:
    fitting = (template for (kind, cue), template in _ONWARD.items() if kind == passage.kind and cue in cues)
    return walk(template, passage, shelf) if (template := next(fitting, None)) else []


def _with_access_note(declined: Answer, question: Question, shelf: Shelf) -> Answer:
    """The same note whether or not a closed collection holds the answer, so that it gives nothing away."""
    if declined.status != "refused" or not shelf.closed:
        return declined
    refusal = visibility_of(question.caller, shelf.stores).refusal(Message("documents.some_collections"))
    return replace(declined, notes=(*declined.notes, refusal.text(question.language)))


def _summarised(found: Answer, question: Question, shelf: Shelf, meter: Meter) -> Answer:
    """The passages stand as they are with no model, or when nothing that it wrote holds."""
    if not (model := shelf.stores.model):
        return found
    try:
        text, removed = summarise(found.citations, question, model, meter)
    except ServiceError as error:
        note = say("documents.without_model", question.language, cause=error.message)
        return meter.stamp(replace(found, notes=tuple(dict.fromkeys((*found.notes, note)))))
    if not text:
        return meter.stamp(replace(found, notes=(*found.notes, say("documents.no_summary", question.language))))
    notes = (say("documents.removed", question.language, count=removed),) if removed else ()
    return meter.stamp(replace(found, text=text, trust="model", notes=found.notes + notes))


def _from_similar(found: Answer, match: Match, question: Question, ontology: Ontology, shelf: Shelf) -> Answer:
    """When nothing is linked, shows the same links of passages on the same subject, apart from the answer itself."""
    origin = exact.resolve(match, shelf)[0][0].passage
    if origin.kind != "requirement":
        return found
    hits = search(replace(question, text=origin.title or origin.text[:200]), ontology, shelf, 2 * PASSAGES, False).hits
    similar = [hit.passage for hit in hits if hit.passage.kind == origin.kind and hit.passage.key != origin.key]
    steps = [step for each in similar[:FOLLOWED] for step in walk(match.template_id, each, shelf) if step.reached]
    pairs = list(dict.fromkeys(f"{step.origin.name} → {step.reached.name}" for step in steps if step.reached))
    return (
        replace(found, notes=(*found.notes, say("documents.similar", question.language, pairs=pairs)))
        if pairs
        else found
    )
