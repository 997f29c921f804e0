"""A plan as one SELECT."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import _lru_cache_wrapper, lru_cache

from sqlglot import exp

from datanexus.compiler import aggregates, trees
from datanexus.compiler.compiled import Compiled, Output
from datanexus.compiler.draft import Draft
from datanexus.compiler.fields import route, subject
from datanexus.compiler.outputs import measure_output
from datanexus.compiler.results import Result, listed, totalled
from datanexus.compiler.stage import Stage
from datanexus.errors import Refusal
from datanexus.ontology import Ontology
from datanexus.ontology.plan import PERIOD, Field, Limit, Measure, Order, Plan, Threshold

MAX_REMEMBERED_PLANS = 512


def compile_plan(plan: Plan, ontology: Ontology, dialect: str | None = None) -> Compiled:
    """Raises `Refusal` for a plan that would count a fact twice or that has no meaning."""
    draft = Draft(ontology, dialect)
    answer = answer_to(plan, draft)
    answer.sort()
    return draft.finish(answer.result.stage.selecting(column.name for column in answer.columns), answer.columns)


def compile_once(plan: Plan, ontology: Ontology) -> Compiled:
    """Shared by all who ask the same, so its tree must be left as it is."""
    # Plans with 1, 1.0 and True are equal, and their SQL is not.
    return ontology.derived(remembered_plans)(plan, repr(plan))


def remembered_plans(ontology: Ontology) -> "_lru_cache_wrapper[Compiled]":
    return lru_cache(MAX_REMEMBERED_PLANS)(lambda plan, _spelling: compile_plan(plan, ontology))


@dataclass(frozen=True)
class Answered:
    plan: Plan
    result: Result
    columns: tuple[Output, ...]

    def sort(self, shown: Sequence[str] | None = None) -> None:
        """Orders the rows, by their groups where the plan leaves a tie, and applies a plain limit."""
        plan, stage, layout = self.plan, self.result.stage, self.result.layout
        limit = plan.limit
        keys = [key for group in (limit.within if limit else ()) for key in _sort_keys(Order(group), self.result)]
        keys += [key for order in plan.order for key in _sort_keys(order, self.result)]
        if self.result.measures or limit or plan.distinct or plan.order:
            keys += [(name, False) for each in layout.values() for name in (*(o.name for o in each.shown), *each.keys)]
        by_alias = {column.name for column in self.columns} if shown is None else set(shown)
        order = []
        for name, descending in _first_of_each(keys) if layout else ():
            named = name in by_alias and stage.draft.engine.orders_nulls
            order.append(trees.ordered(exp.Column(this=trees.quoted(name)) if named else stage[name], descending))
        if order:
            stage.select.set("order", exp.Order(expressions=order))
        if limit and not _is_ranked(limit):
            stage.select.set("limit", exp.Limit(expression=trees.number(limit.count)))


def answer_to(plan: Plan, draft: Draft) -> Answered:
    result = _rows(plan, draft)
    stage = result.stage
    bounds = [bound_of(threshold, result) for threshold in plan.thresholds]
    for threshold, bound in zip(plan.thresholds, bounds, strict=True):
        stage.settle()
        stage.restrict(
            trees.compare(
                stage[result.compared[threshold.measure]],
                threshold.operator,
                stage[bound] if isinstance(bound, str) else bound,
            )
        )
    if plan.limit and _is_ranked(plan.limit):
        _rank(plan, plan.limit, result)
    groups = [output for group in plan.groups for output in result.layout[group].shown]
    measures = [measure_output(result.measures[measure], measure, draft.bindings) for measure in plan.measures]
    if not groups and not measures:
        groups = [output for each in list(result.layout.values())[:1] for output in each.shown]
    if not groups and not measures:
        raise Refusal("compiler.empty")
    return Answered(plan, result, _apart([*groups, *measures], stage))


def _apart(columns: list[Output], stage: Stage) -> tuple[Output, ...]:
    """A column that is asked for twice gets a second name."""
    seen: dict[str, Output] = {}
    for column in columns:
        name = stage.add(column.name, stage[column.name]) if column.name in seen else column.name
        seen[name] = replace(column, name=name) if name != column.name else column
    return tuple(seen.values())


def compared_in(thresholds: Sequence[Threshold]) -> list[Measure]:
    sides = (side for each in thresholds for side in (each.measure, each.value))
    return [side for side in sides if isinstance(side, Measure)]


def bound_of(threshold: Threshold, result: Result) -> str | exp.Expr:
    """What a total is compared with: a column of the result, by name, or a value that is the same for every row."""
    stage, value = result.stage, threshold.value
    if isinstance(value, Plan):
        return single_value(value, stage.draft)
    if isinstance(value, int | float):
        return trees.number(value)
    if not isinstance(value, str):
        return result.compared[value]
    stage.settle()
    mean = aggregates.aggregate("avg", stage[result.compared[threshold.measure]], stage.draft.engine)
    stage.windowed = True
    return stage.add("average", trees.window(mean))


def single_value(plan: Plan, draft: Draft) -> exp.Expr:
    one_row = plan.limit is not None and plan.limit.count == 1 and not _is_ranked(plan.limit)
    if not one_row and (plan.groups or not plan.measures):
        raise Refusal("compiler.several_values")
    answer = answer_to(plan, draft)
    stage = answer.result.stage
    name = (
        answer.result.measures[plan.measures[0]] if plan.measures else next(iter(answer.result.layout.values())).keys[0]
    )
    answer.sort([name])
    stage.close([name])
    return exp.Subquery(this=stage.selecting([name]))


def _rows(plan: Plan, draft: Draft) -> Result:
    sorted_by = [order.by for order in plan.order]
    measures = [*plan.measures, *(by for by in sorted_by if not isinstance(by, Field))]
    groups = list(plan.groups)
    is_totalled = bool(measures or plan.thresholds)
    of = subject(plan.entity, draft) if plan.entity else None
    if of and not plan.measures and (not groups or (is_totalled and not plan.distinct)):
        groups.append(Field(of.entity))
    beside = [
        by
        for by in (*sorted_by, *(plan.limit.within if plan.limit else ()))
        if isinstance(by, Field) and by not in groups
    ]
    distinct = plan.distinct or not plan.entity
    for field in beside if is_totalled or distinct else ():
        if not any(_determines(group, field, draft) for group in groups):
            raise Refusal("compiler.not_grouped", term=field.term)
    if not is_totalled:
        return listed([*groups, *beside], plan.conditions, plan.entity, distinct, draft)
    conditions = (*(of.conditions if of else ()), *plan.conditions)
    return totalled([*groups, *beside], conditions, measures, compared_in(plan.thresholds), draft)


def _determines(group: Field, field: Field, draft: Draft) -> bool:
    """Whether the field has one value in each of the group's rows, so that grouping by it too changes nothing."""
    if draft.bindings.kinds.get(group.term) not in ("entity", "role") or field.term == PERIOD:
        return False
    (entity, via), (target, further) = route(group, draft), route(field, draft)
    return further[: len(via)] == via and bool(draft.joins.between(entity, target, further[len(via) :]))


