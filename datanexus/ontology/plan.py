"""A plan: what to compute, in the ontology's terms. The reader writes one; the compiler turns it into SQL."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from datanexus.ontology.bindings import Scalar

Grain = Literal["day", "week", "month", "quarter", "half", "year", "fiscal_quarter", "fiscal_half", "fiscal_year"]
DatePart = Literal["weekday", "day_of_month", "month_of_year", "quarter_of_year", "hour"]
Operator = Literal["=", "<>", "<", "<=", ">", ">="]
Function = Literal["sum", "avg", "min", "max", "median", "count", "count_distinct"]

PERIOD = "period"
"""As a field's term: whichever date a period applies to, which may differ from one measure to the next."""


@dataclass(frozen=True)
class Field:
    """An attribute, an entity or role (grouped by key and shown by name) or PERIOD, reached many-to-one."""

    term: str
    via: tuple[str, ...] = ()
    """Roles or relationship ids that the path must take, in order."""
    grain: Grain | DatePart | None = None


@dataclass(frozen=True)
class Period:
    start: date | None
    end: date | None
    """The first day after it."""
    to_date: bool = False
    """It ends where it does only because today does."""


# Conditions on rows


@dataclass(frozen=True)
class Compare:
    field: Field
    operator: Operator
    value: "Scalar | date | Field | Plan"
    """A `Plan` stands for the one value that it gives: 'dearer than the average price'."""


@dataclass(frozen=True)
class OneOf:
    field: Field
    values: "tuple[Scalar, ...] | Plan"
    """A `Plan` stands for its first group's values (keys, for an entity): 'of the top five customers'."""


@dataclass(frozen=True)
class Matches:
    """Text that holds the given text, in any letter case. No character is a wildcard."""

    field: Field
    text: str
    where: Literal["anywhere", "start", "end"] = "anywhere"


@dataclass(frozen=True)
class IsNull:
    field: Field


@dataclass(frozen=True)
class InSegment:
    segment: str
    via: tuple[str, ...] = ()


@dataclass(frozen=True)
class Within:
    period: Period
    field: Field = Field(PERIOD)


@dataclass(frozen=True)
class During:
    """In any occurrence of a named period. A `Within` beside it picks one."""

    name: str
    field: Field = Field(PERIOD)


@dataclass(frozen=True)
class Has:
    """The row of `parent` has rows of `child` that meet the conditions, which are read from the child."""

    parent: Field
    child: str
    conditions: "tuple[Condition, ...]" = ()
    via: tuple[str, ...] = ()
    """Roles or relationship ids on the way from child to parent."""
    thresholds: "tuple[Threshold, ...]" = ()
    """On the totals of those child rows: 'with more than ten orders'. No rows at all count as 0."""


@dataclass(frozen=True)
class Not:
    """True also where the condition is unknown, so 'except Seoul' keeps rows with no region."""

    condition: "Condition"


@dataclass(frozen=True)
class AnyOf:
    conditions: "tuple[Condition, ...]"


@dataclass(frozen=True)
class AllOf:
    conditions: "tuple[Condition, ...]"


Condition = Compare | OneOf | Matches | IsNull | InSegment | Within | During | Has | Not | AnyOf | AllOf


# Measures. A measure's own `conditions` bind it alone, beside the plan's.


@dataclass(frozen=True)
class MetricOf:
    metric: str
    conditions: tuple[Condition, ...] = ()


@dataclass(frozen=True)
class Count:
    """Rows of an entity, or of a segment, whose own `time` a period then follows."""

    term: str
    conditions: tuple[Condition, ...] = ()


@dataclass(frozen=True)
class Aggregate:
    function: Function
    field: Field
    conditions: tuple[Condition, ...] = ()
    entity: str | None = None
    """Whose rows are aggregated, if not those of the field's entity: distinct customers of orders."""


@dataclass(frozen=True)
class Arithmetic:
    operator: Literal["+", "-", "*", "/"]
    left: "Measure"
    right: "Measure"


@dataclass(frozen=True)
class Share:
    """With `part`, the measure under those conditions over the measure without them, in each group.

    Otherwise each group's value over the total of all groups that agree on `within`.
    """

    measure: "Measure"
    part: tuple[Condition, ...] = ()
    within: tuple[Field, ...] = ()


@dataclass(frozen=True)
class Growth:
    """The change from a base: `steps` grains earlier for each time bucket or for the plan's period, or `base`."""

    measure: "Measure"
    grain: Grain = "year"
    steps: int = 1
    base: Period | None = None
    kind: Literal["rate", "difference", "base"] = "rate"
    elapsed_until: date | None = None
    """The first day not yet elapsed. A period or bucket that it cuts is compared with the same span of its base."""


@dataclass(frozen=True)
class RunningTotal:
    measure: "Measure"


@dataclass(frozen=True)
class Over:
    """An aggregate of the measure's totals for each `per`: the monthly average, the most orders a customer has."""

    function: Function
    measure: "Measure"
    per: tuple[Field, ...]


Measure = MetricOf | Count | Aggregate | Arithmetic | Share | Growth | RunningTotal | Over


@dataclass(frozen=True)
class Threshold:
    """A condition on totals. "average" is the measure's mean over the plan's groups."""

    measure: Measure
    operator: Operator
    value: "int | float | Measure | Plan | Literal['average']"


@dataclass(frozen=True)
class Order:
    """Nulls stand last. What a plan is ordered by need not be among its columns."""

    by: Measure | Field
    descending: bool = False


@dataclass(frozen=True)
class Limit:
    count: int
    ties: bool = False
    within: tuple[Field, ...] = ()


@dataclass(frozen=True)
class Plan:
    """Its result has a column for each group, then for each measure.

    With no measures it lists `groups` for each row of `entity` (an entity or a segment), or their distinct values.
    """

    measures: tuple[Measure, ...] = ()
    groups: tuple[Field, ...] = ()
    conditions: tuple[Condition, ...] = ()
    thresholds: tuple[Threshold, ...] = ()
    order: tuple[Order, ...] = ()
    limit: Limit | None = None
    entity: str | None = None
    distinct: bool = False
