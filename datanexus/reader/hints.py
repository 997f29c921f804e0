"""What can be told of a question that was not read whole: for a model's prompt, and for the checks on its SQL."""

from dataclasses import dataclass

from datanexus.answer.question import Question
from datanexus.ontology import Ontology
from datanexus.ontology.plan import Period
from datanexus.reader.hearing import Heard, hear
from datanexus.reader.tagging import LAST_RESORT, Token
from datanexus.reader.values import StoredValue, Values
from datanexus.stores import Stores

_MAX_MENDED = 3


@dataclass(frozen=True)
class Hints:
    terms: tuple[str, ...] = ()
    """Every bound term that a label in the question may mean."""
    values: tuple[StoredValue, ...] = ()
    near_values: tuple[StoredValue, ...] = ()
    periods: tuple[tuple[str, Period], ...] = ()
    numbers: tuple[float, ...] = ()
    limit: int | None = None
    ranking: str | None = None
    """ "highest" or "lowest", if the question asks for just one of them."""
    negated: bool = False
    unknown_words: tuple[str, ...] = ()


def hints(question: Question, ontology: Ontology, stores: Stores | None) -> Hints:
    """With no stores, no stored value is looked up."""
    values = Values(ontology, stores, question.caller) if stores else None
    heard = hear(question, ontology, values)
    text = heard.text
    senses = [
        (each, sense)
        for each in heard.best
        if each.kind == "term" and each.cost < LAST_RESORT
        for sense in each.meaning
    ]
    stored = [
        StoredValue(sense.term, value, text.typed(each.start, each.end))
        for each, sense in senses
        for value in sense.values
    ]
    unknown = tuple(text.typed(*span) for span in heard.unknown)
    quoted = [each.meaning for each in heard.best if each.kind == "quote"]
    limit = _limit(heard)
    return Hints(
        _terms(heard, ontology),
        tuple(each for each in stored if not values or values.may_show(each.attribute)),
        tuple(near for each in (*quoted, *unknown)[:_MAX_MENDED] for near in values.near(each, large=False))
        if values
        else (),
        tuple((text.typed(each.start, each.end), each.meaning.period) for each in heard.best if each.kind == "period"),
        tuple(
            each.meaning.value
            for each in heard.best
            if each.kind == "number" and each is not limit and each.meaning.unit != "ordinal"
        ),
        int(limit.meaning.value) if limit else None,
        _ranking(heard),
        any(each.kind == "word" and {"not", "except", "except_after"} & {*each.meaning} for each in heard.best),
        unknown,
    )


def _terms(heard: Heard, ontology: Ontology) -> tuple[str, ...]:
    labelled = (heard.text.typed(each.start, each.end) for each in heard.best if each.kind == "term")
    values = [
        term.id for each in labelled for term in ontology.glossary.labelled(each) if term.id in ontology.bindings.values
    ]
    senses = (sense for each in heard.best if each.kind == "term" for sense in each.meaning)
    return tuple(dict.fromkeys([*(each.term for each in senses if each.fit == "label" and not each.values), *values]))


def _extremes(heard: Heard) -> list[Token]:
    return [each for each in heard.best if each.kind == "word" and "extreme" in each.meaning]


def _limit(heard: Heard) -> Token | None:
    edges = {edge for each in _extremes(heard) for edge in (each.start, each.end)}
    numbers = (each for each in heard.best if each.kind == "number" and isinstance(each.meaning.value, int))
    return next((each for each in numbers if {each.start, each.end} & edges and each.meaning.unit != "ordinal"), None)


def _ranking(heard: Heard) -> str | None:
    """The oldest may have the highest age or the lowest date of birth, so such words say nothing."""
    extremes = _extremes(heard)
    ways = {each.meaning["extreme"] for each in extremes}
    if len(ways) != 1 or any(each.meaning.get("dimension") in ("age", "youth", "time") for each in extremes):
        return None
    return "highest" if ways == {"desc"} else "lowest"
