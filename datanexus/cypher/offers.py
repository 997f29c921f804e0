"""Questions to suggest."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from datanexus.answer.question import Question
from datanexus.cypher.library import Library
from datanexus.cypher.matching import match
from datanexus.cypher.template import filled
from datanexus.language.labels import find_labels
from datanexus.language.phrases import Phrases
from datanexus.language.text import Text, key, longest
from datanexus.ontology import Ontology
from datanexus.stores import Stores

MAX_OFFERS = 2


def offers(question: Question, ontology: Ontology, stores: Stores) -> list[str]:
    """For a question that nothing answers: the templates that its words hint at, about the first term that it names."""
    first = next(iter(longest(find_labels(question.text, ontology))), None)
    if first is None:
        return []
    text, named = Text(question.text), {"term": question.text[first.start : first.end]}
    written = (template.written.offer for template in stores.shared(Library).current().by_id.values())
    hinted = (each for each in written if each and Phrases(dict.fromkeys(map(key, each.cues))).find(text))
    texts = [line for each in hinted for line in filled(each.lines(question.language), named)]
    return list(askable(texts, question, ontology, stores))[:MAX_OFFERS]


def askable(texts: Iterable[str], question: Question, ontology: Ontology, stores: Stores) -> Iterator[str]:
    """Those that a template takes as they stand."""
    for text in texts:
        matched = match(replace(question, text=text, previous=()), ontology, stores)
        if matched and matched.confidence == 1 and not matched.options:
            yield text
