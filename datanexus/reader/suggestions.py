"""Questions to offer. Each is one that the reader takes, and that the caller may have answered."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice

from datanexus.answer.question import Question
from datanexus.compiler.formulas import parts
from datanexus.language.hangul import jamo
from datanexus.language.labels import find_labels
from datanexus.language.text import key, plural
from datanexus.messages import Language, say
from datanexus.ontology import Ontology
from datanexus.ontology.paths import JoinPaths
from datanexus.ontology.plan import Count, MetricOf, Plan
from datanexus.reader.decided import Decided
from datanexus.reader.deciding import decide
from datanexus.reader.hearing import hear
from datanexus.reader.meanings import Meanings
from datanexus.reader.values import Values
from datanexus.stores import Stores
from datanexus.stores.warehouse.visibility import visibility

MAX_REMEMBERED = 4_096
_TRIED_FOR_EACH = 4


class _Offers:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self.terms_of = lru_cache(MAX_REMEMBERED)(self._terms_of)
        self.groups = lru_cache(MAX_REMEMBERED)(self._groups)
        self.labels = lru_cache(2)(self._labels)

    def _terms_of(self, text: str, language: Language, area: str | None) -> tuple[str, ...]:
        """What the question rests on, or nothing if it is not read. It names no stored value, so all callers agree."""
        question = Question(text, self._ontology.settings.today(), language, area=area)
        outcome = decide(hear(question, self._ontology, None), question, self._ontology)
        return outcome.compiled.terms if isinstance(outcome, Decided) else ()

    def _groups(self, term: str) -> tuple[str, ...]:
        """What a metric or a count can be broken down by: named parents, then attributes with labelled values."""
        bindings, meanings = self._ontology.bindings, self._ontology.derived(Meanings)
        homes = meanings.homes(MetricOf(term) if term in bindings.metrics else Count(term))
        reached = [self._ontology.derived(JoinPaths).ancestors(each) for each in homes]
        shared = [each for each in reached[0] if all(each in other for other in reached)] if reached else []
        parents = [
            each for each in shared if each not in homes and bindings.entities[each].name and bindings.children[each]
        ]
        parents.sort(
            key=lambda each: (
                meanings.is_person(each),
                bindings.entities[each].name in bindings.attributes
                and meanings.is_key(str(bindings.entities[each].name)),
                meanings.is_priced(each),
            )
        )
        coded = [
            name for each in shared for name in meanings.attributes(each, "text") if meanings.code_labels(name, "en")
        ]
        return (*parents[:1], *coded[:2], *parents[1:], *coded[2:])

    def _labels(self, language: Language) -> list[tuple[str, str, str]]:
        labels = ((self._ontology.label(term, language), term) for term in self._ontology.bindings.kinds)
        return [(jamo(label.casefold()), label, term) for label, term in labels]


def _answerable(texts: Iterable[str], question: Question, ontology: Ontology, count: int) -> list[str]:
    offers, seen = ontology.derived(_Offers), visibility(ontology, question.caller)
    tried = islice((each for each in dict.fromkeys(texts) if key(each) != key(question.text)), count * _TRIED_FOR_EACH)
    found = (
        each
        for each in tried
        if (terms := offers.terms_of(each, question.language, question.area)) and not any(map(seen.hides, terms))
    )
    return list(islice(found, count))


def _name(term: str, language: Language, ontology: Ontology) -> str:
    label = ontology.label(term, language)
    return label if term in ontology.bindings.metrics else say("reader.count", language, of=plural(label))


def _about(term: str, language: Language, ontology: Ontology) -> list[str]:
    of = _name(term, language, ontology)
    groups = [ontology.label(each, language) for each in ontology.derived(_Offers).groups(term)[:2]]
    by = [say("reader.offer_by", language, of=of, group=each) for each in groups]
    top = [say("reader.offer_top", language, of=of, groups=plural(each)) for each in groups[:1]]
    return [*by[:1], say("reader.offer_trend", language, of=of), *top, *by[1:], of]


def starters(question: Question, ontology: Ontology, stores: Stores, count: int) -> list[str]:
    """About the terms that the question names, then about the first metrics and entities."""
    bindings, seen = ontology.bindings, visibility(ontology, question.caller)
    named = [ontology.term(iri).id for span in find_labels(question.text, ontology) for iri in span.iris]
    named = [
        each if each in bindings.metrics else bindings.home(each) or "" for each in named if each in bindings.kinds
    ]
    usual = [*ontology.derived(_leading_metrics)[:count], *islice(bindings.entities, count)]
    terms = [each for each in dict.fromkeys([*named, *usual]) if each and not seen.hides(each)][: count * 2]
    about = [_about(each, question.language, ontology) for each in terms]
    # Each term starts at another kind of question, so that the first few differ.
    texts = [found[(at + turn) % len(found)] for turn in range(3) for at, found in enumerate(about[:count])]
    return _answerable([*texts, *(each for found in about for each in found[-1:])], question, ontology, count)


def next_questions(plan: Plan, when: str | None, question: Question, ontology: Ontology, count: int) -> list[str]:
    """The same measure, broken down another way."""
    first = next(iter(plan.measures), None)
    term = first.metric if isinstance(first, MetricOf) else first.term if isinstance(first, Count) else plan.entity
    if term is None:
        return []
    language, used = question.language, {ontology.label(each.term, question.language) for each in plan.groups}
    texts = [each for each in _about(term, language, ontology)[:-1] if not any(label in each for label in used)]
    texts = [
        each
        for each in texts
        if not (any(group.grain for group in plan.groups) and each == _trend(term, language, ontology))
    ]
    offered = _answerable(texts, question, ontology, count)
    if not when:
        return offered
    return [
        each
        if each == _trend(term, language, ontology)
        else say("reader.offer_when", language, question=each, when=when)
        for each in offered
    ]


def _trend(term: str, language: Language, ontology: Ontology) -> str:
    return say("reader.offer_trend", language, of=_name(term, language, ontology))


def completions(question: Question, ontology: Ontology, stores: Stores, count: int) -> list[str]:
    """The text so far, with its last word or two completed to a label or a stored value."""
    words = question.text.split()
    if not words:
        return starters(question, ontology, stores, count)
    values = Values(ontology, stores, question.caller)
    named = (ontology.term(iri).id for span in find_labels(question.text, ontology) for iri in span.iris)
    values.search_around(filter(None, map(ontology.bindings.home, named)))
    found = (
        dict.fromkeys(islice(_completed(words, taken, question, ontology, values), count))
        for taken in (2, 1)
        if taken <= len(words)
    )
    return list(next(filter(None, found), ()))


def _completed(words: list[str], taken: int, question: Question, ontology: Ontology, values: Values) -> Iterator[str]:
    """Korean is compared letter by letter, as 순맻 is on the way to 순매출."""
    typed, seen = jamo(" ".join(words[-taken:]).casefold()), visibility(ontology, question.caller)
    labels = ontology.derived(_Offers).labels(question.language)
    named = (label for letters, label, term in labels if letters.startswith(typed) and not seen.hides(term))
    stored = (each for each in values.loaded() if jamo(each[: len(typed)].casefold()).startswith(typed))
    for phrase in chain(named, stored):
        if jamo(phrase.casefold()) != typed:
            yield " ".join([*words[:-taken], phrase])


def _leading_metrics(ontology: Ontology) -> list[str]:
    """Those that are both built from others and built on come first, as net sales do."""
    metrics = ontology.bindings.metrics
    uses = Counter(part for each in metrics.values() if each.formula for part in parts(each.formula))
    return sorted(metrics, key=lambda name: (not (metrics[name].formula and uses[name]), bool(uses[name]), -uses[name]))
