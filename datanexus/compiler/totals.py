"""A measure taken apart: arithmetic over totals, each of which one scan of one entity's rows can give."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from sqlglot import exp

from datanexus.compiler.dates import Shift
from datanexus.ontology.plan import Aggregate, Condition, Count, Field, Function, MetricOf


@dataclass(frozen=True)
class Scan:
    """Totals that agree on all of this are computed in one pass."""

    entity: str
    groups: tuple[Field, ...]
    time: Field | None = None
    """What PERIOD means here."""
    conditions: tuple[Condition, ...] = ()
    snapshot: Literal["last", "first"] | None = None
    shift: Shift | None = None
    shifted: tuple[Field, ...] = ()
    """The time buckets that are moved on by `shift`, so that a base stands in the row that it is the base of."""
    calendar: bool = False
    """It reads the dates that the table holds, which are no group's facts."""


@dataclass(frozen=True)
class Total:
    scan: Scan
    of: MetricOf | Count | Aggregate
    conditions: tuple[Condition, ...]
    """Beside the scan's."""
    name: str = field(compare=False)


@dataclass(frozen=True)
class Regrouped:
    """A total of finer totals."""

    function: Function
    of: "Term"
    groups: tuple[Field, ...]
    per: tuple[Field, ...]
    shifted: bool
    name: str = field(compare=False)


@dataclass(frozen=True)
class Across:
    """A total combined over the result's rows that agree on `partition`; with `order`, over those so far."""

    function: type[exp.AggFunc]
    of: Total | Regrouped
    partition: tuple[Field, ...]
    order: tuple[Field, ...] = ()


@dataclass(frozen=True)
class OrZero:
    of: "Term"


@dataclass(frozen=True)
class Calculation:
    operator: str
    left: "Term"
    right: "Term"


Term = Total | Regrouped | Across | OrZero | Calculation | int | float


def totals_in(term: Term) -> Iterator[Total | Regrouped]:
    match term:
        case Total() | Regrouped():
            yield term
        case Across() | OrZero():
            yield from totals_in(term.of)
        case Calculation():
            yield from totals_in(term.left)
            yield from totals_in(term.right)