def _is_ranked(limit: Limit) -> bool:
    return limit.ties or bool(limit.within)


def _sort_keys(order: Order, result: Result) -> list[tuple[str, bool]]:
    if isinstance(order.by, Field):
        return [(output.name, order.descending) for output in result.layout[order.by].shown]
    return [(result.measures[order.by], order.descending)]


def _first_of_each(keys: list[tuple[str, bool]]) -> list[tuple[str, bool]]:
    directions: dict[str, bool] = {}
    for name, descending in keys:
        directions.setdefault(name, descending)
    return list(directions.items())


def _rank(plan: Plan, limit: Limit, result: Result) -> None:
    stage = result.stage
    keys = [key for order in plan.order for key in _sort_keys(order, result)]
    if not limit.ties or not keys:
        keys += [
            (name, False) for each in result.layout.values() for name in (*(o.name for o in each.shown), *each.keys)
        ]
    if not keys:
        return
    stage.settle()
    partition = [stage[name] for group in limit.within for name in result.layout[group].names]
    order = [trees.ordered(stage[name], descending) for name, descending in _first_of_each(keys)]
    rank = stage.add("rank", trees.window(exp.Rank() if limit.ties else exp.RowNumber(), partition, order))
    stage.close()
    stage.restrict(trees.compare(stage[rank], "<=", trees.number(limit.count)))
