"""What a plan means on the shop's data, worked out row by row in plain Python. It shares no code with the compiler."""

from dataclasses import replace
from datetime import date

from dateutil.relativedelta import relativedelta

from datanexus.ontology.plan import (
    PERIOD,
    Aggregate,
    AllOf,
    AnyOf,
    Arithmetic,
    Compare,
    Count,
    During,
    Field,
    Growth,
    Has,
    InSegment,
    IsNull,
    Matches,
    MetricOf,
    Not,
    OneOf,
    Over,
    Period,
    Plan,
    RunningTotal,
    Share,
    Within,
)
from tests.compiler.shop_rows import (
    FESTIVALS,
    FORMULAS,
    METRICS,
    MONTHS,
    SEGMENTS,
    TIMES,
    apply,
    calculate,
    day_of,
    home,
    is_tag,
    linked,
    on_period,
    on_tag,
    reach,
    tags,
    value,
)


class Evaluation:
    def __init__(self, data):
        self.rows = linked(data)
        self._remembered = {}

    def answer(self, plan):
        """Each row's group values and measures, after thresholds and a limit by rank. A plain limit is not applied."""
        if not plan.measures:
            rows = [
                key
                for row in self.rows[home(plan.entity)]
                for key in self._keys(
                    row, plan.groups, self._of(plan), TIMES.get(plan.entity) or TIMES.get(home(plan.entity))
                )
            ]
            return list(set(rows)) if plan.distinct else rows
        measures = [*plan.measures, *(each.measure for each in plan.thresholds)]
        keys = self.groups(measures, plan.groups, plan.conditions)

        def measured(measure, key, zero=False):
            return self.measure(measure, dict(zip(plan.groups, key, strict=True)), plan.conditions, zero)

        kept = set(keys)
        for threshold in plan.thresholds:
            bound = threshold.value
            if bound == "average":
                bound = apply("avg", [measured(threshold.measure, key, True) for key in keys])
            kept = {key for key in kept if calculate(threshold.operator, measured(threshold.measure, key, True), bound)}
        rows = [(*key, *(measured(measure, key) for measure in plan.measures)) for key in kept]
        return self._ranked(rows, plan) if plan.limit and plan.limit.ties else rows

    @staticmethod
    def _of(plan):
        return (*plan.conditions, *([InSegment(plan.entity)] if plan.entity in SEGMENTS else []))

    @staticmethod
    def _ranked(rows, plan):
        within = [plan.groups.index(field) for field in plan.limit.within]
        place = sort_key(plan)
        ahead = [
            sum(place(other) < place(row) for other in rows if all(other[i] == row[i] for i in within)) for row in rows
        ]
        return [row for row, count in zip(rows, ahead, strict=True) if count < plan.limit.count]

    def holds(self, row, condition, time):
        match condition:
            case Not():
                return not self.holds(row, condition.condition, time)
            case AnyOf() | AllOf():
                met = (self.holds(row, each, time) for each in condition.conditions)
                return any(met) if isinstance(condition, AnyOf) else all(met)
            case InSegment():
                owner = reach(row, home(condition.segment), condition.via)
                return owner is not None and SEGMENTS[condition.segment][1](owner)
            case Has():
                return self._has(reach(row, condition.parent.term, condition.parent.via), condition)
        if row and is_tag(condition.field) and row["is"] != "Tag":
            met = [self.holds(tag, condition, time) for tag in tags(row)]
            return all(met) if isinstance(condition, IsNull) else any(met)
        found = value(row, condition.field, time)
        if isinstance(condition, IsNull) or found is None:
            return isinstance(condition, IsNull) and found is None
        return self._meets(found, condition, row)

    def _meets(self, found, condition, row):
        match condition:
            case Within(period):
                return (period.start or date.min) <= day_of(found) < (period.end or date.max)
            case During():
                return any(first <= day_of(found) <= last for first, last in FESTIVALS)
            case Matches(_, text, where):
                tests = {"anywhere": str.__contains__, "start": str.startswith, "end": str.endswith}
                return tests[where](found.lower(), text.lower())
            case OneOf(_, Plan() as plan):
                return found in [each[0] for each in self._answered(plan)]
            case OneOf(_, values):
                return found in values
            case Compare(_, symbol, Plan() as plan):
                return calculate(symbol, found, self._answered(plan)[0][0])
            case Compare(_, symbol, Field() as other):
                return calculate(symbol, found, value(row, other))
        return calculate(condition.operator, day_of(found), condition.value)

    def _answered(self, plan):
        if plan not in self._remembered:
            self._remembered[plan] = self.answer(plan)
        return self._remembered[plan]

    def _has(self, parent, condition):
        if parent is None:
            return False
        key = {Field(parent["is"]): value(parent, Field(parent["is"]))}
        if not condition.thresholds:
            return self.measure(Count(condition.child), key, condition.conditions) > 0
        totals = [self.measure(each.measure, key, condition.conditions, True) for each in condition.thresholds]
        return all(
            calculate(each.operator, found, each.value)
            for each, found in zip(condition.thresholds, totals, strict=True)
        )

    def _keys(self, row, groups, conditions, time):
        """The groups that a row stands in. Beside a grouping by tag, a condition on tags picks among its tags."""
        by_tag = any(map(is_tag, groups))
        if not all(self.holds(row, each, time) for each in conditions if not (by_tag and on_tag(each))):
            return set()
        partners = (
            [
                tag
                for tag in tags(row) or [None]
                if all(self.holds(tag, each, time) for each in conditions if on_tag(each))
            ]
            if by_tag
            else [None]
        )
        return {tuple(value(tag if is_tag(group) else row, group, time) for group in groups) for tag in partners}

    def facts(self, measure, groups, conditions):
        """The rows of a simple measure, by group."""
        if (measure, groups, conditions) not in self._remembered:
            self._remembered[measure, groups, conditions] = self._facts(measure, groups, conditions)
        return self._remembered[measure, groups, conditions]

    def _facts(self, measure, groups, conditions):
        term = (
            getattr(measure, "metric", None) or getattr(measure, "term", None) or measure.entity or measure.field.term
        )
        only = METRICS[term][2] if term in METRICS else [term] * (term in SEGMENTS)
        conditions = (*conditions, *measure.conditions, *map(InSegment, only))
        rows, time, found = self.rows[home(term)], TIMES.get(term) or TIMES.get(home(term)), {}
        if term in ("Closing", "Opening"):
            days = [
                apply("max" if term == "Closing" else "min", each)
                for each in self._stored_days(groups, conditions).values()
            ]
            rows = [row for row in rows if row["counted"] and row["counted"] in days]
        for row in rows:
            for key in (
                self._keys(row, groups, conditions, time)
                if term not in ("MeanStock", "MeanPeak") or row["counted"]
                else ()
            ):
                found.setdefault(key, []).append(row)
        return found

    def _stored_days(self, groups, conditions):
        buckets = tuple(group for group in groups if group.term == PERIOD)
        periods = tuple(each for each in conditions if on_period(each))
        return {
            key: {row["counted"] for row in rows}
            for key, rows in self.facts(Count("StockCount"), buckets, periods).items()
        }

    def groups(self, measures, groups, conditions):
        return {key for measure in measures for key in self._groups(measure, groups, conditions)} if groups else {()}

    def _groups(self, measure, groups, conditions):
        match measure:
            case int():
                return set()
            case MetricOf(name, own) if name in FORMULAS:
                return self._groups(FORMULAS[name], groups, conditions + own)
            case Arithmetic():
                return self.groups([measure.left, measure.right], groups, conditions)
            case Share() | RunningTotal():
                return self._groups(measure.measure, groups, conditions)
            case Over():
                finer = self._groups(measure.measure, groups + measure.per, conditions)
                return {key[: len(groups)] for key in finer if None not in key[len(groups) :]}
            case Growth():
                now, base = sides(measure, groups, conditions)
                bucketed = any(map(is_bucket, groups))
                return self._groups(measure.measure, groups, now) | (
                    set() if bucketed else self._groups(measure.measure, groups, base)
                )
        return set(self.facts(measure, groups, conditions))

    def measure(self, measure, key, conditions, zero=False, so_far=False):
        """`key` gives each group's value; `zero` is whether a sum of no rows is 0."""
        match measure:
            case int():
                return measure
            case MetricOf(name, own) if name in FORMULAS:
                return self.measure(FORMULAS[name], key, conditions + own, zero, so_far)
            case Arithmetic(symbol, left, right):
                return calculate(symbol, *(self.measure(side, key, conditions, True, so_far) for side in (left, right)))
            case Share(inner, part, within):
                whole = key if part else {field: key[field] for field in key if field in within}
                return calculate(
                    "/", self.measure(inner, key, conditions + part, True), self.measure(inner, whole, conditions, True)
                )
            case RunningTotal(inner):
                return self.measure(inner, key, conditions, zero, True)
            case Over(function, inner, per):
                keys = self._groups(inner, (*key, *per), conditions)
                own = [
                    each for each in keys if each[: len(key)] == tuple(key.values()) and None not in each[len(key) :]
                ]
                found = apply(
                    function,
                    [self.measure(inner, dict(zip((*key, *per), each, strict=True)), conditions) for each in own],
                )
                return found or 0 if zero and function == "sum" else found
            case Growth():
                return self._growth(measure, key, conditions, zero)
        return self._simple(measure, key, conditions, zero, so_far)

    def _simple(self, measure, key, conditions, zero, so_far):
        def counts(other):
            pairs = zip(key.items(), other, strict=True)
            return all(
                (that or date.max) <= (this or date.max) if so_far and is_bucket(field) else this == that
                for (field, this), that in pairs
            )

        rows = [
            row for other, some in self.facts(measure, tuple(key), conditions).items() if counts(other) for row in some
        ]
        if isinstance(measure, Count):
            return len(rows)
        if isinstance(measure, Aggregate):
            found, sums = (
                apply(measure.function, [value(row, measure.field) for row in rows]),
                measure.function == "sum",
            )
            return found or 0 if zero and sums else found
        _, compute, _, sums = METRICS[measure.metric]
        found = compute(rows)
        if measure.metric == "MeanPeak":
            days = {row["counted"] for row in rows}
            return apply("avg", [compute([row for row in rows if row["counted"] == day]) for day in days])
        found = found or 0 if zero and sums else found
        if measure.metric == "MeanStock":
            bucket = tuple(key[field] for field in key if field.term == PERIOD)
            return calculate(
                "/",
                found,
                apply("count", self._stored_days(tuple(key), conditions + measure.conditions).get(bucket, ())),
            )
        return found

    def _growth(self, growth, key, conditions, zero):
        back, earlier = step(growth, key), dict(key)
        for field in filter(is_bucket, key):
            exists = key[field] and key[field] - back + back == key[field]
            earlier[field] = key[field] - back if exists else key[field] and date.min
        now, base = sides(growth, key, conditions)
        before = self.measure(growth.measure, earlier, base, zero or growth.kind != "base")
        change = calculate("-", self.measure(growth.measure, key, now, True), before)
        return {"base": before, "difference": change, "rate": calculate("/", change, before and abs(before))}[
            growth.kind
        ]


def is_bucket(field):
    return field.grain in ("day", "week") or (field.grain or "").removeprefix("fiscal_") in MONTHS


def step(growth, groups):
    if growth.grain == "year" and any(group.grain == "week" for group in groups):
        return relativedelta(weeks=52 * growth.steps)
    unit = (
        relativedelta(months=MONTHS[growth.grain])
        if growth.grain in MONTHS
        else relativedelta(**{f"{growth.grain}s": 1})
    )
    return unit * growth.steps


def sides(growth, groups, conditions):
    """The conditions of what is compared, and those of its base."""
    now = (*conditions, Within(Period(None, growth.elapsed_until))) if growth.elapsed_until else conditions
    back = step(growth, groups)

    def earlier(period):
        return growth.base or Period(period.start and period.start - back, period.end and period.end - back)

    return now, tuple(replace(each, period=earlier(each.period)) if isinstance(each, Within) else each for each in now)


def sort_key(plan):
    """For a plan that is ordered by its first measure."""
    sign = -1 if plan.order[0].descending else 1
    return lambda row: (row[len(plan.groups)] is None, sign * (row[len(plan.groups)] or 0))
