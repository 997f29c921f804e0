"""A verified question asked again with other values or periods, and its SQL changed to match."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import combinations

from sqlglot import exp

from datanexus.answer.question import Question
from datanexus.errors import Refusal
from datanexus.language.labels import find_labels
from datanexus.language.periods import find_periods
from datanexus.language.text import key, longest
from datanexus.nl2sql.days import Days, days_in
from datanexus.nl2sql.filters import filters_in
from datanexus.nl2sql.hints import hints
from datanexus.nl2sql.reading import Reading
from datanexus.ontology import Ontology, depends_on
from datanexus.ontology.plan import Period
from datanexus.ontology.verified import VerifiedQuestion
from datanexus.reader.values import StoredValue
from datanexus.settings.warehouse import dialect_of
from datanexus.stores import Stores
from datanexus.stores.warehouse.statement import parse

MAX_VALUES = 5
DAY = timedelta(days=1)
_STRING = re.compile(r"'((?:[^']|'')+)'")
_PARTICLE = re.compile(r"^(은|는|이|가|을|를|과|와|으로|로)(?![가-힣])")
_AFTER_VOWEL = {"은": "는", "이": "가", "을": "를", "과": "와", "으로": "로"}
_CLOCK = re.compile(r"\b(current_(date|timestamp)|sysdate|(now|today|curdate|getdate)\s*\()|'now'", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d[\d.]*\d|-?\d")

Shape = tuple[str, ...]


@dataclass(frozen=True)
class Slot:
    """A part of a question that a variant may change."""

    start: int
    end: int
    filling: Period | str | tuple[StoredValue, ...]
    """A period; in a verified question, a literal of its SQL; in a new one, each sense of a value."""


@depends_on("labels", "bindings", "verified")
class Shapes:
    def __init__(self, ontology: Ontology) -> None:
        self.exact: dict[Shape, list[tuple[VerifiedQuestion, list[Slot]]]] = defaultdict(list)
        self.varied: dict[Shape, list[tuple[VerifiedQuestion, list[Slot]]]] = defaultdict(list)
        self._telling: set[str] = set()
        for each in reversed(ontology.verified):
            periods = _periods(each.question, each.asked_on or ontology.settings.today(), ontology)
            slots = longest([*periods, *value_slots(each, ontology)])
            self.exact[shape_of(each.question, ())].append((each, periods))
            self.varied[shape := shape_of(each.question, slots)].append((each, slots))
            if any(isinstance(slot.filling, str) for slot in slots):
                # Less its first syllables, which may be a particle.
                self._telling.add(max(shape[: len(slots) + 1], key=len)[2:])

    def may_vary(self, text: str) -> bool:
        """Whether it is worth looking for stored values in a question, which costs as much as reading it."""
        spelt = key(text)
        return any(each in spelt for each in self._telling)


def variant_of(question: Question, ontology: Ontology, stores: Stores) -> tuple[VerifiedQuestion, str] | None:
    shapes, periods = ontology.derived(Shapes), _periods(question.text, question.today, ontology)

    def candidates() -> Iterator[tuple[VerifiedQuestion, list[Slot], list[Slot]]]:
        for verified, before in shapes.exact.get(shape_of(question.text, ()), ()):
            if names_its_values(question.text, verified, ontology):
                yield verified, before, periods
        values = _named_values(question, ontology, stores)[:MAX_VALUES] if shapes.may_vary(question.text) else []
        for chosen in (each for count in range(len(values), -1, -1) for each in combinations(values, count)):
            slots = longest([*periods, *chosen])
            for verified, before in shapes.varied.get(shape_of(question.text, slots), ()):
                yield verified, before, slots

    fresh = (each for each in candidates() if periods or not _speaks_of_its_day(each[0], question.today))
    filled = (
        (each, _filled(each, _by_clock(each, before, question, ontology), now, ontology)) for each, before, now in fresh
    )
    return next(((verified, sql) for verified, sql in filled if sql), None)


def shape_of(text: str, slots: Sequence[Slot]) -> Shape:
    """The words around the slots. A Korean particle follows the word before it, so one form stands for both."""
    edges = [0, *(edge for slot in slots for edge in (slot.start, slot.end)), len(text)]
    between = [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    levelled = [_PARTICLE.sub(lambda found: _AFTER_VOWEL.get(found[1], found[1]), each) for each in between]
    kinds = ["period" if isinstance(slot.filling, Period) else "value" for slot in slots]
    return *map(key, levelled), *kinds, *_NUMBER.findall(" ".join(between))


def value_slots(verified: VerifiedQuestion, ontology: Ontology) -> list[Slot]:
    """Where the question names one of its SQL's literals, in its own spelling or by a term."""
    literals = {text.replace("''", "'") for text in _STRING.findall(verified.sql) if not days_in(text)}
    slots = [Slot(*span, text) for text in literals for span in _spans(text, verified.question)]
    for span in find_labels(verified.question, ontology):
        values = (ontology.bindings.values.get(ontology.term(iri).id) for iri in span.iris)
        slots += [
            Slot(span.start, span.end, str(each.value)) for each in values if each and str(each.value) in literals
        ]
    return longest(slots)


