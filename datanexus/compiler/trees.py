"""Constructors for sqlglot nodes. Unlike sqlglot's own builders they never parse or copy, which is ten times faster."""

from collections.abc import Iterable, Sequence

from sqlglot import exp

from datanexus.compiler.names import identifier
from datanexus.ontology.plan import Operator

COMPARISONS: dict[Operator, type[exp.Expr]] = {
    "=": exp.EQ,
    "<>": exp.NEQ,
    "<": exp.LT,
    "<=": exp.LTE,
    ">": exp.GT,
    ">=": exp.GTE,
}


def quoted(name: str) -> exp.Identifier:
    return exp.Identifier(this=name, quoted=True)


def stored(alias: str, name: str) -> exp.Column:
    """A column of a bound table."""
    return exp.Column(this=identifier(name), table=exp.Identifier(this=alias, quoted=False))


def derived(alias: str, name: str) -> exp.Column:
    """A column that the compiler named."""
    return exp.Column(this=quoted(name), table=exp.Identifier(this=alias, quoted=False))


def aliased(table: exp.Table, alias: str) -> exp.Table:
    table.set("alias", exp.TableAlias(this=exp.Identifier(this=alias, quoted=False)))
    return table


def number(value: float) -> exp.Expr:
    literal = exp.Literal(this=repr(abs(value)), is_string=False)
    return literal if value >= 0 else exp.Neg(this=literal)


def text(value: str) -> exp.Literal:
    return exp.Literal(this=value, is_string=True)


def cast(value: exp.Expr, to: exp.DType) -> exp.Cast:
    return exp.Cast(this=value, to=exp.DataType(this=to))


def operand(value: exp.Expr) -> exp.Expr:
    loose = isinstance(value, exp.Binary | exp.Predicate | exp.Not | exp.Neg)
    return exp.Paren(this=value) if loose else value


def compare(left: exp.Expr, operator: Operator, right: exp.Expr) -> exp.Expr:
    return COMPARISONS[operator](this=operand(left), expression=operand(right))


def is_null(value: exp.Expr) -> exp.Expr:
    return exp.Is(this=operand(value), expression=exp.Null())


def not_null(value: exp.Expr) -> exp.Expr:
    return exp.Is(this=operand(value), expression=exp.Null(), negate=True)


def or_zero(value: exp.Expr) -> exp.Expr:
    return exp.Coalesce(this=value, expressions=[number(0)])


def when(condition: exp.Expr, value: exp.Expr, otherwise: exp.Expr | None = None) -> exp.Case:
    return exp.Case(ifs=[exp.If(this=condition, true=value)], default=otherwise)


def all_of(conditions: Iterable[exp.Expr]) -> exp.Expr:
    return _connect(exp.And, exp.Or, conditions) or compare(number(1), "=", number(1))


def any_of(conditions: Iterable[exp.Expr]) -> exp.Expr:
    return _connect(exp.Or, exp.And, conditions) or compare(number(1), "=", number(0))


def _connect(kind: type[exp.Expr], other: type[exp.Expr], conditions: Iterable[exp.Expr]) -> exp.Expr | None:
    given = list(conditions)
    if len(given) < 2:
        return next(iter(given), None)
    parts = [exp.Paren(this=each) if isinstance(each, other | exp.Xor) else each for each in given]
    joined = parts[0]
    for part in parts[1:]:
        joined = kind(this=joined, expression=part)
    return joined


def restrict(select: exp.Select, clause: str, condition: exp.Expr) -> None:
    """Adds a condition to the "where" or the "having" clause."""
    earlier = select.args.get(clause)
    kind = exp.Where if clause == "where" else exp.Having
    select.set(clause, kind(this=all_of([earlier.this, condition]) if earlier else condition))


def ordered(value: exp.Expr, descending: bool = False) -> exp.Ordered:
    return exp.Ordered(this=value, desc=descending or None, nulls_first=False)


def window(function: exp.Expr, partition: Sequence[exp.Expr] = (), order: Sequence[exp.Ordered] = ()) -> exp.Window:
    return exp.Window(
        this=function, partition_by=list(partition), order=exp.Order(expressions=list(order)) if order else None
    )


def conjuncts(condition: exp.Expr | None) -> list[exp.Expr]:
    while isinstance(condition, exp.Paren):
        condition = condition.this
    if isinstance(condition, exp.And):
        return [part for each in condition.flatten(unnest=False) for part in conjuncts(each)]
    return [] if condition is None else [condition]
