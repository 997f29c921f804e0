"""Answers by a template."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from itertools import islice

from datanexus.answer import Answer, Reason
from datanexus.answer.question import Question
from datanexus.cypher.library import Library
from datanexus.cypher.matching import NEAR, Match
from datanexus.cypher.names import label_of
from datanexus.cypher.offers import askable
from datanexus.cypher.parameters import completed
from datanexus.cypher.presenting import listing, placeholders, present
from datanexus.cypher.relations import Relation, link_label
from datanexus.cypher.running import Found, Visit
from datanexus.cypher.statement import Statement
from datanexus.cypher.table import nodes_in, table_of
from datanexus.cypher.template import Template, filled
from datanexus.errors import InputError, Refusal
from datanexus.messages import say
from datanexus.ontology import Ontology
from datanexus.stores import Stores

SUGGESTED = 3


def answer(matched: Match, question: Question, ontology: Ontology, stores: Stores) -> Answer:
    if matched.options:
        return _asking_back(matched, question)
    template, visit = stores.shared(Library).current().get(matched.template_id), Visit(question, ontology, stores)
    statement, values, found = _first_to_find(template, matched, visit)
    language, written = question.language, template.written
    table = table_of(found, ontology, language, ordered=statement.ordered)
    plain, named = present(found, table, values, visit, written.columns), _named(template, values, visit)
    reply = filled(written.reply.lines(language), placeholders(table, named, language)) if table.rows else []
    text = "\n".join(reply or filled(written.nothing.lines(language), named)) or plain.text
    if not table.rows and matched.confidence < 1:
        # The question may have been about data, of which the graph's silence says nothing.
        raise Refusal("templates.not_recorded", text=text)
    return replace(
        plain,
        text=text,
        template_id=template.id,
        confidence=matched.confidence,
        trust="governed",
        reading=" ".join([*filled(written.description.lines(language), named), plain.reading or ""]).strip(),
        suggestions=tuple(islice(_suggestions(template, named, found, visit), SUGGESTED)),
    )


def _first_to_find(template: Template, matched: Match, visit: Visit) -> tuple[Statement, dict[str, Hashable], Found]:
    last = None
    for kept in range(len(matched.preferred), -1, -1):
        arguments = dict(matched.arguments + matched.preferred[:kept])
        values = completed(template, arguments, visit.ontology, visit.stores, visit.question.caller)
        for statement in template.statements:
            if statement.parameters <= values.keys():
                visit.question.progress("query", template.id)
                last = statement, values, visit.run(statement, values)
                if last[2].rows or last[2].too_deep or last[2].too_many:
                    return last
    if last is None:
        name = min(template.statements[-1].parameters - values.keys())
        raise InputError("templates.parameter_missing", name=name, type=template.parameters[name].type, id=template.id)
    return last


def _asking_back(matched: Match, question: Question) -> Answer:
    code = "did_you_mean" if matched.confidence == NEAR else "ambiguous"
    text = say(f"templates.{code}", question.language, name=matched.doubt)
    asked = Answer("clarify", "CYPHER_TEMPLATE", text, matched.template_id, matched.confidence)
    return replace(asked, options=matched.options, reason=Reason(code, text), language=question.language)


def _named(template: Template, values: Mapping[str, Hashable], visit: Visit) -> dict[str, str]:
    language, ontology = visit.question.language, visit.ontology

    def shown(name: str, value: Hashable) -> str:
        if isinstance(value, Relation):
            return listing([link_label(iri, ontology, language) for iri in value.iris], language)
        return label_of(str(value), ontology, language) if template.parameters[name].type == "term" else str(value)

    return {name: shown(name, value) for name, value in values.items()}


def _suggestions(template: Template, named: Mapping[str, str], found: Found, visit: Visit) -> Iterator[str]:
    """`{first}` is one of the terms that were found."""
    language, ontology = visit.question.language, visit.ontology
    names = {node.name(language) for node in nodes_in(found) if node.iri in ontology.glossary.terms}
    first = min(names - set(named.values()), default="")
    texts = filled(template.written.suggest.lines(language), {**named, "first": first})
    return askable(texts, visit.question, ontology, visit.stores)
