"""The verified questions nearest to a new one, as examples for a model."""

from collections import defaultdict
from dataclasses import dataclass

from sqlglot import exp

from datanexus.answer.question import Question
from datanexus.errors import AccessError, Refusal
from datanexus.language.labels import find_labels
from datanexus.nl2sql.days import days_in
from datanexus.nl2sql.filters import filters_in
from datanexus.nl2sql.hints import Hints
from datanexus.nl2sql.retrieval import stems
from datanexus.nl2sql.variants import value_slots
from datanexus.nl2sql.verified import faults
from datanexus.ontology import Ontology, depends_on
from datanexus.ontology.verified import VerifiedQuestion
from datanexus.stores import Stores
from datanexus.stores.warehouse.statement import parse

MAX_EXAMPLES = 3
MAX_EXAMPLE_CHARACTERS = 900
WITHHELD = "<value>"


@dataclass(frozen=True)
class Example:
    question: str
    sql: str


def examples_for(question: Question, hints: Hints, ontology: Ontology, stores: Stores) -> list[Example]:
    index, scores = ontology.derived(_by_feature), defaultdict[VerifiedQuestion, float](float)
    for sharing in filter(None, map(index.get, _features(question.text, ontology))):
        for each in sharing:
            scores[each] += 1 / len(sharing)
    nearest = sorted(scores, key=lambda each: (-scores[each], each.question))[: 3 * MAX_EXAMPLES]
    usable = [each for each in nearest if not faults(each, ontology) and _may_run(each, question, ontology, stores)]
    model = ontology.settings.model
    named = {str(each.value) for each in hints.values} if model and model.share_values else set()
    return [_without_values(each, named, ontology, stores) for each in usable[:MAX_EXAMPLES]]


@depends_on("labels", "verified")
def _by_feature(ontology: Ontology) -> dict[str, list[VerifiedQuestion]]:
    index = defaultdict(list)
    for each in ontology.verified:
        if len(each.question + each.sql) <= MAX_EXAMPLE_CHARACTERS:
            for feature in _features(each.question, ontology):
                index[feature].append(each)
    return index


def _features(text: str, ontology: Ontology) -> set[str]:
    return stems(text) | {iri for span in find_labels(text, ontology) for iri in span.iris}


def _may_run(verified: VerifiedQuestion, question: Question, ontology: Ontology, stores: Stores) -> bool:
    try:
        stores.warehouse.admit(verified.sql, ontology, question.caller)
    except (AccessError, Refusal):
        return False
    return True


def _without_values(verified: VerifiedQuestion, named: set[str], ontology: Ontology, stores: Stores) -> Example:
    """An example teaches a query's form. Its values are stored ones, which this question did not name."""
    text, tree = verified.question, parse(verified.sql, stores.warehouse.dialect)
    for slot in reversed(value_slots(verified, ontology)):
        if slot.filling not in named:
            text = text[: slot.start] + WITHHELD + text[slot.end :]
    for each in list(filters_in(tree)):
        for literal in each.constant.find_all(exp.Literal):
            if literal.is_string and literal.name not in named and not days_in(literal.name):
                literal.set("this", WITHHELD)
    return Example(f"Question: {text}", tree.sql(stores.warehouse.dialect, comments=False))
