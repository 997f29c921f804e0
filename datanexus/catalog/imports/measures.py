"""SQL that computes a figure, as metrics: one for each aggregate, and a formula over them."""

import re
from collections.abc import Callable, Iterable

import sqlglot
from sqlglot import exp

from datanexus.catalog.draft import Draft
from datanexus.catalog.drafting.labels import term_of
from datanexus.catalog.drafting.words import tokens
from datanexus.compiler.parsing import only_tree
from datanexus.errors import Refusal
from datanexus.messages import Message
from datanexus.ontology.bindings import Metric

_DATE = re.compile(r"(19|20)\d\d([-./]?[01]\d([-./]?[0-3]\d.*)?)?%?")
_OPERATORS = (exp.Add, exp.Sub, exp.Mul, exp.Div)
_ADDITIVE = (exp.Sum, exp.Count, exp.Column)


def parsed(sql: str, dialect: str) -> exp.Expr:
    try:
        return only_tree(sql, dialect)
    except Refusal:
        raise Refusal("imports.bad_sql", sql=sql) from None


def printed(tree: exp.Expr, dialect: str) -> str:
    try:
        return tree.sql(dialect, comments=False, unsupported_level=sqlglot.ErrorLevel.RAISE)
    except sqlglot.errors.UnsupportedError as error:
        raise Refusal("imports.other_dialect", cause=str(error).partition("\n")[0]) from None


def readable(name: str) -> str:
    """An alias or a model's name as a label."""
    is_code = name.isascii() and " " not in name and len(tokens(name)) > 1
    return " ".join(tokens(name)) if is_code else name.replace("_", " ").strip()


def has_fixed_date(tree: exp.Expr) -> bool:
    literals = (each for each in tree.find_all(exp.Literal) if each.is_string or len(each.name) > 4)
    return any(_DATE.fullmatch(each.name) for each in literals)


def essence(tree: exp.Expr) -> exp.Expr:
    """Without what a formula does anyway: dividing as reals, giving null over 0, and counting a missing sum as 0."""
    if isinstance(tree, exp.Paren) or (isinstance(tree, exp.Cast) and tree.to.is_type(*exp.DataType.FLOAT_TYPES)):
        return essence(tree.this)
    zeroed = isinstance(tree, exp.Coalesce) and any(_is_number(each, 0) for each in tree.expressions[:1])
    if zeroed and isinstance(tree.this, _ADDITIVE):
        return essence(tree.this)
    if isinstance(tree, exp.Mul):
        for factor, other in ((tree.left, tree.right), (tree.right, tree.left)):
            if _is_number(factor, 1):
                return essence(other)
    if isinstance(tree, _OPERATORS):
        right = tree.right.unnest()
        guarded = isinstance(tree, exp.Div) and isinstance(right, exp.Nullif) and _is_number(right.expression, 0)
        return type(tree)(this=essence(tree.left), expression=essence(right.this if guarded else right))
    return tree


def formula(tree: exp.Expr, part: Callable[[exp.Expr], str]) -> str:
    """Arithmetic on the ids that `part` gives for whatever is not arithmetic."""

    def spelt(node: exp.Expr) -> exp.Expr:
        if isinstance(node, _OPERATORS):
            left, right = (spelt(side) for side in (node.left, node.right))
            left, right = (exp.paren(side) if isinstance(side, exp.Binary) else side for side in (left, right))
            return type(node)(this=left, expression=right)
        return node.copy() if node.is_number else exp.column(part(node), quoted=False)

    return spelt(essence(tree)).sql()


def metric_of(tree: exp.Expr, draft: Draft, aggregate: Callable[[exp.Expr], Metric]) -> Metric:
    """The parts of a formula are added to the draft. `aggregate` binds a single aggregate."""

    def single(node: exp.Expr) -> Metric:
        core = node.this if isinstance(node, exp.Filter) else node
        if not isinstance(core, exp.AggFunc) or node.find(exp.Select, exp.Window, exp.Placeholder, exp.Parameter):
            raise Refusal("imports.not_arithmetic", sql=node.sql())
        return aggregate(node)

    tree = essence(tree)
    if not isinstance(tree, _OPERATORS):
        return single(tree)
    formula(tree, lambda node: single(node).entity or "")  # A part that cannot be bound raises before any is added.
    return Metric(formula=formula(tree, lambda node: add_part(draft, single(node))))


def add_part(draft: Draft, metric: Metric) -> str:
    """A metric that has no name of its own goes by what it computes."""
    name = " ".join(filter(None, (metric.entity, metric.sql, metric.formula, *metric.only)))
    known = next((each for each, bound in draft.metrics.items() if bound == metric), None)
    return known or add_metric(draft, metric, [name], (Message("imports.part_of_formula"),))


def add_metric(draft: Draft, metric: Metric, names: list[str], evidence: Iterable[Message], about: str = "") -> str:
    term_id = draft.add(term_of(draft.new_id(tokens(names[0])[:8]), names, about), *evidence)
    draft.metrics[term_id] = metric
    return term_id


def _is_number(node: exp.Expr, value: int) -> bool:
    return isinstance(node, exp.Literal) and node.is_number and float(node.name) == value
