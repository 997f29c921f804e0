"""Which template a question asks for, and with what. No Cypher runs here."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from datanexus.answer.question import Question
from datanexus.cypher.fitting import Filled, Fitting, is_bound, qualifies
from datanexus.cypher.library import Library, Templates, gives
from datanexus.cypher.names import nodes_named, unshared_name
from datanexus.cypher.parameters import Arguments, frozen, typed
from datanexus.cypher.relations import Relation
from datanexus.cypher.spans import Span, Spans
from datanexus.cypher.template import Phrasing, Template
from datanexus.language.spelling import near_labels
from datanexus.ontology import Ontology
from datanexus.ontology.signature import signatures
from datanexus.stores import Stores

LOOSE, NEAR = 0.8, 0.6
MAX_QUESTION_CHARACTERS = 300
"""A longer question says more than any phrasing does."""
MAX_GUESSES = 12
MAX_OPTIONS = 8


@dataclass(frozen=True)
class Match:
    template_id: str
    confidence: float
    arguments: Arguments = ()
    preferred: Arguments = ()
    doubt: str | None = field(default=None, compare=False)
    """The words that name several things, or nearly name one."""
    options: tuple[str, ...] = ()


class Fit(NamedTuple):
    template: Template
    phrasing: Phrasing
    filled: tuple[Filled, ...]
    skipped: int

    def terms(self) -> list[Filled]:
        parameters = self.template.parameters
        return [each for each in self.filled if each.name in parameters and parameters[each.name].type == "term"]

    def rank(self) -> tuple[int, ...]:
        """Least is best: no guess, a template's own words before a relation's, few words skipped, long labels."""
        guessed, known = ([x.span.end - x.span.start for x in self.terms() if x.known is way] for way in (False, True))
        free = sum(len(each.span.value) for each in self.filled if isinstance(each.span.value, str))
        named = any(isinstance(each.span.value, Relation) for each in self.filled)
        longest = max((x.span.end - x.span.start for x in self.terms() if x.known and x.name != "kind"), default=0)
        return len(guessed), free, named, self.skipped, -longest, self.phrasing.group.loose, -sum(known)


def match(question: Question, ontology: Ontology, stores: Stores) -> Match | None:
    if len(question.text) > MAX_QUESTION_CHARACTERS:
        return None
    templates = stores.shared(Library).current()
    spans = Spans(question, ontology, templates)
    possible = templates.possible(spans.held)
    if fits := sorted(_fits(spans, possible, templates, guessing=False), key=Fit.rank):
        return _softened(_matched(fits[0], spans, stores), fits, ontology)
    guesses = sorted(_fits(spans, possible, templates, guessing=True), key=Fit.rank)
    return _guessed(guesses, spans, stores) or _followed_up(spans, stores)


def _fits(
    spans: Spans, possible: list[tuple[Template, Phrasing]], templates: Templates, *, guessing: bool
) -> Iterator[Fit]:
    for template, phrasing in possible:
        fitting = Fitting(spans, template, templates.modifiers[template.id], guessing)
        yield from (Fit(template, phrasing, *way) for way in fitting.fits(phrasing.run))


def _matched(fit: Fit, spans: Spans, stores: Stores) -> Match | None:
    template, group, ontology = fit.template, fit.phrasing.group, spans.ontology
    modifiers = stores.shared(Library).current().modifiers[template.id]
    given = dict(group.given)
    for each in fit.filled:
        given |= modifiers[each.name[1:]].given if each.name.startswith("+") else {}
    values = typed(template, given, ontology, stores, spans.question.caller)
    if any(isinstance(value, Relation) and not value.iris for value in values.values()):
        return None
    values |= {each.name: each.span.value for each in fit.filled if each.name in template.parameters}
    named = {each: _choices(each.span, spans, stores) for each in fit.terms()}
    confidence = _confidence(fit, ontology)
    for each, iris in named.items():
        if len(iris) > 1:
            return _asking_which(template.id, confidence, each.span._replace(value=iris), spans)
        values[each.name] = iris[0]
    preferred = typed(template, group.prefer, ontology, stores, spans.question.caller)
    return Match(template.id, confidence, frozen(values), frozen(preferred))


def _confidence(fit: Fit, ontology: Ontology) -> float:
    """The warehouse may know more than the graph of "the stores under X", or of anything bound in a loose phrasing."""
    for each in fit.terms():
        sure_if = fit.template.parameters[each.name].sure_if
        if not all(qualifies(ontology.term(iri), sure_if, ontology) for iri in _iris(each.span)):
            return LOOSE
    if _settled(fit, ontology):
        return 1.0
    doubtful = (
        iri for each in fit.terms() if fit.phrasing.group.loose or each.name == "kind" for iri in _iris(each.span)
    )
    return LOOSE if any(iri not in ontology.glossary.terms or is_bound(iri, ontology) for iri in doubtful) else 1.0


def _settled(fit: Fit, ontology: Ontology) -> bool:
    """The glossary states the one object that this relation can have, so the warehouse has none to add."""
    relations = [each.span.value for each in fit.filled if isinstance(each.span.value, Relation)]
    single = [iri for each in relations for iri in each.iris if ontology.derived(signatures)[iri].one_object]
    terms = [ontology.term(iri) for each in fit.terms() if each.name != "kind" for iri in _iris(each.span)]
    return any(term.targets(predicate) for term in terms for predicate in single)


def _softened(matched: Match | None, fits: list[Fit], ontology: Ontology) -> Match | None:
    """A word such as "team" narrows the answer if it is a class that finds something, and else is just a word."""
    best, *others = fits
    rest = tuple(each for each in best.filled if each.name != "kind")
    plain = [fit for fit in others if (fit.template, fit.filled) == (best.template, rest)]
    if not matched or rest == best.filled or not plain:
        return matched
    arguments = dict(matched.arguments)
    kind = [("kind", arguments.pop("kind"))] if "kind" in arguments else []
    confidence = max(_confidence(fit, ontology) for fit in plain)
    return replace(matched, confidence=confidence, arguments=frozen(arguments), preferred=(*matched.preferred, *kind))


def _guessed(fits: list[Fit], spans: Spans, stores: Stores) -> Match | None:
    """Words that are no label may be a row or an identifier that facts name, a term's id, or a slip."""
    ontology, caller = spans.ontology, spans.question.caller
    named = cache(lambda name: nodes_named(name, ontology, stores, caller))
    tried = list(dict.fromkeys(each.span.value for fit in fits for each in fit.filled if not each.known))[:MAX_GUESSES]
    for fit in fits:
        unknown = [each for each in fit.filled if not each.known]
        if all(each.span.value in tried and named(each.span.value) for each in unknown):
            found = [Filled(each.name, each.span._replace(value=named(each.span.value))) for each in unknown]
            return _matched(fit._replace(filled=(*(x for x in fit.filled if x.known), *found)), spans, stores)
    near = cache(lambda name: _visible_labels(near_labels(name, ontology), spans, stores))
    for fit in fits:
        span, *others = (each.span for each in fit.filled if not each.known)
        if not others and not fit.phrasing.group.loose and span.value in tried and (labels := near(span.value)):
            return Match(fit.template.id, NEAR, doubt=str(span.value), options=_reworded(span, labels, spans))
    return None


