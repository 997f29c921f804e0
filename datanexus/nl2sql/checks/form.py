"""Rules on whether the result has the form that the question asks for."""

from collections.abc import Iterable, Iterator

from sqlglot import exp

from datanexus.language.lexicon import keys
from datanexus.language.text import key
from datanexus.messages import language_of
from datanexus.nl2sql.case import Case, finding
from datanexus.nl2sql.grain import Grain
from datanexus.nl2sql.query import aggregates_of, arms, groups_of
from datanexus.nl2sql.retrieval import stems
from datanexus.nl2sql.schema import Origin
from datanexus.stores.model.repair import Finding

SHARED_LETTERS = 5
"""A stemmer parts a noun from its verb: "deliveries" and "delivered"."""
_CALCULATIONS: dict[str, tuple[tuple[str, ...], tuple[type[exp.Expr], ...]]] = {
    "average": (("function", "avg"), (exp.Avg, exp.Div, exp.SafeDivide)),
    "count": (("count",), (exp.Count, exp.CountIf, exp.Sum, exp.ApproxDistinct)),
    "share": (("share",), (exp.Div, exp.SafeDivide, exp.Avg, exp.PercentRank, exp.CumeDist)),
}
"""The tag of the words that ask for each, and the functions that can work it out."""


def unknown_subject(case: Case) -> Iterator[Finding]:
    """If the glossary knows no word of a question, nothing ties a query to it, however well the query runs."""
    heard = (case.hints, *case.earlier)
    known = case.terms or any(each.possible_values for each in heard) or _worded(case, case.question.text)
    entities = (case.ontology.term(name) for table in case.query.tables.values() for name in table.entities)
    spoken = any(language_of(label.text) == case.question.language for term in entities for label in term.labels)
    if case.hints.unknown_words and spoken and not known:
        yield finding("unknown_subject", words=case.hints.unknown_words)


def missing_entity(case: Case) -> Iterator[Finding]:
    """A query that touches nothing which the question names, or not what it counts, answers some other question."""
    bindings = case.ontology.bindings
    homes = {home for term in case.terms if (home := bindings.home(term))}
    homes |= {bindings.entity_of[each.attribute] for hints in (case.hints, *case.earlier) for each in hints.values}
    counted = [each for each in (*case.hints.after("count"), *case.hints.before("count_after")) if each.is_label]
    counted = [] if _holds(case, "count") else counted
    wanted = [(homes, case.question.text), *(({*e.terms}, e.typed) for e in counted if case.all_of("entity", e.terms))]
    read = {name for table in case.query.tables.values() for name in table.entities} | _entities(case, case.query.used)
    for entities, words in wanted:
        if entities and entities.isdisjoint(read) and not _worded(case, words):
            yield finding("missing_entity", tables=sorted({case.schema.tables.of[name].name for name in entities})[:8])


def missing_calculation(case: Case) -> Iterator[Finding]:
    """An average, count or share that is asked for must be worked out, unless a column or metric already holds it."""
    for what, (words, functions) in _CALCULATIONS.items():
        asked = any(key(each.typed) in keys("operators", *words) for each in case.hints.phrases if each.kind == "word")
        if asked and not case.query.tree.find(*functions) and not _holds(case, what):
            yield finding("missing_calculation", f"wants_{what}")


def missing_group(case: Case) -> Iterator[Finding]:
    """A figure for each of something is not one figure for all, nor one for each of something else."""
    hints, select = case.hints, case.query.written
    if not (aggregates_of(select) or case.query.measured) or select.find(*_PARTING):
        return
    outputs = [each for arm in arms(case.query.tree) for each in (*arm.selects, *groups_of(arm))]
    parted = {origin for each in outputs if not case.query.aggregates(each) for origin in case.query.origins(each)}
    for each in (*hints.after("each"), *hints.before("each_after")):
        if case.all_of("entity", each.terms) or case.all_of("attribute", each.terms):
            by_entity = not _entities(case, parted).isdisjoint(each.possible_terms)
            if not (by_entity or case.reads(each, parted)) and (each.is_label or not parted):
                yield finding("missing_group", label=each.typed)
    grains = [
        word for word, after in hints.pairs if word.has("every") or (word.has("grain") and after.has("each_after"))
    ]
    if grains and not parted and not hints.says("function", "extreme"):
        yield finding("missing_group", label=grains[0].typed)


def unasked_group(case: Case) -> Iterator[Finding]:
    """The highest of all is not the highest of each group."""
    select, hints = case.query.tree, case.hints
    extreme = len(hints.said("extreme")) == 1 or hints.said("function") in ({"min"}, {"max"})
    parted = case.earlier or hints.says("each", "each_after", "by", "every", "trend", "apart", "distinct", "versus")
    if isinstance(select, exp.Select) and extreme and not parted and not any(map(select.args.get, _NARROWING)):
        functions = {each.key if each.parent in select.selects else "" for each in aggregates_of(select)}
        if (
            functions in ({"min"}, {"max"})
            and groups_of(select)
            and len(case.probes.rows(case.query.written, 2) or ()) > 1
        ):
            yield finding("unasked_group")


