"""The two sides of a comparison over time: which dates each reads."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from datanexus.compiler.dates import DAYS, GRAINS, MONTHS, Shift
from datanexus.compiler.fields import date_of, flattened
from datanexus.errors import Refusal
from datanexus.ontology.plan import (
    PERIOD,
    AllOf,
    AnyOf,
    Compare,
    Condition,
    Field,
    Growth,
    Not,
    OneOf,
    Period,
    Within,
)

_WEEKS_IN = {3: 13, 6: 26, 12: 52}


@dataclass(frozen=True)
class Side:
    growth: Growth
    is_base: bool
    groups: tuple[Field, ...]

    @property
    def buckets(self) -> tuple[Field, ...]:
        return tuple(group for group in self.groups if group.grain in GRAINS)

    @property
    def shift(self) -> Shift:
        """Weeks are compared with whole weeks, so a year before one is 52 weeks."""
        grain, steps = self.growth.grain, self.growth.steps
        grains = {str(bucket.grain) for bucket in self.buckets}
        days, months = DAYS.get(grain, 0) * steps, MONTHS.get(grain, 0) * steps
        if "week" in grains and MONTHS.get(grain) in _WEEKS_IN:
            days, months = _WEEKS_IN[MONTHS[grain]] * 7 * steps, 0
        fits = (
            days % DAYS[each] == 0 and (days or each == "day")
            if each in DAYS
            else months and months % MONTHS[each] == 0
            for each in grains
        )
        if not all(fits) or (grains and self.growth.base):
            raise Refusal("compiler.growth_grain")
        return Shift(months, days)

    def conditions(self, given: tuple[Condition, ...], time: Field | None) -> tuple[Condition, ...]:
        """The plan's conditions as this side reads them."""
        axis = self._axis(given, time)
        ranges = [each for each in given if isinstance(each, Within) and date_of(each.field, time) == axis]
        others = [each for each in given if each not in ranges]
        period, until = _overlap([each.period for each in ranges]), self.growth.elapsed_until
        is_cut = until is not None and (period.end is None or until < period.end)
        if is_cut:
            period = Period(period.start, until)
        if self.is_base and self.growth.base:
            period = self._same_span(self.growth.base, period) if is_cut or period.to_date else self.growth.base
        elif self.is_base:
            period = self._earlier(period)
        if self.is_base:
            others = [self._moved(each, axis, time) for each in others]
        bounded = [Within(period, ranges[0].field if ranges else axis)] if period.start or period.end else []
        return flattened([*bounded, *others])

    def _axis(self, given: tuple[Condition, ...], time: Field | None) -> Field:
        """The date that is compared along: that of the time buckets, or else that of the period."""
        periods = [each.field for each in _alternatives(given) if isinstance(each, Within)]
        candidates = self.buckets or [field for field in periods if field.term == PERIOD] or periods
        axes = {date_of(field, time) for field in candidates}
        if len(axes) != 1 or any(group.grain is None and date_of(group, time) in axes for group in self.groups):
            raise Refusal("compiler.growth_period")
        return axes.pop()

    def _moved(self, condition: Condition, axis: Field, time: Field | None) -> Condition:
        match condition:
            case Not():
                return Not(self._moved(AllOf((condition.condition,)), axis, time))
            case AnyOf() | AllOf():
                parts = (flattened([each]) for each in condition.conditions)
                moved = (AllOf(tuple(self._moved(each, axis, time) for each in part)) for part in parts)
                return replace(condition, conditions=tuple(moved))
            case Within() | Compare() | OneOf() if date_of(condition.field, time) == axis:
                if isinstance(condition, Within) and not self.growth.base:
                    return replace(condition, period=self._earlier(condition.period))
                if condition.field.grain in (None, *GRAINS):
                    raise Refusal("compiler.growth_period")
        return condition

    def _earlier(self, period: Period) -> Period:
        """Whole months are compared with whole months, but 28 February is not compared with 28 to 31 January."""
        start, end, shift = period.start, period.end, self.shift
        try:
            if start and end and start.day > 1 and not self.buckets:
                return Period(shift.back(start), min(shift.back(end), shift.back(end - timedelta(1)) + timedelta(1)))
            return Period(start and shift.back(start), end and shift.back(end))
        except (ValueError, OverflowError) as error:
            raise Refusal("compiler.growth_period") from error

    @staticmethod
    def _same_span(base: Period, elapsed: Period) -> Period:
        if not (base.start and elapsed.start and elapsed.end):
            raise Refusal("compiler.growth_period")
        end = base.start + timedelta((elapsed.end - elapsed.start).days)
        if base.start.day == elapsed.start.day == 1:
            end = Shift((elapsed.start.year - base.start.year) * 12 + elapsed.start.month - base.start.month).back(
                elapsed.end
            )
        return Period(base.start, min(end, base.end or date.max))


def _alternatives(conditions: tuple[Condition, ...]) -> list[Condition]:
    return [part for each in conditions for part in (each.conditions if isinstance(each, AnyOf) else [each])]


def _overlap(periods: list[Period]) -> Period:
    start = max((each.start for each in periods if each.start), default=None)
    first_to_end = min(periods, key=lambda each: each.end or date.max, default=Period(None, None))
    return replace(first_to_end, start=start)
