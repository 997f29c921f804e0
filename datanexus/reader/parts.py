"""What a stretch of the question has come to mean. Rules join neighbouring parts into larger ones."""

from collections.abc import Callable, Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

from datanexus.language.periods import Dated
from datanexus.language.text import Spanning
from datanexus.ontology.plan import (
    PERIOD,
    AllOf,
    AnyOf,
    Condition,
    Field,
    Function,
    Has,
    InSegment,
    IsNull,
    Measure,
    Not,
    Operator,
)
from datanexus.reader.vocabulary import Aspect, Stem

Test = tuple[Operator, float | Literal["average"]]
_ANY_DATE = Field(PERIOD)
Joint = Literal["and", "or", "both", "versus"]


@dataclass(frozen=True, kw_only=True)
class Part:
    start: int = 0
    end: int = 0
    kind: ClassVar[tuple[str]]

    def __init_subclass__(cls) -> None:
        cls.kind = (cls.__name__.lower(),)

    def at(self, *places: Spanning) -> Self:
        """The same part, standing where those do."""
        moved = copy(self)
        vars(moved).update(start=min(each.start for each in places), end=max(each.end for each in places))
        return moved

    @property
    def kinds(self) -> Collection[str]:
        """The names by which a rule's pattern finds it."""
        return self.kind


@dataclass(frozen=True)
class Word(Part):
    """An operator, with its value for each of its tags."""

    tags: Mapping[str, str]

    @property
    def kinds(self) -> Collection[str]:
        return self.tags


@dataclass(frozen=True)
class Number(Part):
    value: float
    unit: str | None = None


@dataclass(frozen=True)
class Range(Part):
    """What a number must be: "over 30", "between 1 and 5", "8 or 9"."""

    tests: tuple[Test, ...]
    unit: str | None = None
    dimension: str | None = None
    """What its own words say is compared: "older than" an age."""
    any_of: bool = False

    @property
    def is_average(self) -> bool:
        return self.tests[0][1] == "average"


@dataclass(frozen=True)
class Quote(Part):
    """Text that is no stored value."""

    text: str


@dataclass(frozen=True)
class Thing(Part):
    """Rows of an entity."""

    entity: str
    via: tuple[str, ...] = ()
    role: str | None = None
    verbal: bool = False
    """Named by a verb, so it is not what the question asks to see."""
    only: tuple[Condition, ...] = ()
    owner: "Thing | None" = None

    @property
    def field(self) -> Field:
        return Field(self.role or self.entity, self.via)

    @property
    def route(self) -> tuple[str, ...]:
        return (*self.via, self.role) if self.role else self.via


@dataclass(frozen=True)
class Trait(Part):
    """An attribute, or a unit of time."""

    field: Field
    owner: Thing | None = None


@dataclass(frozen=True)
class Figure(Part):
    measure: Measure
    over: Function | None = None
    """Asked of its totals, as in "average sales", once the question says per what."""


@dataclass(frozen=True)
class Filter(Part):
    """A condition on rows."""

    condition: Condition
    noun: Thing | None = None
    """The rows that the same words name: the customers of "VIP customers"."""
    choices: tuple[Condition, ...] = ()
    """The conditions that it was joined from, by `joint`."""
    joint: Joint | None = None


@dataclass(frozen=True)
class When(Part):
    periods: tuple[Dated, ...] = ()
    named: str | None = None
    field: Field = _ANY_DATE
    joint: Joint | None = None
    earlier: str | None = None
    """The same words may mean this grain before another period: 전월, "the previous year"."""


@dataclass(frozen=True)
class Base(Part):
    """What a period is compared with: another period, or the same one a grain earlier."""

    period: Dated | None = None
    earlier: str | None = None
    side_by_side: bool = False


@dataclass(frozen=True)
class Verb(Part):
    stems: tuple[Stem, ...]

    def terms(self, *aspects: Aspect) -> list[str]:
        return [each.term for aspect in aspects for each in self.stems if each.aspect == aspect]

    def among(self, keeps: Callable[[str], bool]) -> "Verb":
        return replace(self, stems=tuple(each for each in self.stems if keeps(each.term)))


@dataclass(frozen=True)
class Group(Part):
    field: Field
    per: bool = False
    """Said with a word that may ask for an average over the groups instead: "per", "monthly"."""
    averaged: bool = False
    """Said with a word that does ask for one: 당, 월평균."""
    each: bool = False
    owner: Thing | None = None


@dataclass(frozen=True)
class Rank(Part):
    descending: bool
    tags: Mapping[str, str]
    by: "Figure | Trait | None" = None
    count: int | None = None
    place: int = 1


@dataclass(frozen=True)
class Sort(Part):
    by: "Figure | Trait | Thing | None" = None
    descending: bool | None = None
    dimension: str | None = None
    alphabetical: bool = False


@dataclass(frozen=True)
class Bound(Part):
    """A condition on totals."""

    measure: Measure
    tests: tuple[Test | tuple[Operator, Measure], ...]


def rerouted(condition: Condition, via: tuple[str, ...]) -> Condition:
    """The same condition, on the rows that are reached by first taking `via`."""
    match condition:
        case Not():
            return Not(rerouted(condition.condition, via))
        case AnyOf() | AllOf():
            return replace(condition, conditions=tuple(rerouted(each, via) for each in condition.conditions))
        case InSegment():
            return replace(condition, via=via + condition.via)
        case Has():
            return replace(condition, parent=replace(condition.parent, via=via + condition.parent.via))
    return replace(condition, field=replace(condition.field, via=via + condition.field.via))


def all_of(conditions: Collection[Condition]) -> Condition:
    return next(iter(conditions)) if len(conditions) == 1 else AllOf(tuple(conditions))


def noun_of(part: Part | None) -> Part | None:
    """The rows that a condition names, or any other part as it is."""
    return part.noun if isinstance(part, Filter) else part


def nouns_in(parts: Sequence[Part]) -> list[Part]:
    """Those inside a ranking too."""
    inner = [each.by for each in parts if isinstance(each, Rank | Sort) and each.by]
    return [each for each in (*parts, *inner) if isinstance(each, Figure | Thing | Trait)]


def is_set(condition: Condition) -> bool:
    return isinstance(condition, Not) and isinstance(condition.condition, IsNull)
