"""The first two steps for one text: its tags, and the covers that they allow."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from datanexus.answer.question import Question
from datanexus.language.chart import Chart
from datanexus.language.periods import Calendar
from datanexus.language.text import Text
from datanexus.ontology import Ontology
from datanexus.reader.cover import Cover, covers, partial_cover
from datanexus.reader.tagging import looked_up, tag
from datanexus.reader.tokens import LAST_RESORT, Span, Token
from datanexus.reader.values import Values

MAX_PIECES = 160
"""Words and Korean syllables. A longer text is not read."""
_CODE = re.compile(r"[A-Za-z]+[-_]?\d{3}[A-Za-z\d_-]*|\d[\d-]{3,}\d")
_NAME_PIECES = 8
_MAX_UNKNOWN = 6


@dataclass(frozen=True)
class Heard:
    text: Text
    covers: list[Cover]
    partial: Cover = ()
    """If there are no covers, the one that leaves the least unknown."""

    @property
    def best(self) -> Cover:
        return self.covers[0] if self.covers else self.partial

    @property
    def unknown(self) -> list[Span]:
        """Runs of words that are not understood, and terms that are not bound."""
        spans: list[Span] = []
        for token, following in pairwise((*self.best, None)):
            if token is None or token.kind not in ("unknown", "unbound"):
                continue
            if following and token.kind == "unknown" and self._may_be_its_end(following):
                token = token._replace(end=following.end)
            if spans and spans[-1][1] == token.start and self.text.gap(token.start).strip() in ("", "-", "'"):
                spans[-1] = spans[-1][0], token.end
            else:
                spans.append((token.start, token.end))
        return spans

    @property
    def unknown_words(self) -> tuple[str, ...]:
        """As a steward would enter them: 찐매출 with the label in it, and 정의 with what looks like a particle."""
        glued = {each.start: each for each in self.best if self.text.joined(each.start)}
        words = []
        for start, end in self.unknown:
            later = glued.get(end)
            if later and (later.kind == "term" or (end - start == 1 and later.end - end == 1)):
                end = later.end
            words.append(self.text.typed(start, end))
        return tuple(words)

    def _may_be_its_end(self, ending: Token) -> bool:
        """The 도 of 한도 is no particle, though that of 매출도 is."""
        if ending.kind != "ending" or not self.text.joined(ending.start) or ending.end - ending.start > 1:
            return False
        is_last = ending.end == len(self.text.key)
        return not {*ending.meaning} & (
            {"topic", "object", "owning", "place", *(() if is_last else ("subject", "and", "to"))}
        )


def hear(question: Question, ontology: Ontology, values: Values | None) -> Heard:
    text = Text(question.text)
    if len(text.starts) > MAX_PIECES:
        return Heard(text, [])
    calendar = Calendar(question.today, ontology.settings.fiscal_year_start)
    tokens = tag(text, ontology, calendar, values)
    heard = _covered(text, tokens)
    spans = _open_spans(heard, ontology)
    if values and spans and values.refresh():
        tokens = tag(text, ontology, calendar, values)
        heard = _covered(text, tokens)
        spans = _open_spans(heard, ontology)
    if values and 0 < len(spans) <= _MAX_UNKNOWN and (found := looked_up(text, _around(text, spans), values)):
        tokens += [
            each._replace(cost=0.9)
            if (each.start, each.end) in spans and not text.typed(each.start, each.end).isdigit()
            else each
            for each in found
        ]
        heard = _covered(text, tokens)
    if not heard.covers and any(each.kind == "word" and {"match", "match_after"} & {*each.meaning} for each in tokens):
        quotes = [Token(*span, "quote", text.typed(*span), LAST_RESORT) for span in heard.unknown[:1]]
        return Heard(text, covers(text, [*tokens, *quotes]), heard.partial)
    return heard


def _covered(text: Text, tokens: list[Token]) -> Heard:
    found = covers(text, tokens)
    return Heard(text, found, () if found else partial_cover(text, tokens))


def _open_spans(heard: Heard, ontology: Ontology) -> list[Span]:
    """Where a value that is not yet known may stand."""
    quotes = [(each.start, each.end) for each in heard.best if each.kind == "quote"]
    settled = [
        each for each in heard.best if each.kind in ("term", "period") or (each.kind == "number" and each.meaning.unit)
    ]
    codes = [(start, end) for start, end, _ in Chart(heard.text).matches(_CODE)]
    return [
        *heard.unknown,
        *quotes,
        *(span for span in _numbers_as_text(heard, ontology) if span not in codes),
        *(span for span in codes if not any(each.start <= span[0] and span[1] <= each.end for each in settled)),
    ]


def _numbers_as_text(heard: Heard, ontology: Ontology) -> Iterator[Span]:
    """ "Loan number 152", where that attribute is bound as text."""
    attributes = ontology.bindings.attributes
    for noun, number in pairwise(each for each in heard.best if each.kind not in ("light", "ending")):
        if noun.kind == "term" and number.kind == "number" and not number.meaning.unit:
            named = (attributes.get(each.term) for each in noun.meaning if not each.values)
            if any(each and each.type == "text" for each in named):
                yield number.start, number.end


def _around(text: Text, spans: list[Span]) -> Iterator[Span]:
    """A name may have known words in it, and a particle after it."""
    starts, ends = list(text.starts), list(text.ends)
    for start, end in spans:
        first, last = starts.index(start), ends.index(end)
        for left in range(max(0, first - _NAME_PIECES // 2), min(last + 1, first + _NAME_PIECES)):
            if not text.joined(starts[left]) or left == first:
                yield from (
                    (starts[left], each)
                    for each in ends[max(left, first) : min(last, left + _NAME_PIECES) + _NAME_PIECES // 2]
                )
