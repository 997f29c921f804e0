"""What a competency question demands of its answer."""

from datanexus.answer import Answer
from datanexus.answer.comparison import Rows, mentioned, same_rows
from datanexus.catalog.competency.questions import CompetencyQuestion
from datanexus.catalog.competency.structure import Failures
from datanexus.catalog.reference import reference_rows
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.stores import Stores

SHOWN_ROWS = 3


def reply_failures(question: CompetencyQuestion, answer: Answer, ontology: Ontology, stores: Stores) -> Failures:
    for key, found in (("route", answer.route), ("template", answer.template_id)):
        if (expected := getattr(question, key)) and expected != found:
            yield key, Message("competency.other_route", {"expected": expected, "found": found or "—"})
    answered = answer.status == "answered"
    if question.refused and answered:
        yield "refused", Message("competency.not_refused", {"text": answer.text})
    elif not question.refused and not answered:
        yield "question", Message("competency.not_answered", {"text": answer.text})
    elif answered:
        yield from _content_failures(question, answer, ontology, stores)


def _content_failures(question: CompetencyQuestion, answer: Answer, ontology: Ontology, stores: Stores) -> Failures:
    today = question.today or ontology.settings.today()
    reference = reference_rows(question.sql, today, ontology, stores) if question.sql else None
    for key, expected in (("rows", question.rows), ("sql", reference)):
        if expected is not None and not same_rows(answer.rows, expected, ordered=question.ordered):
            yield key, Message("competency.other_rows", {"expected": _sample(expected), "found": _sample(answer.rows)})
    for text in question.mentions:
        if not mentioned(text, answer):
            yield "mentions", Message("competency.not_mentioned", {"text": text})


def _sample(rows: Rows) -> str:
    more = f" … ({len(rows)})" if len(rows) > SHOWN_ROWS else ""
    return f"{[list(row) for row in rows[:SHOWN_ROWS]]}{more}"
