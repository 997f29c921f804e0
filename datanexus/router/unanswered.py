"""What becomes of a question that no deterministic route takes."""

from dataclasses import replace

from datanexus import cypher
from datanexus.answer import Answer, Reason, refused
from datanexus.answer.question import Question
from datanexus.errors import Refusal
from datanexus.messages import say
from datanexus.ontology import Ontology
from datanexus.reader.reading import Unread
from datanexus.reader.suggestions import starters
from datanexus.stores import Stores

OFFERED = 4


def did_you_mean(reading: Unread, question: Question) -> Answer:
    text = say("router.did_you_mean", question.language, words=_quoted(reading.unknown_words))
    return Answer(
        "clarify",
        "GOVERNED_SQL",
        text,
        options=reading.options,
        unknown_words=reading.unknown_words,
        reason=Reason("did_you_mean", text),
    )


def by_model(unknown_words: tuple[str, ...], question: Question, ontology: Ontology, stores: Stores) -> Answer:
    answer = _generated(question, ontology, stores) if stores.settings.model and question.text else None
    if answer is None:
        why = (
            Refusal("router.not_understood", words=_quoted(unknown_words))
            if unknown_words
            else Refusal("router.unclear")
        )
        answer = refused("LLM_FALLBACK", why, question.language)
    if answer.status != "answered" and not answer.suggestions:
        offers = cypher.offers(question, ontology, stores) if "graph" in ontology.settings.sources else []
        answer = replace(answer, suggestions=(*offers, *starters(question, ontology, stores, OFFERED - len(offers))))
    return replace(answer, unknown_words=unknown_words)


def _generated(question: Question, ontology: Ontology, stores: Stores) -> Answer | None:
    from datanexus import nl2sql
    from datanexus.cypher import generated

    if "graph" in ontology.settings.sources and generated.concerns_graph(question, ontology):
        return generated.answer(question, ontology, stores)
    return nl2sql.answer(question, ontology, stores) if stores.settings.database else None


def _quoted(words: tuple[str, ...]) -> list[str]:
    return [f"'{word}'" for word in words]
