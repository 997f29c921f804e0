"""Rules on sums, counts and groups."""

from collections.abc import Iterator

from sqlglot import exp
from sqlglot.optimizer.scope import find_all_in_scope

from datanexus.nl2sql.case import Case, finding
from datanexus.nl2sql.grain import Grain, limit_of
from datanexus.nl2sql.probes import MAX_COMPARED_ROWS
from datanexus.nl2sql.query import aggregates_of, arms, columns_of, groups_of
from datanexus.nl2sql.retrieval import stems
from datanexus.stores.model.repair import Finding

_REPEAT_SENSITIVE = exp.Sum | exp.Avg | exp.Count | exp.CountIf | exp.Median | exp.Stddev | exp.Variance


def fan_out(case: Case) -> Iterator[Finding]:
    """A join to many rows repeats each row on the other side, and a sum, count or average takes every repeat."""
    for grain in case.grains:
        for function in aggregates_of(grain.select) if len(grain.sources) > 1 else ():
            if isinstance(function, _REPEAT_SENSITIVE) and not isinstance(function.this, exp.Distinct):
                counted = _counted(case, grain, function)
                groups = [] if _governed(case, grain, function) else groups_of(grain.select)
                if isinstance(function, exp.Avg) and grain.given((), groups).has(function.this):
                    continue
                if counted and (repeating := grain.given(counted, groups).unsettled):
                    names = [sorted(map(grain.name, aliases)) for aliases in (counted, repeating)]
                    yield finding("fan_out", function=function.sql_name(), counted=names[0], repeating=names[1])


def bare_column(case: Case) -> Iterator[Finding]:
    """A column beside an aggregate that its group does not settle shows the value of an arbitrary row."""
    for grain in case.grains:
        select, functions = grain.select, aggregates_of(grain.select)
        # With a lone MIN or MAX, SQLite takes the other columns from that very row.
        picked = case.schema.dialect == "sqlite" and len({*functions}) == 1 and functions[0].key in ("min", "max")
        if functions or groups_of(select):
            known = grain.given((), groups_of(select))
            known.expressions.update([functions[0].this] if picked else [])
            shown = [*(() if picked else select.selects), *filter(None, map(select.args.get, ("having", "order")))]
            for column in (column for each in shown for column in known.missing_from(each)):
                origin = case.query.origin(column)
                # A star stands for every bound column here, and the caller may not learn of them all.
                if not (origin and case.conceals(origin)) and not _same_in_each_group(case, column):
                    yield finding("bare_column", column=origin or column.name)


def merged_namesakes(case: Case) -> Iterator[Finding]:
    """Grouping by a name alone adds up different rows that happen to share it."""
    for grain in (each for each in case.grains if len(each.sources) > 1 and aggregates_of(each.select)):
        groups = groups_of(grain.select)
        for column in (each for each in groups if isinstance(each, exp.Column) and _is_a_name(case, each)):
            # Rows that belong to the others, such as a post's tags, are meant to be added up by name.
            others = set(grain.sources) - {column.table}
            is_parent = _is_referred_to(case, grain, column.table) and not grain.given(others).unsettled
            if is_parent and column.table in grain.given((), groups).unsettled:
                yield finding("merged_namesakes", column=case.query.origin(column), table=grain.name(column.table))


def unshown_group(case: Case) -> Iterator[Finding]:
    """One figure for each group, with nothing to say which group, answers no question."""
    for select in arms(case.query.tree):
        figures_only = all(aggregates_of(each) for each in select.selects) and not select.find(exp.Window)
        grouped = any(select is grain.select and _has_many_groups(grain) for grain in case.grains)
        if figures_only and grouped and limit_of(select) is None:
            yield finding("unshown_group")


def integer_division(case: Case) -> Iterator[Finding]:
    """Some databases drop the fraction when both sides are whole, so a rate comes out as 0."""
    for _, select in case.query.selects:
        for division in find_all_in_scope(select, exp.Div):
            sides = division.left, division.right
            of_measures = case.query.aggregates(division.left) or bool(case.query.origins(division.right))
            doubtful = division.args.get("typed") and of_measures and not _finds_a_position(case, division)
            if doubtful and all(_whole(case, side) for side in sides):
                yield finding("integer_division", sql=division.sql(case.schema.dialect).replace('"', ""))


def _same_in_each_group(case: Case, column: exp.Column) -> bool:
    """Where the database allows a bare column, any row will do if they all agree."""
    lenient = case.schema.dialect in ("sqlite", "mysql") and not column.find_ancestor(exp.Order)
    queries = (case.query.rewritten(column, each(this=column.copy())) for each in (exp.Min, exp.Max) if lenient)
    results = [case.probes.rows(each, MAX_COMPARED_ROWS) for each in queries if each]
    return len(results) == 2 and bool(results[0]) and results[0] == results[1]