def missing_output(case: Case) -> Iterator[Finding]:
    """What the question asks to see must be shown, not only joined or filtered on."""
    outputs = [each for arm in arms(case.query.tree) for each in arm.selects]
    shown = {origin for each in outputs for origin in case.query.origins(each)}
    for each, owner in case.hints.listed():
        owned = _owned(case, f"{owner} {each.typed}") if owner else set()
        if case.all_of("attribute", each.terms) and not case.reads(each, shown):
            yield finding("missing_output", label=each.typed)
        elif owned and owned.isdisjoint(column for origin in shown for column in case.schema.domain(origin)):
            yield finding("missing_output", label=f"{owner} {each.typed}")


def missing_distinct(case: Case) -> Iterator[Finding]:
    """To count different values, or the things that rows refer to, each must be taken once."""
    for grain in (each for each in case.grains if each.select is case.query.tree):
        counts = [each for each in aggregates_of(grain.select) if each.key == "count"]
        for count in counts if len(counts) == 1 and not isinstance(counts[0].this, exp.Distinct) else ():
            for column in _to_count(case, grain, count)[:1]:
                if case.changes(count, exp.Count(this=exp.Distinct(expressions=[column]))):
                    yield finding("missing_distinct", column=column.name)


_NARROWING = ("limit", "having", "qualify", "order")
_PARTING = (exp.Window, exp.Div, exp.Subquery, exp.Case, exp.Filter, exp.With, exp.Exists)


def _entities(case: Case, origins: Iterable[Origin]) -> set[str]:
    """Those that the columns belong or refer to."""
    return {name for origin in origins for each in case.schema.domain(origin) for name in each.table.entities}


def _owned(case: Case, words: str) -> set[Origin]:
    """The columns of just that name in the tables that the query reads, and the keys that they refer to."""
    columns = (Origin(table, name) for table in case.query.tables.values() for name in table.columns)
    named = (each for each in columns if stems(each.column) == stems(words) and not case.conceals(each))
    return {column for each in named for column in case.schema.domain(each)}


def _worded(case: Case, words: str) -> bool:
    """A word that is no whole label may still be part of a table's or column's name."""
    names = [table.name for table in case.query.tables.values()] + [origin.column for origin in case.query.used]
    stored, said = ({stem[:SHARED_LETTERS] for stem in stems(text)} for text in (" ".join(names), words))
    return not stored.isdisjoint(said)


def _holds(case: Case, what: str) -> bool:
    """Whether a column that the query reads may be the figure itself, such as a number of seats or a pass rate."""
    undated = [origin for origin in case.query.used if case.schema.type(origin) != "date"]
    if what == "count":
        numbered = keys("labels", "count") | keys("operators", "count_after")
        figures = (each for each in undated if case.schema.type(each) != "text" and not case.schema.identifies(each))
        return (
            any(figures)
            or bool(case.query.tree.find(exp.Sub, exp.DateDiff))
            or any(_is_called(each, numbered) for each in undated)
        )
    bindings = filter(None, map(case.schema.binding, undated))
    named = keys("operators", *_CALCULATIONS[what][0])
    return any(_is_called(each, named) for each in undated) or any(each.unit == "%" for each in bindings)


def _is_called(origin: Origin, words: frozenset[str]) -> bool:
    return any(word.strip("·") in origin.column for word in words)


def _to_count(case: Case, grain: Grain, count: exp.Expr) -> list[exp.Column]:
    if case.hints.says("distinct") and case.hints.says("count", "count_after") and isinstance(count.this, exp.Column):
        return [exp.column(count.this.name, count.this.table)]
    bindings, counted = case.ontology.bindings, [each.terms for each in case.hints.after("count")]
    if len(counted) != 1 or groups_of(grain.select) or not case.all_of("entity", counted[0]):
        return []
    tables = {alias: table for alias, source in grain.sources.items() if (table := case.query.table(source))}
    own = [(alias, k) for alias, t in tables.items() if {*t.entities} & {*counted[0]} for k in case.schema.keys(t)]
    links = ((alias, link) for alias, t in tables.items() for name in t.entities for link in bindings.parents[name])
    referring = [(alias, {o for o, _ in case.schema.pairs(link)}) for alias, link in links if link.parent in counted[0]]
    single = [(alias, next(iter(columns))) for alias, columns in own or referring if len(columns) == 1]
    return [
        exp.column(origin.table.columns[origin.column].copy(), alias) for alias, origin in single if len(single) == 1
    ]
