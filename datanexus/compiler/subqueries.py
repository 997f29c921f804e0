"""Conditions on rows that need totals, or the result of another plan."""

from sqlglot import exp

from datanexus.compiler import aggregates, trees
from datanexus.compiler.comparisons import type_of
from datanexus.compiler.conditions import among
from datanexus.compiler.draft import Draft
from datanexus.compiler.fields import Reference, Subject, route
from datanexus.compiler.measures import Scope, take_apart
from datanexus.compiler.plans import answer_to, bound_of, compared_in, single_value
from datanexus.compiler.results import totalled
from datanexus.compiler.rows import Rows
from datanexus.compiler.totals import Calculation, OrZero, Term
from datanexus.errors import Refusal
from datanexus.ontology.paths import Path
from datanexus.ontology.plan import Aggregate, Count, Field, Has, IsNull, Measure, MetricOf, Not, Plan

__all__ = ["among_groups", "single_value", "totals_meet"]
_PLAIN = (MetricOf, Count, Aggregate)


def among_groups(field: Field, plan: Plan, rows: Rows) -> exp.Expr:
    """Whether a row's field is one of those in the first group of another plan's result."""
    draft = rows.draft
    answer = answer_to(plan, draft)
    stage, layout = answer.result.stage, answer.result.layout
    group = next(iter(layout), None)
    kind = type_of(field, draft)
    if (
        group is None
        or kind != type_of(group, draft)
        or (kind == "key" and draft.home(field.term) != draft.home(group.term))
    ):
        raise Refusal("compiler.wrong_type", term=field.term, value=group.term if group else "")
    keys = layout[group].keys
    if plan.limit and not plan.limit.ties and not plan.limit.within:
        answer.sort(keys)
    stage.close(keys)
    outer = rows.keys(rows.path(field)) if kind == "key" else [rows.value(field)]
    return among(outer, stage.select, [stage[key] for key in keys], rows)


def totals_meet(condition: Has, child: Subject, parent: Path, rows: Rows) -> exp.Expr:
    """Joins each parent to the totals of its child rows, and compares those."""
    draft = rows.draft
    target, conditions = route(condition.parent, draft)[0], (*child.conditions, *condition.conditions)
    group: Field = Reference(target, condition.via)
    compared = compared_in(condition.thresholds)
    if any(each.value == "average" for each in condition.thresholds) or not all(
        isinstance(each, _PLAIN) for each in compared
    ):
        # These compare one parent with the others, and orphans' keys are no parents.
        group = Field(target, condition.via)
        conditions += (Not(IsNull(group)),)
    result = totalled([group], conditions, [], compared, draft, child.time)
    bounds = [bound_of(each, result) if each.value != "average" else None for each in condition.thresholds]
    keys = result.layout[group].keys
    table = draft.step(
        result.stage.selecting([*keys, *dict.fromkeys(result.compared.values())]), f"{group.term}_totals"
    )
    pairs = zip(keys, rows.keys(parent), strict=True)
    rows.join(table, trees.all_of(trees.compare(trees.derived(table.alias, name), "=", key) for name, key in pairs))

    def total(measure: Measure) -> exp.Expr:
        column = trees.derived(table.alias, result.compared[measure])
        return (
            trees.or_zero(column)
            if _starts_at_zero(
                take_apart(measure, Scope(draft, (group,), conditions, in_formula=True, time=child.time))
            )
            else column
        )

    met = rows.found(parent)
    for threshold, bound in zip(condition.thresholds, bounds, strict=True):
        if isinstance(threshold.value, Measure):
            bound = total(threshold.value)
        elif not isinstance(bound, exp.Expr):
            bound = _mean(table, result.compared[threshold.measure], draft)
        met.append(trees.compare(total(threshold.measure), threshold.operator, bound))
    return trees.all_of(met)


def _mean(table: exp.Table, name: str, draft: Draft) -> exp.Expr:
    mean = aggregates.aggregate("avg", exp.Column(this=trees.quoted(name)), draft.engine)
    return exp.Subquery(this=exp.Select(expressions=[mean], from_=exp.From(this=exp.Table(this=table.this.copy()))))


def _starts_at_zero(term: Term) -> bool:
    """Whether its value for no rows at all is 0, as a count's is and an average's is not."""
    if not isinstance(term, Calculation):
        return isinstance(term, OrZero)
    if term.operator in ("*", "/") and isinstance(term.right, int | float):
        return _starts_at_zero(term.left)
    return term.operator in "+-*" and _starts_at_zero(term.left) and _starts_at_zero(term.right)