def names_its_values(text: str, verified: VerifiedQuestion, ontology: Ontology) -> bool:
    """A shape tells neither Adams from Adam nor AA- from AA, and each may be a value of its own."""
    named = (verified.question[each.start : each.end] for each in value_slots(verified, ontology))
    return all(_signs_after(words, text) == _signs_after(words, verified.question) for words in named)


def _speaks_of_its_day(verified: VerifiedQuestion, today: date) -> bool:
    """A date that the question does not give was worked out from the day of asking, unless a steward insisted on it."""
    dated = any((days := days_in(text)) and days.is_day for text in _STRING.findall(verified.sql))
    return dated and verified.asked_on not in (None, today) and "unasked_filter" not in verified.waived


def _by_clock(
    verified: VerifiedQuestion, slots: list[Slot], question: Question, ontology: Ontology
) -> list[Slot] | None:
    """SQL that reads the database's clock means its periods as of now, and cannot answer as of another day."""
    if not _CLOCK.search(verified.sql):
        return slots
    if question.today != ontology.settings.today():
        return None
    current = {each.start: each for each in _periods(verified.question, question.today, ontology)}
    return [current.get(each.start, each) for each in slots]


def _spans(words: str, text: str) -> list[tuple[int, int]]:
    return [found.span() for found in re.finditer(whole(words), text, re.IGNORECASE)]


def whole(words: str) -> str:
    """A pattern for them as whole words, after which a Korean particle may follow."""
    return rf"(?<![A-Za-z0-9]){re.escape(words)}(?![A-Za-z0-9])"


def _signs_after(words: str, text: str) -> list[str]:
    return re.findall(rf"{whole(words)}([-*](?![A-Za-z0-9]))?", text, re.IGNORECASE)


def _periods(text: str, today: date, ontology: Ontology) -> list[Slot]:
    return [
        Slot(each.start, each.end, each.period)
        for each in find_periods(text, today, ontology.settings.fiscal_year_start)
    ]


def _named_values(question: Question, ontology: Ontology, stores: Stores) -> list[Slot]:
    values = hints(question, ontology, stores).values
    senses = {each.text: tuple(other for other in values if other.text == each.text) for each in values}
    return [Slot(*span, held) for text, held in senses.items() for span in _spans(text, question.text)]


