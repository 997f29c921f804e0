"""The comparisons of an expression with constants, wherever they stand in a query."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

OPERATORS: dict[type[exp.Expr], str] = {
    exp.EQ: "=",
    exp.NullSafeEQ: "=",
    exp.Is: "=",
    exp.NEQ: "<>",
    exp.NullSafeNEQ: "<>",
    exp.LT: "<",
    exp.LTE: "<=",
    exp.GT: ">",
    exp.GTE: ">=",
    exp.Like: "like",
    exp.ILike: "like",
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
OPPOSITE = {"=": "<>", "<": ">=", "<=": ">", "like": "unlike"}
OPPOSITE |= {after: before for before, after in OPPOSITE.items()}


@dataclass(frozen=True, eq=False)
class Filter:
    """IN gives one for each value and BETWEEN one for each end. A NOT around it is already in `operator`."""

    node: exp.Expr
    subject: exp.Expr
    operator: str
    constant: exp.Expr

    @property
    def text(self) -> str | None:
        """The constant, if it is a literal."""
        return literal_text(self.constant)


def filters_in(tree: exp.Expr) -> Iterator[Filter]:
    for node in tree.find_all(exp.Predicate):
        for left, operator, right in _comparisons(node):
            said = OPPOSITE[operator] if _negated(node) else operator
            if _constant(right) and not _constant(left):
                yield Filter(node, left, said, right)
            elif _constant(left) and not _constant(right):
                yield Filter(node, right, _MIRRORED.get(said, said), left)


def literal_text(node: exp.Expr) -> str | None:
    while isinstance(node, exp.Cast | exp.Paren | exp.Lower | exp.Upper):
        node = node.this
    if isinstance(node, exp.Boolean):
        return "1" if node.this else "0"
    if isinstance(node, exp.Neg) and node.this.is_number:
        return f"-{node.this.name}"
    return node.name if isinstance(node, exp.Literal | exp.National) else None


def number_in(text: str | None) -> float | None:
    try:
        return float(text or "")
    except ValueError:
        return None


def _comparisons(node: exp.Expr) -> list[tuple[exp.Expr, str, exp.Expr]]:
    if isinstance(node, exp.In):
        return [(node.this, "=", each) for each in node.expressions]
    if isinstance(node, exp.Between):
        return [(node.this, ">=", node.args["low"]), (node.this, "<=", node.args["high"])]
    return [(node.this, OPERATORS[type(node)], node.expression)] if type(node) in OPERATORS else []


def _constant(node: exp.Expr) -> bool:
    return not node.find(exp.Column, exp.Query, exp.AggFunc, exp.Window)


def _negated(node: exp.Expr) -> bool:
    negated = bool(node.args.get("negate"))
    while isinstance(node.parent, exp.Not | exp.Paren | exp.Connector | exp.Escape):
        node = node.parent
        negated ^= isinstance(node, exp.Not)
    return negated