def _is_a_name(case: Case, column: exp.Column) -> bool:
    origin = case.query.origin(column)
    return bool(origin and case.query.table(case.query.source(column)) and case.schema.is_name(origin))


def _is_referred_to(case: Case, grain: Grain, alias: str) -> bool:
    table = grain.table(alias)
    return bool(table and any(case.ontology.bindings.children[name] for name in table.entities))


def _counted(case: Case, grain: Grain, function: exp.Expr) -> set[str]:
    """The sources whose rows are aggregated."""
    own = {column.table for column in columns_of(function)} & grain.sources.keys()
    varying = grain.given((), groups_of(grain.select)).unsettled
    if own and not _tallies(function):
        return own
    finest = [alias for alias in grain.sources if not grain.given([alias], groups_of(grain.select)).unsettled]
    if own & varying and (isinstance(function, exp.Count) and isinstance(function.this, exp.Column)):
        return own
    asked = [alias for alias in sorted(varying) if _asked(case, grain, alias)]
    if not finest:
        return set(asked[:1] or sorted(varying)[:1])
    if any(_asked(case, grain, alias) or not _idle(case, grain, alias) for alias in finest):
        return set()
    return set(asked) | own if asked else set()


def _tallies(function: exp.Expr) -> bool:
    """A sum of ones and zeros is a count too."""
    tested = all(column.find_ancestor(exp.Predicate, exp.AggFunc) is not function for column in columns_of(function))
    return isinstance(function, exp.Count | exp.CountIf) or (tested and isinstance(function, exp.Sum | exp.Avg))


def _asked(case: Case, grain: Grain, alias: str) -> bool:
    table = grain.table(alias)
    unknown = stems(" ".join(case.hints.unknown_words))
    return table is None or not case.entities.isdisjoint(table.entities) or not unknown.isdisjoint(stems(table.name))


def _idle(case: Case, grain: Grain, alias: str) -> bool:
    """Whether no word of the question can have meant these rows: all are understood, or the table is only joined."""
    mentions = [column for column in columns_of(grain.select) if column.table == alias]
    partners = {c.table for each in mentions if each.parent for c in columns_of(each.parent)} - {alias}
    only_joined = len(partners) == 1 and all(
        isinstance(each.parent, exp.EQ) and len(columns_of(each.parent)) == 2 for each in mentions
    )
    return only_joined or not case.hints.unknown_words


def _governed(case: Case, grain: Grain, function: exp.Expr) -> bool:
    """A metric's sum may not stand in several groups, unless a bridge says that its rows belong to several."""
    bindings = case.ontology.bindings
    tables = filter(None, map(grain.table, grain.sources))
    if not isinstance(function, exp.Sum) or any(bindings.entities[n].bridge for t in tables for n in t.entities):
        return False
    metrics = (term for term in case.terms if term in bindings.metrics and bindings.metrics[term].sql)
    return any(case.schema.origins(metric) & case.query.origins(function) for metric in metrics)


def _has_many_groups(grain: Grain) -> bool:
    return not all(map(grain.given().has, groups_of(grain.select)))


def _finds_a_position(case: Case, division: exp.Expr) -> bool:
    """The middle row's number is meant to be whole."""
    test = division.find_ancestor(exp.Predicate)
    numbered = test and any(isinstance(each, exp.RowNumber) for each in case.query.traced(test))
    return bool(numbered or division.find_ancestor(exp.Limit, exp.Offset))


def _whole(case: Case, node: exp.Expr) -> bool:
    match node:
        case exp.Count() | exp.CountIf() | exp.Predicate() | exp.Connector() | exp.Null():
            return True
        case exp.Literal():
            return node.is_int
        case exp.Cast():
            return node.to.is_type(*exp.DataType.INTEGER_TYPES)
        case exp.Case():
            results = [*(branch.args["true"] for branch in node.args["ifs"]), node.args.get("default")]
            return all(_whole(case, each) for each in results if each)
        case exp.Add() | exp.Sub() | exp.Mul() | exp.Div() | exp.Coalesce():
            return all(_whole(case, each) for each in node.iter_expressions())
        case exp.Sum() | exp.Min() | exp.Max() | exp.Paren() | exp.Nullif() | exp.Neg() | exp.Window() | exp.Filter():
            return _whole(case, node.this)
        case exp.Subquery():
            return all(_whole(case, arm.selects[0].unalias()) for arm in arms(node))
        case exp.Column() if origin := case.query.origin(node):
            return case.probes.stores_integers(origin)
        case exp.Column() if not case.query.recursive:
            definitions = case.query.definitions(node)
            return bool(definitions) and all(_whole(case, each) for each in definitions)
    return False
