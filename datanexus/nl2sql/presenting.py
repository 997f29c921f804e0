"""Runs free SQL through the gate, and makes an Answer of its rows."""

from sqlglot import exp

from datanexus.answer import Answer, Column
from datanexus.answer.numbers import spell
from datanexus.answer.question import Question
from datanexus.messages import say
from datanexus.nl2sql.query import arms
from datanexus.nl2sql.reading import Reading
from datanexus.ontology import Ontology
from datanexus.stores import Stores
from datanexus.stores.warehouse import Result
from datanexus.stores.warehouse.statement import parse


def presented(sql: str, question: Question, ontology: Ontology, stores: Stores) -> Answer:
    question.progress("query", sql)
    result = stores.warehouse.run(sql, ontology, question.caller, cancel=question.cancel)
    tree = parse(sql, stores.warehouse.dialect)
    reading = Reading(tree, ontology, question.language)
    width = len(result.columns)
    outputs = [arm.selects if len(arm.selects) == width else [exp.null()] * width for arm in arms(tree)]
    columns = tuple(_shared(name, each, reading) for name, *each in zip(result.columns, *outputs, strict=True))
    return Answer(
        "answered",
        "GOVERNED_SQL",
        _summary(result, columns, question),
        confidence=1.0,
        reading=reading.query(tree),
        query=result.sql,
        terms=tuple(ontology.term(term).iri for term in dict.fromkeys((*result.terms, *reading.terms))),
        columns=columns,
        rows=result.rows,
        truncated=result.truncated,
        notes=tuple(note.text(question.language) for note in result.notes),
        cache_age=result.cache_age,
        language=question.language,
    )


def _shared(name: str, outputs: list[exp.Expr], reading: Reading) -> Column:
    """Under a union, a count must not be shown in the currency of the sum above it."""
    first, *rest = (_column(name, each.unalias(), reading) for each in outputs)
    return first if all(each == first for each in rest) else Column(name)


def _column(name: str, output: exp.Expr, reading: Reading) -> Column:
    bindings, term = reading.ontology.bindings, reading.term(output) or ""
    if attribute := bindings.attributes.get(term):
        return Column(name, attribute.unit, reading.codes(term) or None)
    if metric := bindings.metrics.get(term):
        return Column(name, metric.unit, kind="measure")
    return Column(name)


def _summary(result: Result, columns: tuple[Column, ...], question: Question) -> str:
    match result.rows:
        case [] | [[None]]:
            return say("queries.no_rows", question.language)
        case [[int() | float() as figure]]:
            return spell(figure, columns[0].unit, question.language)
        case [[cell]]:
            return (columns[0].labels or {}).get(str(cell), str(cell))
    return say("queries.first_rows" if result.truncated else "queries.rows", question.language, count=len(result.rows))
