"""The ways in which a phrasing accounts for a whole question."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from datanexus.cypher import words
from datanexus.cypher.phrasing import Choice, Run, Slot
from datanexus.cypher.relations import Relation
from datanexus.cypher.spans import Span, Spans
from datanexus.cypher.template import Phrasings, Template
from datanexus.ontology import Ontology
from datanexus.ontology.term import Term
from datanexus.ontology.vocabulary import PART_OF

MAX_UNKNOWN_NAMES = 2
MAX_WAYS = 2000
_TURNS = {None: 1, "reversed": -1, "either": 0}


class Filled(NamedTuple):
    name: str
    span: Span
    """For a term, its value is the IRIs that bear the label."""
    known: bool = True


Ways = dict[tuple[int, tuple[Filled, ...]], int]
"""For each offset reached and what was filled on the way, the least of the question that was skipped."""


@dataclass(frozen=True)
class Fitting:
    spans: Spans
    template: Template
    modifiers: Mapping[str, Phrasings]
    guessing: bool
    """Whether a term may be words that the glossary lacks."""

    def fits(self, run: Run) -> Iterator[tuple[tuple[Filled, ...], int]]:
        ways = self._run(run, self._loosened({(0, ()): 0}))
        return ((filled, skipped) for (at, filled), skipped in ways.items() if at == self.spans.size)

    def _run(self, run: Run, ways: Ways) -> Ways:
        for part in run:
            if not ways or len(ways) > MAX_WAYS:
                return {}
            ways = self._loosened(self._slot(part, ways)) if isinstance(part, Slot) else self._choice(part, ways)
        return ways

    def _choice(self, choice: Choice, ways: Ways) -> Ways:
        after: Ways = {}
        if not choice.words.isdisjoint(self.spans.held):
            for (at, filled), skipped in ways.items():
                for span in self.spans.words.get(at, ()):
                    if span.value in choice.words:
                        _keep(after, span.end, filled, skipped)
            after = self._loosened(after)
        for run in choice.runs:
            for (at, filled), skipped in self._run(run, ways).items():
                _keep(after, at, filled, skipped)
        return after

    def _slot(self, slot: Slot, ways: Ways) -> Ways:
        after: Ways = {}
        guessing = self.guessing and self.template.parameters[slot.name].type == "term" and slot.name != "kind"
        for (at, filled), skipped in ways.items():
            for span in self._values(slot, at) if all(each.name != slot.name for each in filled) else ():
                _keep(after, span.end, (*filled, Filled(slot.name, span)), skipped)
            if (
                guessing
                and slot.qualifier in (None, "thing")
                and sum(not each.known for each in filled) < MAX_UNKNOWN_NAMES
            ):
                labelled = self.spans.label_ends(at)
                for span in (span for span in self.spans.unknown(at) if span.end not in labelled):
                    _keep(after, span.end, (*filled, Filled(slot.name, span, known=False)), skipped)
        return after

    def _values(self, slot: Slot, at: int) -> Iterator[Span]:
        spans, ontology = self.spans, self.spans.ontology
        match self.template.parameters[slot.name].type:
            case "term":
                for span in spans.terms.get(at, ()):
                    assert isinstance(span.value, tuple)
                    if slot.name == "kind" and not _is_kind(span, spans):
                        continue
                    terms = [
                        term for term in map(ontology.term, span.value) if qualifies(term, slot.qualifier, ontology)
                    ]
                    if iris := [term.iri for term in terms if not term.deprecated] or [term.iri for term in terms]:
                        yield span._replace(value=tuple(iris))
            case "relation":
                for span in spans.relations.get(at, ()):
                    assert isinstance(span.value, frozenset)
                    ways = {each.direction * _TURNS[slot.qualifier] for each in span.value}
                    iris = sorted({iri for each in span.value for iri in each.iris})
                    yield span._replace(value=Relation(tuple(iris), ways.pop() if len(ways) == 1 else 0))
            case "text":
                yield from spans.unknown(at)
            case kind:
                yield from (spans.numbers if kind == "number" else spans.days).get(at, ())

    def _loosened(self, ways: Ways) -> Ways:
        """With what may stand anywhere passed over: fillers, the day of the answer, and the template's modifiers."""
        loose: Ways = {}
        waiting = list(ways.items())
        for (at, filled), skipped in waiting:
            for end in self.spans.skips(at):
                if _keep(loose, end, filled, skipped + end - at):
                    for each in self._floating(end):
                        if all(other.name != each.name for other in filled):
                            waiting.append(((each.span.end, (*filled, each)), skipped + end - at))
        return loose

    def _floating(self, at: int) -> Iterator[Filled]:
        yield from (Filled("as_of", span) for span in self.spans.as_of.get(at, ()))
        for span in self.spans.words.get(at, ()) if self.modifiers else ():
            if span.value in self.modifiers:
                yield Filled(f"+{span.value}", span)


def is_bound(iri: str, ontology: Ontology) -> bool:
    return ontology.term(iri).id in ontology.bindings.kinds


def _is_kind(span: Span, spans: Spans) -> bool:
    """In "the sales of the teams under X", a figure is asked for, not the teams that are a kind of it."""
    assert isinstance(span.value, tuple)
    figure = all(qualifies(spans.ontology.term(iri), "metric", spans.ontology) for iri in span.value)
    return not figure and spans.text.key[span.start : span.end] not in words.keys("no_kind")


def qualifies(term: Term, qualifier: str | None, ontology: Ontology) -> bool:
    match qualifier:
        case "class":
            return bool(ontology.glossary.narrower(term.iri))
        case "metric":
            return term.id in ontology.bindings.metrics
        case "thing":
            return ontology.bindings.kinds.get(term.id) in (None, "value", "segment")
        case "whole" | "leaf":
            return (term.iri in ontology.derived(_wholes)) == (qualifier == "whole")
        case "segment":
            return term.id in ontology.bindings.segments
        case "segmented":
            below = (ontology.term(iri).id for iri in ontology.glossary.narrower(term.iri))
            return term.id in ontology.bindings.entities and any(map(ontology.bindings.segments.__contains__, below))
        case "defined":
            return bool(term.definition("en")) or is_bound(term.iri, ontology)
        case "bound":
            return is_bound(term.iri, ontology)
        case "unbound":
            return not is_bound(term.iri, ontology)
    return True


def _wholes(ontology: Ontology) -> set[str]:
    return {whole for term in ontology.glossary for whole in (*term.broader, *term.targets(PART_OF))}


def _keep(ways: Ways, at: int, filled: tuple[Filled, ...], skipped: int) -> bool:
    if better := skipped < ways.get((at, filled), skipped + 1):
        ways[at, filled] = skipped
    return better
