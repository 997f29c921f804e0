"""Aggregate functions: what can be added up, and how each is spelled."""

from sqlglot import exp

from datanexus.compiler import trees
from datanexus.compiler.engines import Engine
from datanexus.ontology.plan import Function

_FUNCTIONS = {"sum": exp.Sum, "avg": exp.Avg, "min": exp.Min, "max": exp.Max, "count": exp.Count}
_SKIP_NULLS = tuple(_FUNCTIONS.values())


def aggregate(function: Function, value: exp.Expr, engine: Engine) -> exp.Expr:
    """A median needs an engine that has one."""
    if function == "count_distinct":
        return exp.Count(this=exp.Distinct(expressions=[value]))
    if function == "median":
        return engine.apply(engine.median or "", value)
    return _FUNCTIONS[function](this=engine.apply(engine.averaged, value) if function == "avg" else value)


def fraction(dividend: exp.Expr, divisor: exp.Expr, engine: Engine) -> exp.Expr:
    """Never cut to a whole number, and null over 0."""
    if not (divisor.is_number and divisor.to_py()) and not isinstance(divisor, exp.Nullif):
        divisor = exp.Nullif(this=divisor.unnest(), expression=trees.number(0))
    if engine.dividend != "x":
        dividend = engine.apply(engine.dividend, dividend.unnest())
    return exp.Div(this=trees.operand(dividend), expression=trees.operand(divisor), typed=True)


def exact(metric: exp.Expr, engine: Engine) -> exp.Expr:
    """A metric's SQL, changed in place so that no engine rounds its averages and its ratios of totals."""
    holder = exp.Paren(this=metric)
    for node in reversed(list(metric.find_all(exp.Avg, exp.Div))):
        if isinstance(node, exp.Div) and node.find(exp.AggFunc):
            node.replace(fraction(node.this, node.expression, engine))
        elif isinstance(node, exp.Avg) and not isinstance(node.this, exp.Distinct):
            node.set("this", engine.apply(engine.averaged, node.this))
    result: exp.Expr = holder.this.pop()
    return result


def rollup(metric: exp.Expr) -> type[exp.AggFunc] | None:
    """The function that gives a metric's value for all rows from its values for parts of them, if there is one."""
    metric = metric.unnest()
    if isinstance(metric, exp.Min | exp.Max):
        return None if metric.expressions else type(metric)
    return exp.Sum if _sums(metric) and not metric.find(exp.Distinct) else None


def is_difference(metric: exp.Expr) -> bool:
    """Of totals, or their sum. It is null for a part that lacks one of them, so its parts do not quite add up."""
    return any(node.find(exp.AggFunc) for node in metric.find_all(exp.Add, exp.Sub))


def counts_as_zero(metric: exp.Expr) -> bool:
    """Whether it is a sum or a count, which is 0 where there are no rows."""
    metric = metric.unnest()
    return counts_as_zero(metric.this) if isinstance(metric, exp.Round | exp.Cast | exp.Abs) else _sums(metric)


def is_count(metric: exp.Expr) -> bool:
    return isinstance(metric.this if isinstance(metric, exp.Filter) else metric, exp.Count | exp.CountIf)


def _sums(node: exp.Expr) -> bool:
    match node := node.unnest():
        case exp.Sum() | exp.Count() | exp.CountIf():
            return True
        case exp.Filter() | exp.Neg():
            return _sums(node.this)
        case exp.Coalesce():
            return _sums(node.this) and [each.name for each in node.expressions] == ["0"]
        case exp.Add() | exp.Sub():
            return _sums(node.this) and _sums(node.expression)
        case exp.Mul() if node.this.is_number:
            return _sums(node.expression)
        case exp.Mul() | exp.Div():
            return node.expression.is_number and _sums(node.this)
    return False


def can_narrow(metric: exp.Expr) -> bool:
    """Whether `narrowed` can confine it to some of a scan's rows, so that it is null or 0 if there are none."""
    value = metric.this if isinstance(metric, _SKIP_NULLS) and not metric.expressions else None
    return (
        value is not None
        and not value.find(exp.Select)
        and (not isinstance(value, exp.Distinct) or len(value.expressions) == 1)
    )


def narrowed(total: exp.Expr, condition: exp.Expr) -> exp.Expr:
    value = total.this.expressions[0] if isinstance(total.this, exp.Distinct) else total.this
    value.replace(trees.when(condition, trees.number(1) if isinstance(value, exp.Star) else value.copy()))
    return total
