"""All that a question holds which a phrasing could use, by key offset."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple

from datanexus.answer.question import Question
from datanexus.cypher import words
from datanexus.cypher.library import Templates
from datanexus.cypher.relations import relation_phrases
from datanexus.language.labels import find_labels
from datanexus.language.text import Text, is_hangul
from datanexus.ontology import Ontology

MAX_NAME_WORDS = 8


class Span(NamedTuple):
    start: int
    end: int
    value: Hashable


class Spans:
    """Each kind is found on first use: most questions are told from a template's by their words alone."""

    def __init__(self, question: Question, ontology: Ontology, templates: Templates) -> None:
        self.question, self.ontology = question, ontology
        self.text = Text(question.text)
        self.size = len(self.text.key)
        self.words = _by_start(map(Span._make, templates.phrases.find(self.text)))
        self.relations = _by_start(map(Span._make, ontology.derived(relation_phrases).find(self.text)))
        self.held = {str(span.value) for spans in self.words.values() for span in spans}
        self.held.update(["<relation>"] if self.relations else [])
        self.held.update(["<korean>"] if any(map(is_hangul, self.text.key)) else [])
        self.held.update(["<yes or no>"] if self.held.isdisjoint(words.keys("open_question")) else [])
        self._skips: dict[int, dict[int, None]] = {}

    @cached_property
    def terms(self) -> dict[int, list[Span]]:
        return self._keyed((each.start, each.end, each.iris) for each in find_labels(self.text.raw, self.ontology))

    @cached_property
    def numbers(self) -> dict[int, list[Span]]:
        from datanexus.language.numbers import find_numbers

        return self._keyed((each.start, each.end, each.value) for each in find_numbers(self.text.raw))

    @cached_property
    def days(self) -> dict[int, list[Span]]:
        """A single day, month, quarter or year stands for its last day, or for today while it lasts."""
        from datanexus.language.periods import find_periods

        today = self.question.today
        found = find_periods(self.text.raw, today, self.ontology.settings.fiscal_year_start)
        points = ((each, each.period.start, each.period.end) for each in found if each.grain)
        return self._keyed(
            (each.start, each.end, today if start <= today < end else end - timedelta(1))
            for each, start, end in points
            if start and end
        )

    @cached_property
    def as_of(self) -> dict[int, list[Span]]:
        """Each day, with and without the words that make it the day of the answer."""
        before = [span for at in self.words for span in self.listed("as_of_before", at)]
        return _by_start(
            Span(start, end, day.value)
            for days in self.days.values()
            for day in days
            for start in (day.start, *(span.start for span in before if span.end == day.start))
            for end in (day.end, *(span.end for span in self.listed("as_of_after", day.end)))
        )

    def listed(self, name: str, at: int) -> list[Span]:
        return [span for span in self.words.get(at, ()) if span.value in words.keys(name)]

    def unknown(self, at: int) -> Iterator[Span]:
        """Whatever could be a name that the glossary lacks, starting here."""
        if at in self.text.starts and not self.text.joined(at):
            for end in (end for end in self.text.ends if end > at):
                if len((typed := self.text.typed(at, end)).split()) > MAX_NAME_WORDS:
                    return
                if self.text.key[at:end] not in words.keys("fillers"):
                    yield Span(at, end, typed)

    def label_ends(self, at: int) -> set[int]:
        """Where the labels that start here end, with and without a particle."""
        ends = {span.end for span in self.terms.get(at, ())}
        return ends | {span.end for end in ends for span in self.listed("particles", end)}

    def skips(self, at: int) -> dict[int, None]:
        """The offsets that fillers alone lead to."""
        if at not in self._skips:
            states = [(at, False)]
            for start, inflected in states:
                states += [state for state in dict.fromkeys(self._fillers(start, inflected)) if state not in states]
            self._skips[at] = dict.fromkeys(end for end, _ in states)
        return self._skips[at]

    def _fillers(self, at: int, inflected: bool) -> Iterator[tuple[int, bool]]:
        """Each end, and whether a particle stands before it. A second particle would make 판매가의 mean 판매."""
        text = self.text
        if text.key.startswith("·s·", at) and text.gap(at) in ("'", "’"):
            yield at + 3, False
        for _, end, word in self.words.get(at, ()):
            attached = at > 0 and (not text.gap(at) or not text.joined(end))
            if word in words.keys("fillers") or (attached and word in words.keys("endings")):
                yield end, False
            if attached and not inflected and word in words.keys("particles"):
                yield end, True
            if word in words.keys("articles") and self._is_article(at, end):
                yield end, False

    def _is_article(self, start: int, end: int) -> bool:
        """Not the A of a "Product A" or "A제품" that the glossary lacks."""
        follows_term = any(span.end == start for spans in self.terms.values() for span in spans)
        if end == self.size or is_hangul(self.text.key[end]):
            return False
        return not follows_term or (self.text.typed(start, end).islower() and end not in self.relations)

    def _keyed(self, found: Iterable[tuple[int, int, Hashable]]) -> dict[int, list[Span]]:
        starts, ends = ({raw: at for at, raw in edges.items()} for edges in (self.text.starts, self.text.ends))
        return _by_start(Span(starts[a], ends[b], value) for a, b, value in found if a in starts and b in ends)


def _by_start(spans: Iterable[Span]) -> dict[int, list[Span]]:
    found = defaultdict(list)
    for span in spans:
        found[span.start].append(span)
    return dict(found)
