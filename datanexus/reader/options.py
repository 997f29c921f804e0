"""Rewordings of a question that settle a doubt or mend a slip. Each comes as its variants, the plainest first."""

from collections.abc import Iterable, Iterator

from datanexus.answer.question import Question
from datanexus.language.spelling import near_labels
from datanexus.language.text import Text, key
from datanexus.messages import Language, say
from datanexus.ontology import Ontology
from datanexus.ontology.paths import AmbiguousPath
from datanexus.reader.decided import Decided
from datanexus.reader.doubts import Absent, Ambiguous, Unsaid
from datanexus.reader.hearing import Heard
from datanexus.reader.meanings import Meanings
from datanexus.reader.namesakes import Namesakes
from datanexus.reader.tokens import Span
from datanexus.reader.values import Values
from datanexus.reader.vocabulary import Sense

Variants = list[str]
MAX_MENDED_WORDS = 2


def _with(text: Text, span: Span, phrase: str) -> str:
    return text.raw[: text.starts[span[0]]] + phrase + text.raw[text.ends[span[1]] :]


def settling(
    doubt: Ambiguous | Unsaid | AmbiguousPath, heard: Heard, question: Question, ontology: Ontology
) -> Iterable[Variants]:
    if isinstance(doubt, AmbiguousPath):
        return _by_role(doubt, heard, question, ontology)
    text, span, language = heard.text, (doubt.start, doubt.end), question.language
    if isinstance(doubt, Unsaid):
        return ([_with(text, span, say(f"reader.{each}", language, of=text.typed(*span)))] for each in doubt.choices)
    kinds, bindings = {each.kind for each in heard.best if each.start == doubt.start}, ontology.bindings
    measures = kinds & {"verb", "word"} and any(each.term in bindings.metrics for each in doubt.senses)
    types = {getattr(bindings.attributes.get(each.term), "type", None) for each in doubt.senses}
    if measures or (types == {"date"} and not kinds & {"term", "verb"}):
        return (_by_basis(each.term, text, span, language, ontology) for each in doubt.senses)
    phrases = (_phrases(each, text.typed(*span), language, ontology) for each in doubt.senses)
    return ([_with(text, span, each) for each in found] for found in phrases)


def _by_basis(term: str, text: Text, span: Span, language: Language, ontology: Ontology) -> Variants:
    """ "..., by units sold", "..., by order date"."""
    label = ontology.label(term, language)
    label = say("reader.count", language, of=label) if term in ontology.bindings.entities else label
    beside = f"{label} {text.typed(*span)}" if term in ontology.bindings.attributes else label
    return [say("reader.offer_basis", language, question=text.raw.rstrip("?. "), of=label), _with(text, span, beside)]


def _phrases(sense: Sense, typed: str, language: Language, ontology: Ontology) -> list[str]:
    """Ways to name just that sense."""
    labels = sorted(ontology.term(sense.term).labels, key=lambda each: (each.language != language, each.kind != "pref"))
    names = [each.text for each in labels if each.kind != "hidden"][:3]
    home = ontology.bindings.home(sense.term)
    if home and home != sense.term:
        names += [f"{ontology.label(home, language)} {each}" for each in names[:1]]
    if sense.term in ontology.bindings.entities and key(typed) in map(key, names):
        return [say("reader.count", language, of=typed)]
    if sense.values:
        return [f"{each} {typed}" for each in names]
    kind = ontology.bindings.kinds[sense.term]
    if kind == "entity" and language == "en":
        names = [*(f"which {each}" for each in names[:1] if typed.lower().startswith("who")), *names]
    return [each for each in names if key(each) != key(typed)]


def _by_role(doubt: AmbiguousPath, heard: Heard, question: Question, ontology: Ontology) -> Iterator[Variants]:
    """Each path is named by its role, or by an entity that only it passes."""
    bindings, text = ontology.bindings, heard.text
    steps = {each.role or each.id: each for each in bindings.relationships}
    beyond = [
        token
        for token in heard.best
        if token.kind == "term" and any(bindings.home(each.term) == doubt.target for each in token.meaning)
    ]
    for choice in doubt.choices:
        own = [step for step in choice if sum(step in other for other in doubt.choices) == 1]
        named = (
            [each for each in own if each in bindings.roles] or [steps[each].parent for each in own] or [doubt.source]
        )
        label = ontology.label(named[0], question.language)
        variants = []
        for token in beyond:
            span = token.start, token.end
            replaces = named[0] in bindings.roles and Sense(bindings.roles[named[0]].parent) in token.meaning
            variants.append(_with(text, span, label if replaces else f"{label} {text.typed(*span)}"))
            variants.append(_with(text, span, f"{text.typed(*span)} {label}"))
        yield variants


def for_absent(doubt: Absent, heard: Heard, values: Values) -> Iterator[Variants]:
    span = doubt.start, doubt.end
    return ([_with(heard.text, span, each)] for each in values.nearest(doubt.attribute, heard.text.typed(*span)))


def mended(heard: Heard, ontology: Ontology, values: Values) -> Iterator[Variants]:
    """The question with each unknown word replaced by a label or a value that is a slip away."""
    text, spans = heard.text, heard.unknown
    if len(spans) == 1:
        for span, phrase in _near(heard, spans[0], ontology, values):
            yield [_with(text, span, phrase)]
    elif len(spans) == MAX_MENDED_WORDS:
        first, last = (next(_near(heard, span, ontology, values), None) for span in spans)
        if first and last and first[0][1] <= last[0][0]:
            yield [_with(Text(_with(text, *last)), *first)]


def _near(heard: Heard, unknown: Span, ontology: Ontology, values: Values) -> Iterator[tuple[Span, str]]:
    """The slip may be in one word of a longer name, so its neighbours are tried with it."""
    before = [each.start for each in heard.best if each.end == unknown[0]]
    after = [each.end for each in heard.best if each.start == unknown[1]]
    spans = [(start, end) for start in (*before, unknown[0]) for end in (*after, unknown[1])]
    for span in spans:
        typed = heard.text.typed(*span)
        stored = [str(each.value) for each in values.near(typed, large=span == unknown or typed.istitle())]
        yield from (
            (span, each) for each in dict.fromkeys([*near_labels(typed, ontology), *stored]) if key(each) != key(typed)
        )


def for_namesakes(found: Namesakes, decided: Decided, question: Question) -> Iterator[Variants]:
    """The name, with what sets one row apart from the others."""
    ontology, text = decided.scene.ontology, decided.scene.text
    tokens = zip(decided.scene.tokens, decided.choice, strict=True)
    span = next(
        ((token.start, token.end) for token, sense in tokens if sense and found.name.value in sense.values), None
    )
    for attribute, cell in found.marks if span else ():
        value = ontology.derived(Meanings).code_labels(attribute, question.language).get(str(cell), str(cell))
        params = {"name": found.name.value, "attribute": ontology.label(attribute, question.language), "value": value}
        yield [_with(text, span, say("reader.namesake", question.language, **params))] if span else []
