"""A plan said back in plain words, with exact dates."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from datanexus.answer.numbers import spell
from datanexus.compiler.fields import fields_in
from datanexus.compiler.outputs import unit_of
from datanexus.language.text import plural
from datanexus.messages import Language, say
from datanexus.ontology import Ontology
from datanexus.ontology.plan import (
    PERIOD,
    Aggregate,
    AllOf,
    AnyOf,
    Arithmetic,
    Compare,
    Condition,
    Count,
    During,
    Field,
    Growth,
    Has,
    InSegment,
    IsNull,
    Matches,
    Measure,
    MetricOf,
    Not,
    OneOf,
    Over,
    Period,
    Plan,
    RunningTotal,
    Share,
    Threshold,
    Within,
)
from datanexus.reader.meanings import Meanings
from datanexus.reader.parts import is_set

_SIGNS = {"<>": "≠", "<=": "≤", ">=": "≥", "-": "−", "*": "×", "/": "÷"}


@dataclass(frozen=True)
class Wording:
    ontology: Ontology
    language: Language
    times: tuple[str, ...] = ()
    """The dates that the plan's periods were applied to."""

    def say(self, name: str, **params: object) -> str:
        return say(f"reader.{name}", self.language, **params)

    def label(self, term: str) -> str:
        return self.ontology.label(term, self.language)

    def plan(self, plan: Plan) -> str:
        return "; ".join(self._clauses(plan))

    def _clauses(self, plan: Plan) -> Iterator[str]:
        groups = [self.field(each) for each in plan.groups]
        measures = [self.measure(each) for each in plan.measures]
        if measures and groups:
            yield self.say("by", measures=measures, groups=groups).replace("별별 ", "별 ")
        else:
            yield ", ".join(measures) or self.say("listed", groups=groups)
        # A ranking leaves out rows with nothing to rank by, which goes without saying.
        stated = (
            each
            for each in plan.conditions
            if not (is_set(each) and (plan.order or next(fields_in([each])) in plan.groups))
        )
        yield from map(self.condition, stated)
        yield from map(self.threshold, plan.thresholds)
        yield from dict.fromkeys(filter(None, map(self._elapsed, ((plan, each) for each in plan.measures))))
        if plan.limit and plan.order:
            order = plan.order[0]
            by = self.field(order.by) if isinstance(order.by, Field) else self.measure(order.by)
            text = self.say("top" if order.descending else "bottom", count=plan.limit.count, by=by)
            within = [self.field(each) for each in plan.limit.within]
            yield self.say("within", ranking=text, groups=within) if within else text
        elif plan.order and not plan.measures and isinstance(column := plan.order[0].by, Field):
            yield self.say("descending" if plan.order[0].descending else "ascending", by=self.field(column))

    def _elapsed(self, of: tuple[Plan, Measure]) -> str | None:
        plan, measure = of
        until = measure.elapsed_until if isinstance(measure, Growth) else None
        ends = [each.period.end for each in plan.conditions if isinstance(each, Within)]
        if until and any(end is None or until < end for end in ends or [None]):
            return self.say("elapsed", last=until - timedelta(1))
        return None

    def field(self, field: Field) -> str:
        if field.term == PERIOD:
            return self.say(f"grain_{field.grain}") if field.grain else "/".join(map(self.label, self.times))
        name = " ".join([*map(self.label, self._way(field)), self.label(field.term)])
        return f"{name} ({self.say(f'grain_{field.grain}')})" if field.grain else name

    def _way(self, field: Field) -> list[str]:
        """Its roles, or the entity that it is reached from."""
        bindings = self.ontology.bindings
        if roles := [each for each in field.via if each in bindings.roles]:
            return roles
        return [field.via[0].partition("(")[0]] if field.via else []

    def measure(self, measure: Measure) -> str:
        match measure:
            case MetricOf() | Count() | Aggregate():
                own = [self.condition(each) for each in measure.conditions]
                return self._total(measure) + (f" ({', '.join(own)})" if own else "")
            case Arithmetic():
                return f"{self.measure(measure.left)} {_SIGNS.get(measure.operator, '+')} {self.measure(measure.right)}"
            case Share(part=()):
                return self.say("share", of=self.measure(measure.measure))
            case Share():
                part = [self.condition(each) for each in measure.part]
                return self.say("share_of_part", of=self.measure(measure.measure), part=part)
            case Growth():
                base = (
                    self.period(measure.base)
                    if measure.base
                    else self.say(f"earlier_{measure.grain.removeprefix('fiscal_')}")
                )
                in_points = measure.kind == "difference" and unit_of(measure, self.ontology.bindings) == "%"
                kind = "points" if in_points else measure.kind
                return self.say(f"growth_{kind}", of=self.measure(measure.measure), base=base)
            case RunningTotal():
                return self.say("running", of=self.measure(measure.measure))
        assert isinstance(measure, Over)
        inner = self.say(measure.function, of=self.measure(measure.measure))
        if measure.function == "avg" and len(measure.per) == 1 and measure.per[0].term == PERIOD:
            return self.say("per_period", of=self.measure(measure.measure), grain=self.field(measure.per[0]))
        return self.say("per", of=inner, groups=[self.field(each) for each in measure.per])

    def _total(self, measure: MetricOf | Count | Aggregate) -> str:
        if isinstance(measure, MetricOf):
            return self.label(measure.metric)
        if isinstance(measure, Count):
            return self.say("count", of=plural(self.label(measure.term)))
        return self.say(measure.function, of=self.field(measure.field))

    def period(self, period: Period) -> str:
        first, last = period.start, period.end and period.end - timedelta(1)
        if first == last:
            return str(first)
        return self.say("from_to" if first and last else "since" if first else "until", first=first, last=last)

    def condition(self, condition: Condition) -> str:
        match condition:
            case InSegment():
                return self.field(Field(condition.segment, condition.via))
            case Has():
                return self._has(condition, "has")
            case Not(Has() as has):
                return self._has(has, "has_no")
            case Not(IsNull(field)):
                return self.say("is_set", of=self.field(field))
            case Not():
                return self.say("except", condition=self.condition(condition.condition))
            case AnyOf() | AllOf():
                joint = self.say("or" if isinstance(condition, AnyOf) else "and")
                return f"({f' {joint} '.join(map(self.condition, condition.conditions))})"
        return self._on_field(condition)

    def _on_field(self, condition: Compare | OneOf | Matches | IsNull | Within | During) -> str:
        name = self.field(condition.field)
        match condition:
            case Within():
                return f"{name} {self.period(condition.period)}"
            case During():
                return f"{name} {self.label(condition.name)}"
            case IsNull():
                return self.say("is_missing", of=name)
            case Matches():
                return self.say(f"matches_{condition.where}", of=name, text=condition.text)
            case OneOf(values=Plan() as plan):
                return f"{name} = [{self.plan(plan)}]"
            case OneOf(values=tuple() as values):
                return f"{name} = {', '.join(self._value(each, condition.field) for each in values)}"
        assert isinstance(condition, Compare)
        sign = _SIGNS.get(condition.operator, condition.operator)
        return f"{name} {sign} {self._value(condition.value, condition.field)}"

    def _value(self, value: object, field: Field) -> str:
        if isinstance(value, Plan | Field):
            return f"[{self.plan(value)}]" if isinstance(value, Plan) else self.field(value)
        if field.grain == "weekday":
            return self.say(f"weekday_{value}")
        attribute = self.ontology.bindings.attributes.get(field.term)
        if attribute is None or isinstance(value, date):
            return str(value)
        labels = self.ontology.derived(Meanings).code_labels(field.term, self.language)
        if str(value) not in labels and attribute.unit and isinstance(value, int | float):
            return spell(value, attribute.unit, self.language)
        return labels.get(str(value), str(value))

    def _has(self, has: Has, name: str) -> str:
        time = self.ontology.bindings.segments[has.child].time if has.child in self.ontology.bindings.segments else None
        inner = Wording(self.ontology, self.language, (time,) if time else self.times)
        said = [*map(inner.condition, has.conditions), *map(inner.threshold, has.thresholds)]
        if has.thresholds:
            totals = ", ".join(said[len(has.conditions) :]) + (
                f" ({', '.join(said[: len(has.conditions)])})" if has.conditions else ""
            )
            return self.say(f"{name}_totals", parent=self.field(has.parent), totals=totals)
        child = self.label(has.child) + (f" ({', '.join(said)})" if said else "")
        return self.say(name, parent=self.field(has.parent), child=child)

    def threshold(self, threshold: Threshold) -> str:
        value = threshold.value
        if isinstance(value, int | float):
            bound = spell(value, unit_of(threshold.measure, self.ontology.bindings), self.language)
        else:
            bound = (
                self.say("average")
                if isinstance(value, str)
                else f"[{self.plan(value)}]"
                if isinstance(value, Plan)
                else self.measure(value)
            )
        return f"{self.measure(threshold.measure)} {_SIGNS.get(threshold.operator, threshold.operator)} {bound}"
