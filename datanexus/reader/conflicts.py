"""Questions that are understood, and whose answer from this data would mislead."""

from datanexus.compiler.compiled import Compiled
from datanexus.compiler.fields import fields_in
from datanexus.errors import Refusal
from datanexus.ontology import Ontology
from datanexus.ontology.plan import PERIOD, Compare, Field, InSegment, MetricOf, OneOf, Plan
from datanexus.reader.meanings import Meanings
from datanexus.reader.values import Values


def left_out(plan: Plan, ontology: Ontology, values: Values) -> Refusal | None:
    """ "Sales of cancelled orders" would be an empty sum, which reads as if none had been cancelled."""
    bindings, meanings = ontology.bindings, ontology.derived(Meanings)
    picks = [each for each in plan.conditions if isinstance(each, Compare | OneOf | InSegment)]
    metrics = [each.metric for each in plan.measures if isinstance(each, MetricOf)] if picks else []
    leaves = [(metric, leaf) for metric in metrics for leaf in meanings.leaves(metric) if leaf in bindings.metrics]
    for metric, segment in dict.fromkeys(
        (metric, each) for metric, leaf in leaves for each in bindings.metrics[leaf].only
    ):
        for pick in picks:
            field = next(fields_in([pick]))
            if field.via or field.term == segment or bindings.kinds.get(field.term) not in ("attribute", "segment"):
                continue
            entity = bindings.segments[segment].entity
            both = Plan(groups=(Field(entity),), conditions=(pick, InSegment(segment)), entity=entity)
            if (
                meanings.columns(field.term) & meanings.columns(segment)
                and values.may_show(field.term)
                and not values.rows(both, 1)
            ):
                return Refusal("reader.left_out", metric=metric, segment=segment)
    return None


def no_hours(compiled: Compiled, values: Values) -> Refusal | None:
    """By the hour, a column of plain dates would put everything at midnight."""
    hourly = [each.of for each in compiled.columns if isinstance(each.of, Field) and each.of.grain == "hour"]
    for date in (name for each in hourly for name in (compiled.times if each.term == PERIOD else [each.term])):
        hours = values.rows(Plan(groups=(Field(date, grain="hour"),)), 3)
        if hours and not any(hour for (hour,) in hours):
            return Refusal("reader.no_hours", attribute=date)
    return None
