"""What the reader makes out in a question that it may not understand as a whole."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

from datanexus.answer.question import Question
from datanexus.language.lexicon import keys
from datanexus.language.periods import Calendar
from datanexus.language.text import Text, key, words_of
from datanexus.ontology import Ontology
from datanexus.ontology.plan import Period
from datanexus.reader.cover import partial_cover
from datanexus.reader.tagging import looked_up, tag
from datanexus.reader.tokens import LAST_RESORT, Token
from datanexus.reader.values import StoredValue, Values
from datanexus.reader.vocabulary import Sense
from datanexus.stores import Stores
from datanexus.stores.warehouse.visibility import visibility

MAX_LOOKED_UP_WORDS = 8
_EVERYDAY = ("function", "extreme", "grammar", "how")


@dataclass(frozen=True)
class Phrase:
    typed: str
    kind: str
    meaning: Any = None
    tags: Mapping[str, str] = field(default_factory=dict)
    """What it does as a function word, by the tags of `language/words`."""
    senses: tuple[Sense, ...] = ()
    mark: str = ""
    """The punctuation after it."""

    @property
    def terms(self) -> tuple[str, ...]:
        """Those that it is a label of, or else those that it is short for."""
        labelled = tuple(each.term for each in self.senses if not each.values and each.fit == "label")
        return labelled or self.possible_terms

    @property
    def possible_terms(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.term for each in self.senses if not each.values))

    @property
    def is_label(self) -> bool:
        return any(each.fit == "label" for each in self.senses) and not any(each.values for each in self.senses)

    @property
    def values(self) -> list[StoredValue]:
        return [StoredValue(each.term, value, self.typed) for each in self.senses for value in each.values]

    def has(self, *tags: str) -> bool:
        return any(each in self.tags for each in tags)


_EDGE = Phrase("", "light")


@dataclass(frozen=True)
class Hints:
    """The likeliest reading makes demands of a query. The others can only explain what it does."""

    phrases: Sequence[Phrase]
    others: Sequence[Phrase]
    near_values: Sequence[StoredValue]

    @cached_property
    def pairs(self) -> list[tuple[Phrase, Phrase]]:
        """Each phrase with the next."""
        return list(pairwise([*self.phrases, _EDGE]))

    @cached_property
    def terms(self) -> list[str]:
        return list(dict.fromkeys(term for each in self.phrases for term in each.terms))

    @cached_property
    def possible_terms(self) -> set[str]:
        return {term for each in (*self.phrases, *self.others) for term in each.possible_terms}

    @cached_property
    def values(self) -> list[StoredValue]:
        return [value for each in self.phrases for value in each.values]

    @cached_property
    def possible_values(self) -> list[StoredValue]:
        return [*self.values, *self.near_values, *(value for each in self.others for value in each.values)]

    @cached_property
    def periods(self) -> list[tuple[str, Period]]:
        """Not one that is only compared against, as 전월 is in "6월 전월 대비 증가율"."""
        spelt = [(each, after) for each, after in self.pairs if each.kind == "period"]
        if len(spelt) > 1 and spelt[-1][1].has("against_after"):
            spelt.pop()
        dated = ((each.typed, each.meaning) for each, _ in spelt)
        return [(typed, replace(each.period, start=None) if each.closing else each.period) for typed, each in dated]

    @cached_property
    def numbers(self) -> list[float]:
        return [each.meaning.value for each in self.phrases if each.kind == "number" and each.meaning.unit != "ordinal"]

    @cached_property
    def unknown_words(self) -> list[str]:
        return [each.typed for each in self.phrases if each.kind in ("unknown", "unbound", "quote")]

    @property
    def negated(self) -> bool:
        return self.says("not", "except", "except_after", "instead", "instead_after")

    @property
    def may_offer_a_choice(self) -> bool:
        """An "or" may also have been taken into another phrase, as in "or above", or into an unknown Korean word."""
        taken = any(each.typed.lower().startswith("or ") for each in self.phrases)
        return taken or self.says("or", "versus", "apart") or not all(map(str.isascii, self.unknown_words))

    def says(self, *tags: str) -> bool:
        return any(each.has(*tags) for each in self.phrases)

    def said(self, tag: str) -> set[str]:
        return {each.tags[tag] for each in self.phrases if tag in each.tags}

    def after(self, tag: str) -> Iterator[Phrase]:
        return (named for _, named in self.governed(tag))

    def governed(self, tag: str) -> Iterator[tuple[Phrase, Phrase]]:
        """Each such word with the term after it, unless that only qualifies the next, as in "order status"."""
        words = [each for each in self.phrases if not each.has("plain", "distinct") or each.has(tag)]
        for word, named, following in zip(words, words[1:], [*words[2:], _EDGE], strict=False):
            if word.has(tag) and not word.mark and named.terms and not _compound(named, following):
                yield word, named

    def standing_alone(self) -> Iterator[Phrase]:
        """The labels that are no part of an English compound, such as "country" or "name" in "country name"."""
        for left, (each, right) in zip([_EDGE, *self.phrases], self.pairs, strict=False):
            if each.is_label and not (
                each.typed.isascii() and ((left.terms and not left.mark) or _compound(each, right))
            ):
                yield each

    def before(self, tag: str) -> Iterator[Phrase]:
        return (named for named, word in self.pairs if named.terms and word.has(tag))

    def listed(self) -> Iterator[tuple[Phrase, str]]:
        """The columns that a sentence such as "Show the name and age of the singer" opens with, and their owner."""
        starts = [0, *(at for at, each in enumerate(self.phrases, 1) if each.mark in (".", "?"))]
        for start in starts:
            columns: list[Phrase] = []
            at, opening = start, ("request", "asking", "copula", "plain", "distinct", "their")
            for at, (each, following) in enumerate(self.pairs[start:], start):
                closed = following.has("of", "and") or each.mark or following is _EDGE
                if at > start and each.terms and closed:
                    columns.append(each)
                    if each.mark in (".", "?"):
                        break
                elif not each.has(*(("and", "plain") if columns else opening)):
                    break
            yield from ((each, self._owner(at)) for each in columns)

    def _owner(self, at: int) -> str:
        words = (pair for pair in self.pairs[at + 1 :] if not pair[0].has("plain", "of"))
        named, following = next(words, (_EDGE, _EDGE))
        return named.typed if self.pairs[at][0].has("of") and not _compound(named, following) else ""

    def thresholds(self) -> Iterator[tuple[str, float]]:
        """Each number that is plainly a bound, with its operator. What it bounds may stand between: "over age 20"."""
        words = [
            each
            for left, (each, right) in zip([_EDGE, *self.phrases], self.pairs, strict=False)
            if not (left.has("compare") and each.terms and right.kind == "number")
        ]
        for left, right in pairwise(words):
            for number, operator in ((right, left.tags.get("compare")), (left, right.tags.get("compare_after"))):
                if number.kind == "number" and operator and operator != "=":
                    yield operator, number.meaning.value


def _compound(named: Phrase, following: Phrase) -> bool:
    return not named.mark and following.kind in ("term", "unknown")


def hints(question: Question, ontology: Ontology, stores: Stores | None) -> Hints:
    """Of nothing that the caller may not see. Without stores, no stored value is recognised."""
    text, values = Text(question.text), Values(ontology, stores, question.caller) if stores and question.text else None
    calendar = Calendar(question.today, ontology.settings.fiscal_year_start)
    tokens = list(_likely(text, tag(text, ontology, calendar, values)))
    cover = partial_cover(text, tokens)
    if values and (found := looked_up(text, _unknown_runs(cover), values)):
        tokens += found
        cover = partial_cover(text, tokens)
    tags: dict[tuple[int, int], dict[str, str]] = defaultdict(dict)
    for token in (each for each in tokens if each.kind in ("word", "light", "ending")):
        tags[token.start, token.end] |= token.meaning
    hides = visibility(ontology, question.caller).hides

    def phrase(token: Token) -> Phrase:
        typed, mark = text.typed(token.start, token.end), text.gap(token.end).strip()[-1:]
        if token.kind in ("word", "light", "ending"):
            return Phrase(typed, token.kind, tags=tags[token.start, token.end], mark=mark)
        senses = tuple(each for each in _senses(token, ontology) if not hides(each.term))
        kind = "unknown" if token.kind == "term" and not senses else token.kind
        return Phrase(typed, kind, token.meaning, {}, senses, mark)

    def is_sure(token: Token) -> bool:
        """A column called "average" is not what every "average" means."""
        doubtful = token.cost >= LAST_RESORT or not tags[token.start, token.end].keys().isdisjoint(_EVERYDAY)
        return token.kind != "verb" and not (token.kind == "term" and doubtful)

    phrases = [phrase(each) if is_sure(each) else replace(phrase(each), senses=()) for each in cover]
    others = [phrase(each) for each in tokens if each.kind in ("term", "verb") and not _is_part(each, cover)]
    unknown = [each.typed for each in phrases if each.kind in ("unknown", "quote")][:MAX_LOOKED_UP_WORDS]
    return Hints(
        phrases, others, [near for word in unknown for near in values.near(word, large=False)] if values else []
    )


def _likely(text: Text, tokens: Sequence[Token]) -> Iterator[Token]:
    """The reader weighs rare readings against the whole question. Here there may be no whole to weigh them against."""
    dated = set()
    unanchored = keys("light", "plain") | keys("light", "of") | keys("operators", "grain")
    for token in tokens:
        typed = text.typed(token.start, token.end)
        if token.kind == "period":
            # "Over the years" gives no period, and of two that the same words spell, the usual one comes first.
            if token[:2] in dated or (typed.isascii() and {*map(key, words_of(typed))} <= unanchored):
                continue
            dated.add(token[:2])
        # 조회 is "look up" sooner than a trillion times.
        if token.kind == "number" and key(typed) in keys("light", "request"):
            continue
        if token.kind == "quote" or "? " not in typed:
            yield token


def _senses(token: Token, ontology: Ontology) -> Sequence[Sense]:
    if token.kind != "verb":
        return token.meaning if token.kind == "term" else ()
    coded = ((stem.term, ontology.bindings.values.get(stem.term)) for stem in token.meaning)
    return [Sense(value.attribute, (value.value,)) if value else Sense(term) for term, value in coded]


def _is_part(token: Token, cover: Sequence[Token]) -> bool:
    """Within "net sales", "sales" means nothing of its own."""
    terms = (each for each in cover if each.kind == "term")
    return any(each.start <= token.start and token.end <= each.end and each[:2] != token[:2] for each in terms)


def _unknown_runs(cover: Sequence[Token]) -> list[tuple[int, int]]:
    """Each stretch of up to four phrases that holds an unknown word, as a name in a large column would."""
    unknown = [at for at, each in enumerate(cover) if each.kind in ("unknown", "quote")][:MAX_LOOKED_UP_WORDS]
    runs = (
        cover[max(at - back, 0) : at + ahead] for at in unknown for back in range(3) for ahead in range(1, 5 - back)
    )
    return [(run[0].start, run[-1].end) for run in runs]
