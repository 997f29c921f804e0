"""Rules on which rows come out."""

from collections.abc import Iterator

from sqlglot import exp

from datanexus.language.lexicon import keys
from datanexus.language.text import key, words_of
from datanexus.nl2sql.case import Case, finding
from datanexus.nl2sql.grain import Grain, gives_one_row, limit_of, summarises
from datanexus.nl2sql.hints import Phrase
from datanexus.nl2sql.probes import MAX_COMPARED_ROWS
from datanexus.nl2sql.query import arms, columns_of
from datanexus.stores.model.repair import Finding


def repeated_rows(case: Case) -> Iterator[Finding]:
    """A list repeats its rows when it is joined to many, or when the question asks for the different ones."""
    for grain in case.listing:
        shown = {column.table for each in grain.select.selects for column in columns_of(each)}
        kinds = len(grain.select.selects) == 1 and any(
            case.all_of("attribute", each.terms) or _is_referred_to(case, grain, each)
            for each in case.hints.after("asking")
        )
        if not summarises(grain.select) and (kinds or case.hints.says("distinct") or grain.given(shown).unsettled):
            rows = case.probes.rows(case.query.written, MAX_COMPARED_ROWS) or ()
            if len(set(map(repr, rows))) < len(rows):
                yield finding("repeated_rows")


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


def _is_referred_to(case: Case, grain: Grain, named: Phrase) -> bool:
    """Whether the things asked for are shown by a column of the many rows that refer to them."""
    origin = case.query.origin(grain.select.selects[0])
    targets = case.schema.domain(origin) - {origin} if origin else set()
    return any(name in named.possible_terms for each in targets for name in each.table.entities)


def _ranked(node: exp.Expr, select: exp.Select, aliases: dict[str, exp.Expr]) -> exp.Expr:
    if node.is_int and 0 < int(node.name) <= len(select.selects):
        return select.selects[int(node.name) - 1].unalias().copy()
    return (aliases.get(node.name, node) if isinstance(node, exp.Column) and not node.table else node).copy()
