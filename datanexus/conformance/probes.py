"""Plans that try, on any bindings, each thing that engines do differently."""

from collections.abc import Iterator
from datetime import date
from typing import get_args

from datanexus.ontology.bindings import Bindings
from datanexus.ontology.plan import (
    PERIOD,
    Aggregate,
    Compare,
    Count,
    DatePart,
    Field,
    Grain,
    Growth,
    Has,
    IsNull,
    Limit,
    Matches,
    MetricOf,
    Not,
    Order,
    Over,
    Period,
    Plan,
    RunningTotal,
    Share,
    Threshold,
    Within,
)

MONTH = Field(PERIOD, grain="month")


def probes(bindings: Bindings) -> Iterator[tuple[str, Plan]]:
    """Each with a name. Some have no meaning, such as the running total of a balance."""
    for rule in (_metrics, _calendar, _attributes, _segments, _relationships):
        yield from rule(bindings)


def _metrics(bindings: Bindings) -> Iterator[tuple[str, Plan]]:
    for name in bindings.metrics:
        metric = MetricOf(name)
        yield name, Plan((metric,))
        yield f"{name} by month, with share and growth", Plan((metric, Share(metric), Growth(metric)), (MONTH,))
        yield f"{name}, running", Plan((RunningTotal(metric),), (MONTH,))
        yield f"{name}, monthly average", Plan((Over("avg", metric, (MONTH,)),))


def _calendar(bindings: Bindings) -> Iterator[tuple[str, Plan]]:
    """On one date of each way of storing it."""
    dates = {each.format: name for name, each in bindings.attributes.items() if each.type == "date"}
    for name in dates.values():
        rows = Count(bindings.entity_of[name])
        for grain in (*get_args(Grain), *get_args(DatePart)):
            yield f"rows by {grain} of {name}", Plan((rows,), (Field(name, grain=grain),))
        for bucket in (Field(name, grain="day"), Field(name, grain="week")):
            yield f"growth by {bucket.grain} of {name}", Plan((Growth(rows),), (bucket,))


def _attributes(bindings: Bindings) -> Iterator[tuple[str, Plan]]:
    for name, attribute in bindings.attributes.items():
        field, rows = Field(name), Count(bindings.entity_of[name])
        if attribute.type == "number":
            functions = Aggregate("sum", field), Aggregate("avg", field), Aggregate("median", field)
            yield f"sum, average and median of {name}", Plan(functions)
            mean = Plan((Aggregate("avg", field),))
            yield f"{name} above average", Plan((rows,), conditions=(Compare(field, ">", mean),))
        elif attribute.type == "date":
            since = Within(Period(date(2000, 1, 1), None), field)
            yield f"first {name} since 2000", Plan((Aggregate("min", field), rows), conditions=(since,))
        else:
            top = Plan((rows,), (field,), order=(Order(rows, True),), limit=Limit(3, ties=True))
            yield f"most common {name}", top
            yield f"{name} without an A", Plan((rows,), conditions=(Not(Matches(field, "A")),))


def _segments(bindings: Bindings) -> Iterator[tuple[str, Plan]]:
    for name in (*bindings.segments, *bindings.values):
        yield f"rows of {name}", Plan((Count(name),))


def _relationships(bindings: Bindings) -> Iterator[tuple[str, Plan]]:
    for link in bindings.relationships:
        via, parents = (link.role or link.id,), Count(link.parent)
        known = Not(IsNull(Field(link.parent, via)))
        many = Has(Field(link.parent), link.child, via=via, thresholds=(Threshold(Count(link.child), ">", 2),))
        yield f"children of {link.id}", Plan((Count(link.child, (known,)),))
        yield (
            f"no child by {link.id}",
            Plan((parents,), conditions=(Not(Has(Field(link.parent), link.child, via=via)),)),
        )
        yield f"several children by {link.id}", Plan((parents,), conditions=(many,))