def _filled(verified: VerifiedQuestion, before: list[Slot] | None, now: list[Slot], ontology: Ontology) -> str | None:
    """None unless each change has one certain place in the SQL."""
    if before is None or len(before) != len(now):
        return None
    pairs = [(old.filling, new.filling) for old, new in zip(before, now, strict=True)]
    if all(old == new for old, new in pairs):
        return verified.sql
    dialect = dialect_of(ontology.settings.database)
    try:
        tree = parse(verified.sql, dialect)
    except Refusal:
        return None
    periods = [(old, new) for old, new in pairs if isinstance(old, Period) and isinstance(new, Period)]
    changes = [_moved_dates(tree, periods)] if any(old != new for old, new in periods) else []
    reading = Reading(tree, ontology, "en")
    changes += [
        _swapped(tree, old, new, reading) for old, new in pairs if isinstance(old, str) and isinstance(new, tuple)
    ]
    edits = [edit for each in changes for edit in each]
    if not all(changes) or len({id(literal) for literal, _ in edits}) < len(edits):
        return None
    for literal, text in edits:
        literal.set("this", text)
    return tree.sql(dialect)


Edits = list[tuple[exp.Expr, str]]


def _swapped(tree: exp.Expr, old: str, senses: tuple[StoredValue, ...], reading: Reading) -> Edits:
    """Each filter on the old value must be on an attribute that holds the new one, in just one spelling."""
    spellings = {(each.attribute, str(each.value)) for each in senses}
    counts = Counter(attribute for attribute, _ in spellings)
    held = {attribute: value for attribute, value in spellings if counts[attribute] == 1}
    literals = [each for each in tree.find_all(exp.Literal) if each.is_string and each.name == old]
    filters = [each for each in filters_in(tree) if each.constant in literals and each.operator in ("=", "<>")]
    attributes = {reading.term(each.subject) for each in filters}
    if len(filters) < len(literals) or len(attributes) != 1 or not attributes <= held.keys():
        return []
    return [(literal, held[attribute]) for attribute in attributes if attribute for literal in literals]


def _moved_dates(tree: exp.Expr, periods: list[tuple[Period, Period]]) -> Edits:
    """Every date in the SQL must be an edge of one period. A number of days or months in it would go stale too."""
    edits: Edits = []
    operators = {id(part): each.operator for each in filters_in(tree) for part in each.constant.walk()}
    for literal in tree.find_all(exp.Literal):
        if days := days_in(literal.name):
            moved = {_moved(days, operators.get(id(literal)), old, new) for old, new in periods} - {None}
            if len(moved) != 1:
                return []
            edits += [(literal, days.spell(day)) for day in moved if day]
        elif any(literal.name in _lengths(old) - _lengths(new) for old, new in periods):
            return []
    return edits if all(_is_bounded(old, new, edits) for old, new in periods) else []


def _moved(days: Days, operator: str | None, old: Period, new: Period) -> date | None:
    """The day to write in the literal's place, if that spells the same edge of the new period."""
    as_start, as_end = days.start == old.start, days.end == old.end
    if operator in (">=", "<"):
        edge = new.start if as_start else new.end if days.start == old.end else None
        return edge if edge and _spelled(days, edge).start == edge else None
    if operator in ("<=", ">"):
        edge = new.end if as_end else new.start if days.end == old.start else None
        return edge - DAY if edge and _spelled(days, edge - DAY).end == edge else None
    whole = new.start and as_start and as_end and _spelled(days, new.start)
    return new.start if whole and (whole.start, whole.end) == (new.start, new.end) else None


def _spelled(days: Days, day: date) -> Days:
    return days_in(days.spell(day)) or days


def _is_bounded(old: Period, new: Period, edits: Edits) -> bool:
    """SQL that left out an edge, such as the end of a year still running, cannot take another period."""
    spans = filter(None, (days_in(literal.name) for literal, _ in edits))
    written = {edge for days in spans for edge in (days.start, days.end)}
    return all(before == after or before in written for before, after in ((old.start, new.start), (old.end, new.end)))


def _lengths(period: Period) -> set[str]:
    days = (period.end - period.start).days if period.start and period.end else 0
    counts = (round(days / unit) for unit in (1, 7, 30.4, 91.3, 365))
    return {spelling for count in counts if count > 1 for spelling in (str(count), f"{count}.0")}
