"""The verified questions nearest to a new one, as examples for a model."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from sqlglot import exp

from datanexus.answer.question import Question
from datanexus.errors import AccessError, Refusal
from datanexus.language.labels import find_labels
from datanexus.language.text import key
from datanexus.nl2sql.days import days_in
from datanexus.nl2sql.filters import filters_in
from datanexus.nl2sql.hints import Hints, hints
from datanexus.nl2sql.retrieval import stems
from datanexus.nl2sql.variants import value_slots, whole
from datanexus.nl2sql.verified import faults
from datanexus.ontology import Ontology, depends_on
from datanexus.ontology.verified import VerifiedQuestion
from datanexus.stores import Stores
from datanexus.stores.warehouse.statement import parse
from datanexus.stores.warehouse.visibility import visibility

MAX_EXAMPLES = 3
MAX_EXAMPLE_CHARACTERS = 900
WITHHELD = "<value>"


@dataclass(frozen=True)
class Example:
    question: str
    sql: str


def examples_for(question: Question, heard: Hints, ontology: Ontology, stores: Stores) -> list[Example]:
    index, scores = ontology.derived(_by_feature), defaultdict[VerifiedQuestion, float](float)
    for sharing in filter(None, map(index.get, _features(question.text, ontology))):
        for each in sharing:
            scores[each] += 1 / len(sharing)
    nearest = sorted(scores, key=lambda each: (-scores[each], each.question))[: 3 * MAX_EXAMPLES]
    usable = [each for each in nearest if not faults(each, ontology) and _may_see(each, question, ontology, stores)]
    model = ontology.settings.model
    named = {str(each.value) for each in heard.values} if model and model.share_values else set()
    return [_without_values(each, named, question, ontology, stores) for each in usable[:MAX_EXAMPLES]]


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


def _may_see(verified: VerifiedQuestion, question: Question, ontology: Ontology, stores: Stores) -> bool:
    """One that picks rows may name them in any words, and they may be rows that a policy hides."""
    try:
        stores.warehouse.admit(verified.sql, ontology, question.caller)
    except (AccessError, Refusal):
        return False
    seen = visibility(ontology, question.caller)
    return not (seen.hides_rows and _stored_values(parse(verified.sql, stores.warehouse.dialect)))


def _stored_values(tree: exp.Expr) -> list[exp.Literal]:
    """Not dates, nor the numbers that only bound something or stand for yes and no."""
    return [
        literal
        for each in filters_in(tree)
        for literal in each.constant.find_all(exp.Literal)
        if not days_in(literal.name)
        and (literal.is_string or (each.operator in ("=", "<>") and literal.name not in ("0", "1")))
    ]


def _without_values(
    verified: VerifiedQuestion, named: set[str], question: Question, ontology: Ontology, stores: Stores
) -> Example:
    """An example teaches a query's form. Its values are stored ones, which this question did not name."""
    text, tree = verified.question, parse(verified.sql, stores.warehouse.dialect)
    literals = [each for each in _stored_values(tree) if each.name not in named]
    said = hints(replace(question, text=text), ontology, stores).values
    slots = (each for each in value_slots(verified, ontology) if each.filling not in named)
    words = {text[each.start : each.end] for each in slots} | {each.name for each in literals if each.is_number}
    words |= {each.text for each in said if str(each.value) not in named}
    for word in sorted(words, key=len, reverse=True):
        text = re.sub(whole(word), WITHHELD, text)
    for literal in literals:
        literal.replace(exp.Literal.string(WITHHELD))
    aliases = [
        each.alias
        for each in tree.find_all(exp.Alias)
        if any(key(word) in key(each.alias.replace("_", " ")) for word in words)
    ]
    for name in (each for each in tree.find_all(exp.Identifier) if each.name in aliases):
        name.set("this", f"value_{aliases.index(name.name) + 1}")
    return Example(f"Question: {text}", tree.sql(stores.warehouse.dialect, comments=False))
