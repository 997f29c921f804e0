"""Cypher from a model, for a question about terms and facts that no template covers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from datanexus.answer import Answer, refused
from datanexus.answer.question import Question
from datanexus.cypher import words
from datanexus.cypher.fitting import is_bound
from datanexus.cypher.library import Library
from datanexus.cypher.presenting import present
from datanexus.cypher.relations import relation_ids
from datanexus.cypher.running import Found, Visit
from datanexus.cypher.spans import Spans
from datanexus.cypher.statement import FUNCTIONS, Statement, parse
from datanexus.cypher.table import table_of
from datanexus.errors import InputError, NexusError, Refusal
from datanexus.language.labels import find_labels, longest
from datanexus.language.phrases import Phrases
from datanexus.language.text import Text, plain
from datanexus.messages import Message, say
from datanexus.ontology import Ontology
from datanexus.stores import Stores
from datanexus.stores.model.meter import Meter
from datanexus.stores.model.repair import DECLINING, Finding, Unsound, until_sound
from datanexus.stores.model.turns import system, user
from datanexus.stores.warehouse.visibility import visibility

MAX_GENERATED_STEPS = 10
MAX_RELATIONS_IN_PROMPT = 100
_KINDS = ("term", "metric", "entity", "attribute", "segment", "value", "role", "row", "identifier", "literal")


def concerns_graph(question: Question, ontology: Ontology) -> bool:
    """It speaks of the glossary, or names terms and relations of which the warehouse knows nothing."""
    iris = [iri for span in longest(find_labels(question.text, ontology)) for iri in span.iris]
    if _cues().find(Text(question.text)):
        return bool(iris) or not ontology.settings.database
    glossary = ontology.glossary
    unbound = [x for x in iris if not any(is_bound(each, ontology) for each in (x, *glossary.narrower(x)))]
    measured = any(ontology.term(iri).id in ontology.bindings.metrics for iri in iris)
    return bool(unbound) and not measured and any(_linked(iri, ontology) for iri in unbound)


def answer(question: Question, ontology: Ontology, stores: Stores) -> Answer:
    model, meter, visit = stores.model, Meter.of(question, "cypher"), Visit(question, ontology, stores)
    assert model
    try:
        terms = _terms(visit)
        values = {**terms, **_day(visit)}
        turns = [system(_instructions(ontology)), user(_request(terms, visit))]
        question.progress("model", "cypher")
        statement, found = until_sound(
            lambda corrections: model.chat([*turns, *corrections], meter),
            lambda cypher: _accepted(cypher, terms, values, visit),
            meter,
        )
    except NexusError as error:
        return meter.stamp(refused("LLM_FALLBACK", error, question.language))
    table = table_of(found, ontology, question.language, ordered=statement.ordered)
    shown = present(found, table, values, visit, {})
    notes = (say("cypher.by_model", question.language), *shown.notes)
    return meter.stamp(replace(shown, route="LLM_FALLBACK", trust="model", confidence=0.5, notes=notes))


@cache
def _cues() -> Phrases[None]:
    return Phrases(dict.fromkeys(words.keys("graph_cues")))


def _linked(iri: str, ontology: Ontology) -> bool:
    term = ontology.term(iri)
    stated = any(link.predicate in ontology.glossary.predicates for link in term.links)
    return stated or term.is_predicate or bool(ontology.glossary.narrower(iri))


def _terms(visit: Visit) -> dict[str, str]:
    """A parameter for each term that the question names, so that no name is ever written into the query."""
    ontology, iris = visit.ontology, dict[str, None]()
    for span in longest(find_labels(visit.question.text, ontology)):
        name, seen = visit.question.text[span.start : span.end], set(span.iris) - visit.hidden.things
        if not seen:
            raise visibility(ontology, visit.question.caller).refusal(name)
        iris |= dict.fromkeys(iri for iri in sorted(seen) if iri not in ontology.glossary.predicates)
    return {f"term{number}": iri for number, iri in enumerate(iris, 1)}


def _day(visit: Visit) -> dict[str, object]:
    spans = Spans(visit.question, visit.ontology, visit.stores.shared(Library).current())
    days = {span.value for found in spans.days.values() for span in found}
    if len(days) > 1:
        raise Refusal("cypher.several_days")
    return {"as_of": days.pop()} if days else {}


def _instructions(ontology: Ontology) -> str:
    relations = list(relation_ids(ontology).items())[:MAX_RELATIONS_IN_PROMPT]
    listed = "\n".join(
        f"- `{name}`: {term.label('en')} / {term.label('ko')}. {term.definition('en') or ''}".strip()
        for name, term in relations
    )
    written = Path(__file__).with_name("instructions.txt").read_text("utf-8")
    blanks = {"relations": listed, "functions": ", ".join(FUNCTIONS), "kinds": ", ".join(_KINDS)}
    return written.format(steps=MAX_GENERATED_STEPS, declining=DECLINING, **blanks)


def _request(terms: Mapping[str, str], visit: Visit) -> str:
    named = (f"${name}: {visit.ontology.label(iri, visit.question.language)}" for name, iri in terms.items())
    return "\n".join([*named, f"Question: {visit.question.text}"])


def _accepted(
    cypher: str, terms: Mapping[str, str], values: Mapping[str, object], visit: Visit
) -> tuple[Statement, Found]:
    visit.question.progress("check", "cypher")
    try:
        statement = parse(cypher)
        if faults := list(_faults(statement, terms, visit)):
            raise Unsound(Finding(fault.key.partition(".")[2], fault) for fault in faults)
        return statement, visit.run(statement, values)
    except (InputError, Refusal) as error:
        if isinstance(error, Unsound) or error.code == "timed_out":
            raise
        # An engine's complaint may quote what the graph holds.
        discreet = Message("cypher.rejected") if error.code == "query_failed" else None
        raise Unsound([Finding(error.code, error.message, discreet)]) from None


def _faults(statement: Statement, terms: Mapping[str, str], visit: Visit) -> Iterator[Message]:
    if unknown := sorted(statement.parameters - terms.keys()):
        yield Message("cypher.unknown_parameter", {"found": unknown, "known": [f"${name}" for name in terms]})
    glossary = visit.ontology.glossary
    for name, iri in terms.items():
        # "Which teams…" names a kind of thing, which a query need not mention.
        if name not in statement.parameters and not glossary.narrower(iri) and not is_bound(iri, visit.ontology):
            yield Message("cypher.term_ignored", {"name": name})
    if terms and not statement.parameters:
        yield Message("cypher.term_ignored", {"name": next(iter(terms))})
    if any(link.walks and not 0 < (link.bound or 0) <= MAX_GENERATED_STEPS for link in statement.links):
        yield Message("cypher.unbounded", {"limit": MAX_GENERATED_STEPS})
    for text in (token.text[1:-1] for token in statement.tokens if token.kind == "string"):
        if text not in (*_KINDS, *"+−×÷") and plain(text) not in plain(visit.question.text):
            yield Message("cypher.invented_text", {"found": text})