def _followed_up(spans: Spans, stores: Stores) -> Match | None:
    """Another term, or another day, for the template that the last question asked for."""
    question = spans.question
    change = next(_replacements(spans), None) if question.previous else None
    if not change:
        return None
    last = match(replace(question, text=question.previous[-1], previous=question.previous[:-1]), spans.ontology, stores)
    name, span = change
    if not last or last.confidence < 1 or last.options or "term" not in (arguments := dict(last.arguments)):
        return None
    if name == "term":
        span = span._replace(value=_choices(span, spans, stores))
    if name == "term" and len(_iris(span)) > 1:
        return _asking_which(last.template_id, 1.0, span, spans)
    value: Hashable = _iris(span)[0] if name == "term" else span.value
    # After the teams under a division, "net sales?" may well ask for a figure.
    was, now = (qualifies(spans.ontology.term(str(x)), "metric", spans.ontology) for x in (arguments["term"], value))
    confidence = LOOSE if now and not was and gives(last.template_id, stores) != "meaning" else 1.0
    return replace(last, confidence=confidence, arguments=frozen(arguments | {name: value}))


def _replacements(spans: Spans) -> Iterator[tuple[str, Span]]:
    def past_fillers(at: int) -> set[int]:
        leads = (span.end for start in spans.skips(at) for span in spans.listed("follow_up", start))
        return {end for start in (at, *leads) for end in spans.skips(start)}

    for at in sorted(past_fillers(0)):
        terms = [("term", span) for span in sorted(spans.terms.get(at, ()), key=lambda span: -span.end)]
        for name, span in (*terms, *(("as_of", span) for span in spans.as_of.get(at, ()))):
            if spans.size in past_fillers(span.end):
                yield name, span


def _asking_which(template_id: str, confidence: float, span: Span, spans: Spans) -> Match:
    names = [unshared_name(iri, spans.ontology, spans.question.language) for iri in _iris(span)[:MAX_OPTIONS]]
    doubt = spans.text.typed(span.start, span.end)
    return Match(template_id, confidence, doubt=doubt, options=_reworded(span, names, spans))


def _reworded(span: Span, names: list[str], spans: Spans) -> tuple[str, ...]:
    text = spans.text
    return tuple(text.raw[: text.starts[span.start]] + name + text.raw[text.ends[span.end] :] for name in names)


def _choices(span: Span, spans: Spans, stores: Stores) -> tuple[str, ...]:
    """The terms that the caller may see. If there is none, one that they may not, for which they will be refused."""
    iris = _iris(span)
    hidden = _hidden(iris, spans, stores) if len(iris) > 1 else ()
    return tuple(iri for iri in iris if iri not in hidden) or iris[:1]


def _hidden(iris: Iterable[str], spans: Spans, stores: Stores) -> set[str]:
    from datanexus.stores.named_rows import hidden_among

    return hidden_among(iris, spans.ontology, stores, spans.question.caller)


def _visible_labels(labels: list[str], spans: Spans, stores: Stores) -> list[str]:
    iris = {label: {term.iri for term in spans.ontology.glossary.labelled(label)} for label in labels}
    hidden = _hidden(set().union(*iris.values()), spans, stores)
    return [label for label in labels if iris[label] - hidden]


def _iris(span: Span) -> tuple[str, ...]:
    assert isinstance(span.value, tuple)
    return span.value
