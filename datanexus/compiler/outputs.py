"""What a result's columns are called, and what they hold."""

from dataclasses import dataclass
from typing import Literal

from datanexus.compiler.compiled import Output
from datanexus.compiler.dates import GRAINS
from datanexus.compiler.draft import Draft
from datanexus.compiler.fields import Computed, Reference, is_date
from datanexus.compiler.names import Names
from datanexus.ontology.bindings import Bindings
from datanexus.ontology.plan import (
    PERIOD,
    Aggregate,
    Arithmetic,
    Count,
    Field,
    Growth,
    Measure,
    MetricOf,
    Over,
    RunningTotal,
    Share,
)

_OPERATIONS = {"+": "plus", "-": "minus", "*": "times", "/": "per"}
_CHANGES = {"rate": "growth", "difference": "change", "base": "before"}


@dataclass(frozen=True)
class Grouping:
    """The columns of one group: those that tell its values apart, and those that a reader is shown."""

    keys: tuple[str, ...]
    shown: tuple[Output, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.keys, *(output.name for output in self.shown))))


def grouping(field: Field, names: Names, draft: Draft) -> Grouping:
    bindings = draft.bindings
    stem = "_".join([*(step for step in field.via if step in bindings.roles and step != field.term), field.term])
    if isinstance(field, Computed):
        return _single(Output(names.new(field.term), field, "group"))
    if field.grain or field.term == PERIOD:
        grain = field.grain or "day"
        name = names.new(grain if field.term == PERIOD else f"{stem}_{grain}")
        return _single(Output(name, field, "time" if grain in GRAINS else "group", grain=grain))
    if draft.use(field.term, "attribute", "entity", "role") == "attribute":
        kind: Literal["time", "group"] = "time" if is_date(field, draft) else "group"
        return _single(Output(names.new(stem), field, kind, field.term, bindings.attributes[field.term].unit))
    entity = bindings.entities[draft.home(field.term)]
    keys = tuple(names.new(f"{stem}_{column}") for column in entity.key)
    if entity.name and not isinstance(field, Reference):
        return Grouping(keys, (Output(names.new(stem), field, "group", entity.name),))
    return Grouping(keys, tuple(Output(key, field, "group") for key in keys))


def _single(output: Output) -> Grouping:
    return Grouping((output.name,), (output,))


def name_of(measure: Measure) -> str:
    match measure:
        case MetricOf():
            return measure.metric
        case Count():
            return f"{measure.term}_count"
        case Aggregate():
            return f"{measure.field.term}_{measure.function}"
        case Arithmetic():
            return f"{name_of(measure.left)}_{_OPERATIONS[measure.operator]}_{name_of(measure.right)}"
        case Share():
            return f"{name_of(measure.measure)}_share"
        case Growth():
            return f"{name_of(measure.measure)}_{_CHANGES[measure.kind]}"
        case RunningTotal():
            return f"{name_of(measure.measure)}_running"
        case Over():
            return f"{name_of(measure.measure)}_{measure.function}"


def unit_of(measure: Measure, bindings: Bindings) -> str | None:
    match measure:
        case MetricOf():
            return bindings.metrics[measure.metric].unit
        case Count() | Aggregate(function="count" | "count_distinct") | Over(function="count" | "count_distinct"):
            return None
        case Aggregate():
            attribute = bindings.attributes.get(measure.field.term)
            return attribute.unit if attribute else None
        case Share() | Growth(kind="rate"):
            return "%"
        case Arithmetic():
            left, right = unit_of(measure.left, bindings), unit_of(measure.right, bindings)
            if measure.operator in "+-":
                return left if left == right else None
            return left if right is None else None
    return unit_of(measure.measure, bindings)


def measure_output(name: str, measure: Measure, bindings: Bindings) -> Output:
    extreme = isinstance(measure, Aggregate) and measure.function in ("min", "max") and not measure.field.grain
    attribute = measure.field.term if extreme and isinstance(measure, Aggregate) else None
    return Output(
        name, measure, "measure", attribute if attribute in bindings.attributes else None, unit_of(measure, bindings)
    )
