"""A metric's formula: arithmetic on other metrics and numbers."""

from functools import lru_cache

from sqlglot import exp

from datanexus.compiler.parsing import only_tree
from datanexus.errors import InputError, Refusal
from datanexus.ontology.bindings import Bindings
from datanexus.ontology.glossary import reachable

_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Neg, exp.Paren, exp.Column, exp.Identifier)


@lru_cache(maxsize=4096)
def parse_formula(formula: str) -> exp.Expr:
    """The tree is shared: copy it before changing it. An id that is no plain word stands in double quotes."""
    try:
        tree = only_tree(formula, None)
    except Refusal as error:
        raise InputError("compiler.bad_formula", formula=formula) from error
    if not all(isinstance(node, _ARITHMETIC) or node.is_number for node in tree.walk()):
        raise InputError("compiler.bad_formula", formula=formula)
    return tree


def metric_id(column: exp.Column) -> str:
    return ".".join(part.name for part in column.parts)


def parts(formula: str) -> tuple[str, ...]:
    """The ids that a formula names, from left to right."""
    return tuple(dict.fromkeys(map(metric_id, parse_formula(formula).find_all(exp.Column, bfs=False))))


def dependencies(bindings: Bindings, metric: str) -> tuple[str, ...]:
    """All that a metric is calculated from, at any depth. In a cycle, that includes the metric itself."""

    def direct(name: str) -> tuple[str, ...]:
        formula = bindings.metrics[name].formula if name in bindings.metrics else None
        return parts(formula) if formula else ()

    return tuple(reachable(metric, direct))
