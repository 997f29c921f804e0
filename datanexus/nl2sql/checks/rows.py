"""Rules on which rows come out."""

from collections.abc import Iterator

from sqlglot import exp

from datanexus.language.lexicon import keys
from datanexus.language.text import key, words_of
from datanexus.nl2sql.case import Case, finding
from datanexus.nl2sql.filters import Filter
from datanexus.nl2sql.grain import Grain, gives_one_row, limit_of, summarises
from datanexus.nl2sql.probes import MAX_COMPARED_ROWS
from datanexus.nl2sql.query import aggregates_of, arms, columns_of
from datanexus.ontology.glossary import fold
from datanexus.stores.model.repair import Finding


def repeated_rows(case: Case) -> Iterator[Finding]:
    """A list repeats its rows when it is joined to many, or when the question asks for the different ones."""
    for grain in _listing(case):
        shown = {column.table for each in grain.select.selects for column in columns_of(each)}
        kinds = len(grain.select.selects) == 1 and any(
            case.all_of("attribute", each.terms) for each in case.hints.after("asking")
        )
        if not summarises(grain.select) and (kinds or case.hints.says("distinct") or grain.given(shown).unsettled):
            rows = case.probes.rows(case.query.written, MAX_COMPARED_ROWS) or ()
            if len(set(map(repr, rows))) < len(rows):
                yield finding("repeated_rows")


def negated_child(case: Case) -> Iterator[Finding]:
    """To have a row that is not X is not the same as to have no row that is X."""
    for grain in _listing(case) if case.hints.negated else ():
        for each in _on_children(case, grain):
            if each.operator in ("<>", "unlike") and each.text and not case.declares_filter(each):
                yield finding("negated_child", table=grain.name(columns_of(each.subject)[0].table))


def either_for_both(case: Case) -> Iterator[Finding]:
    """OR finds what has either value. What has both needs two rows, one with each."""
    for grain in (
        _listing(case) if not case.hints.says("or", "each", "apart", "versus") and not case.hints.negated else ()
    ):
        filters = _restricting(case, grain) if case.hints.says("both") else _on_children(case, grain)
        shown = [each.unalias() for each in grain.select.selects]
        for each in (each for each in filters if each.subject not in shown and not case.declares_filter(each)):
            choice = each.node if isinstance(each.node, exp.In) else each.node.find_ancestor(exp.Or)
            options = [other for other in filters if choice and other.subject == each.subject and other.text]
            if len(options) == 2 and all(fold(option.text or "") in fold(case.question.text) for option in options):
                yield finding("either_for_both", column=case.query.origin(each.subject) or each.subject.sql())


def arbitrary_row(case: Case) -> Iterator[Finding]:
    """A subquery that stands for one value, but has many rows, gives whichever comes first."""
    for test in case.query.written.find_all(exp.EQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.NEQ):
        inner = test.expression.unnest()
        if isinstance(inner, exp.Select) and not gives_one_row(inner):
            rows = case.probes.rows(inner, MAX_COMPARED_ROWS) or ()
            if len(set(map(repr, rows))) > 1:
                yield finding("arbitrary_row")


def arbitrary_limit(case: Case) -> Iterator[Finding]:
    """A LIMIT with no order, or one that cuts a tie for first, drops rows that are as good as those it keeps."""
    select, count = case.query.written, limit_of(case.query.written)
    if not isinstance(select, exp.Select) or count is None or select.args.get("offset"):
        return
    order = select.args.get("order")
    if order and count == 1 and not select.args.get("distinct"):
        aliases = {each.alias: each.unalias() for each in select.selects if each.alias}
        ranks = [_ranked(each.this, select, aliases) for each in order.expressions]
        rows = case.probes.rows(select.select(*ranks).limit(2), 2) or ()
        if rows and rows[0][-len(ranks)] is None:
            yield finding("arbitrary_limit", "null_first")
        elif len(rows) == 2 and rows[0] != rows[1] and rows[0][-len(ranks) :] == rows[1][-len(ranks) :]:
            yield finding("arbitrary_limit", "cut_tie")
    elif not order and case.question.text and count not in case.hints.numbers:
        rows = case.probes.rows(select.limit(count + 1), count + 1) or ()
        if len(rows) > count and len(set(map(repr, rows))) > 1:
            yield finding("arbitrary_limit")


def bare_key(case: Case) -> Iterator[Finding]:
    """Asked which ones, a user wants their names, not the numbers by which another table refers to them."""
    bindings = case.ontology.bindings
    for arm in (
        arms(case.query.tree)
        if case.question.text and not keys("labels", "id") & {*map(key, words_of(case.question.text))}
        else ()
    ):
        shown = [case.query.origin(each) for each in arm.selects if not case.query.aggregates(each)]
        if len(shown) == 1 and (origin := shown[0]) and case.probes.stores_integers(origin):
            for target in case.schema.domain(origin) - {origin}:
                for entity in (each for each in target.table.entities if each in case.terms):
                    name = bindings.entities[entity].name
                    if name and not case.seen.hides(name) and target not in case.schema.origins(name):
                        yield finding(
                            "bare_key", column=origin, table=target.table.name, name=bindings.attributes[name].sql
                        )


def _ranked(node: exp.Expr, select: exp.Select, aliases: dict[str, exp.Expr]) -> exp.Expr:
    if node.is_int and 0 < int(node.name) <= len(select.selects):
        return select.selects[int(node.name) - 1].unalias().copy()
    return (aliases.get(node.name, node) if isinstance(node, exp.Column) and not node.table else node).copy()


def _listing(case: Case) -> list[Grain]:
    """The outermost SELECT, if it lists things and computes nothing over them."""
    outermost = (grain for grain in case.grains if grain.select is case.query.tree)
    return [grain for grain in outermost if not aggregates_of(grain.select) and not grain.select.find(exp.Window)]


def _restricting(case: Case, grain: Grain) -> list[Filter]:
    within = (each for each in case.filters if each.node.parent_select is grain.select and columns_of(each.subject))
    return [each for each in within if isinstance(each.node.find_ancestor(exp.Where, exp.Select), exp.Where)]


def _on_children(case: Case, grain: Grain) -> list[Filter]:
    """The filters on rows of which each listed thing may have many."""
    shown = [each.unalias() for each in grain.select.selects]
    whole = {column.table for each in shown for column in columns_of(each) if not _refers(case, column)}
    many = grain.given(whole, shown).unsettled if _restricting(case, grain) else set()
    return [each for each in _restricting(case, grain) if columns_of(each.subject)[0].table in many]


def _refers(case: Case, column: exp.Column) -> bool:
    """A foreign key lists its parent, not the row that holds it."""
    origin = case.query.origin(column)
    return bool(origin and len(case.schema.domain(origin)) > 1)
