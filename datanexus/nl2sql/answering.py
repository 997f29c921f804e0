"""The model's route: context, Vanna, checks, repair, and only then the warehouse."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from datanexus.answer import Answer, refused
from datanexus.answer.question import Question
from datanexus.errors import NexusError, Refusal
from datanexus.messages import Message, say
from datanexus.nl2sql.case import Case
from datanexus.nl2sql.checks import case_of, findings_of
from datanexus.nl2sql.context import Context, context_of, plain_context
from datanexus.nl2sql.presenting import presented
from datanexus.nl2sql.writer import Writer
from datanexus.ontology import Ontology
from datanexus.ontology.glossary import fold
from datanexus.ontology.proposal import Proposal
from datanexus.stores import Stores
from datanexus.stores.ledger import queue
from datanexus.stores.ledger.schema import as_key
from datanexus.stores.model import Meter, Turn
from datanexus.stores.model.repair import Finding, Unsound, until_sound
from datanexus.stores.tracing import span
from datanexus.stores.warehouse.tables import BoundTables

MODEL_CONFIDENCE = 0.5
Retrieval = Callable[[Question, Ontology, Stores], Context]


def by_model(question: Question, ontology: Ontology, stores: Stores) -> Answer:
    meter = Meter.of(question, "sql")
    try:
        answer = (_checked if "ontology" in ontology.settings.sources else _plain)(question, ontology, stores, meter)
    except Unsound as error:
        answer = refused("LLM_FALLBACK", Refusal("queries.rephrase"), question.language)
        answer = replace(answer, notes=tuple(each.message.text(question.language) for each in error.findings))
    except NexusError as error:
        answer = refused("LLM_FALLBACK", error, question.language)
    return meter.stamp(answer)


def _checked(question: Question, ontology: Ontology, stores: Stores, meter: Meter) -> Answer:
    def accept(sql: str) -> tuple[Answer, Case, str]:
        question.progress("check", "")
        case = case_of(sql, question, ontology, stores)
        if findings := findings_of(case):
            raise Unsound(findings)
        try:
            return _run(sql, question, ontology, stores), case, sql
        except Refusal as error:
            if error.code != "query_failed":
                raise
            raise Unsound([Finding(error.code, error.message, _without_values(error, sql))]) from error

    writer = _writer(context_of, question, ontology, stores, meter)
    answer, case, sql = until_sound(writer.write, accept, meter)
    if _stands_alone(case):
        detail = {
            "question": question.text,
            "sql": sql,
            "today": question.today.isoformat(),
            "asker": question.caller.name,
        }
        evidence = (sql, answer.reading or "", *question.previous[-1:])
        proposal = Proposal("answer", as_key(fold(question.text)), question.text, evidence, detail=detail)
        with stores.ledger.write() as tx:
            queue.propose(tx, [proposal])
    return answer


def _plain(question: Question, ontology: Ontology, stores: Stores, meter: Meter) -> Answer:
    """Vanna as it comes, for comparison: one try, and no check but the gate."""
    return _run(_writer(plain_context, question, ontology, stores, meter).write(), question, ontology, stores)


def _writer(retrieve: Retrieval, question: Question, ontology: Ontology, stores: Stores, meter: Meter) -> Writer:
    def chat(turns: Sequence[Turn]) -> str:
        assert stores.model
        question.progress("model", stores.model.settings.name)
        return stores.model.chat(turns, meter)

    with span("retrieval") as traced:
        context = retrieve(question, ontology, stores)
        traced["tables"] = [ontology.derived(BoundTables).of[name].name for name in context.entities]
    return Writer(context, stores.warehouse.dialect, chat)


def _run(sql: str, question: Question, ontology: Ontology, stores: Stores) -> Answer:
    answer = presented(sql, question, ontology, stores)
    marked = say("queries.by_model", question.language, text=answer.text)
    return replace(answer, route="LLM_FALLBACK", trust="model", confidence=MODEL_CONFIDENCE, text=marked)


def _stands_alone(case: Case) -> bool:
    """A follow-up must not be verified, or its words would give this query in any conversation."""
    alone = replace(case, question=replace(case.question, previous=()), earlier=())
    return not case.earlier or (bool(alone.entities) and not findings_of(alone))


def _without_values(error: Refusal, sql: str) -> Message:
    """A database's error may quote a stored value. It does so after a colon or a quotation mark."""
    cause = re.sub(r"^\w+ Error: ", "", str(error.message.params.get("cause")))
    said, *rest = re.split(r"""[:'"“(\d]""", cause, maxsplit=1)
    own = [each for each in rest if each.strip() in sql]
    return Message(error.message.key, {"cause": ":".join([said, *own])})
