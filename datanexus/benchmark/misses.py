"""Sorts a miss by its likeliest cause."""

from collections.abc import Callable

from sqlglot import exp

from datanexus.benchmark.trials import Trial
from datanexus.compiler.parsing import only_tree
from datanexus.errors import Refusal


def kind_of(trial: Trial, dialect: str) -> str:
    case, answer = trial.case, trial.answer
    if case.tier == "decline":
        return "unanswerable"
    if answer.status != "answered":
        return _why_declined(trial)
    if case.route and case.route != answer.route:
        return "routing"
    if not case.golds:
        return "retrieval"
    ours, gold = parsed(trial.query, dialect), parsed(case.golds[0], dialect)
    if answer.route not in ("GOVERNED_SQL", "LLM_FALLBACK") or not ours or not gold:
        return "routing"
    return next((kind for kind, trait in _TRAITS if not trait(gold) <= trait(ours)), None) or _surplus(ours, gold)


def parsed(sql: str | None, dialect: str) -> exp.Expr | None:
    try:
        return only_tree(sql, dialect) if sql else None
    except Refusal:
        return None


def tables(tree: exp.Expr) -> set[str]:
    made = {cte.alias.casefold() for cte in tree.find_all(exp.CTE)}
    return {table.name.casefold() for table in tree.find_all(exp.Table)} - made


def _why_declined(trial: Trial) -> str:
    answer = trial.answer
    code = answer.reason.code if answer.reason else ""
    if code == "did_you_mean" or any(word in code for word in ("value", "namesake")):
        return "entity resolution"
    if answer.unknown_words:
        return "unmapped term"
    if answer.status == "clarify":
        return "ambiguous relationship"
    if any(word in code for word in ("path", "join", "twice", "fan")):
        return "join"
    return "routing" if trial.case.route not in (None, answer.route) else "schema linking"


def _surplus(ours: exp.Expr, gold: exp.Expr) -> str:
    return "join" if tables(ours) - tables(gold) else "filter"


def _columns(tree: exp.Expr) -> set[str]:
    aliases = {alias.alias.casefold() for alias in tree.find_all(exp.Alias)}
    return {column.name.casefold() for column in tree.find_all(exp.Column)} - aliases - set().union(*_joins(tree))


def _joins(tree: exp.Expr) -> set[frozenset[str]]:
    pairs = ((each.left, each.right) for each in tree.find_all(exp.EQ))
    return {
        frozenset(side.name.casefold() for side in pair)
        for pair in pairs
        if all(isinstance(side, exp.Column) for side in pair)
    }


def _values(tree: exp.Expr) -> set[str]:
    compared = (each for each in tree.find_all(exp.Literal) if isinstance(each.parent, exp.EQ | exp.NEQ | exp.In))
    return {each.name for each in compared if each.is_string}


def _nesting(tree: exp.Expr) -> set[bool]:
    return {True for select in tree.find_all(exp.Select) if select.find_ancestor(exp.Where, exp.Having)}


def _aggregation(tree: exp.Expr) -> set[str]:
    return {each.key for each in tree.find_all(exp.AggFunc, exp.Group, exp.Distinct)}


_TRAITS: tuple[tuple[str, Callable[[exp.Expr], set[object] | set[str] | set[bool] | set[frozenset[str]]]], ...] = (
    ("schema linking", tables),
    ("schema linking", _columns),
    ("entity resolution", _values),
    ("nesting", _nesting),
    ("join", _joins),
    ("aggregation", _aggregation),
)
"""What the gold query has, of which the first that the answer's query lacks names the miss."""
