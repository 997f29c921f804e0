"""Rules on what is ranked or summed up, which way, and how many rows are kept."""

from collections.abc import Iterator

from sqlglot import exp

from datanexus.language.lexicon import keys
from datanexus.nl2sql.case import Case, finding
from datanexus.nl2sql.grain import limit_of
from datanexus.nl2sql.hints import Phrase
from datanexus.nl2sql.retrieval import stems
from datanexus.reader.meanings import Meanings
from datanexus.stores.model.repair import Finding

_PLACINGS = stems("rank position place")
_RANKING = (exp.Ordered, exp.Max, exp.Min, exp.ArgMax, exp.ArgMin, exp.Greatest, exp.Least, exp.All)
_SORTING = ("direction", "sort_before", "ranking", "each", "each_after")


def wrong_direction(case: Case) -> Iterator[Finding]:
    """The most is not the least."""
    tree = case.query.tree
    ordered = {bool(each.args.get("desc")) for each in tree.find_all(exp.Ordered)}
    found = {"desc": True in ordered or tree.find(exp.Max, exp.ArgMax, exp.Greatest, exp.All)}
    found["asc"] = False in ordered or tree.find(exp.Min, exp.ArgMin, exp.Least, exp.All)
    ways = {_way(case, each) for each in case.hints.phrases if each.has("direction", "extreme")}
    # The best has the lowest rank.
    placed = any(stems(origin.column) & _PLACINGS for origin in case.query.used)
    # "싼" may be "cheaper" as well as "cheapest", and then needs no order at all.
    excused = (
        placed
        if any(found.values())
        else case.hints.says("open_ended") and bool(case.filters or tree.find(exp.GT, exp.LT))
    )
    if len(ways) == 1 and None not in ways and not found[way := str(ways.pop())] and not excused:
        yield finding("wrong_direction", f"wants_{way}")


def wrong_function(case: Case) -> Iterator[Finding]:
    """A total of something is its sum, not its count, and the highest of it is not the highest of another column."""
    hints, tree = case.hints, case.query.tree
    for word, named in (pair for tag in ("function", "total", "count", "extreme") for pair in hints.governed(tag)):
        attributes = [case.ontology.bindings.attributes.get(each) for each in named.terms]
        if not (case.touches(named.terms) and all(each and each.type == "number" for each in attributes)):
            continue
        if (function := word.tags.get("function")) == "median":
            continue
        if function == "avg":
            wrong = bool(tree.find(exp.Avg)) and not _under(case, named, exp.Avg, exp.Div)
        elif word.has("extreme"):
            ranked = _under(case, named, *_RANKING) and not _only_the_opposite(case, named, function)
            wrong = bool(tree.find(*_RANKING)) and not ranked and not word.has("open_ended", "dimension")
        else:
            others = (exp.Count,) if "avg" in hints.said("function") else (exp.Count, exp.Avg)
            wrong = _under(case, named, *others) and not _under(case, named, exp.Sum, exp.Distinct, exp.Predicate)
        if wrong:
            yield finding("wrong_function", word=word.typed, label=named.typed)


def counted_measure(case: Case) -> Iterator[Finding]:
    """COUNT of a stored figure counts its rows, where a total adds it up."""
    tree = case.query.tree
    if (case.hints.says("total") or "sum" in case.hints.said("function")) and not tree.find(exp.Sum):
        for origin in filter(None, (case.query.origin(each.this) for each in tree.find_all(exp.Count) if each.this)):
            binding = case.schema.binding(origin)
            keyed = case.schema.identifies(origin) or any(origin in each for each in case.schema.keys(origin.table))
            if binding and not keyed and binding.type == "number" and not origin.column.endswith("id"):
                yield finding("counted_measure", column=origin)


def missing_limit(case: Case) -> Iterator[Finding]:
    """To sort the rows is not to pick the highest."""
    tree, hints = case.query.tree, case.hints
    extremes = [each for each in hints.phrases if each.has("extreme") and not each.has("open_ended", "function")]
    if (
        any(each.tags.get("dimension") != "time" for each in extremes)
        and len(hints.said("extreme")) == 1
        and not hints.says(*_SORTING)
    ):
        picks = tree.find(exp.Limit, exp.Fetch, exp.Window, exp.Exists, *_RANKING[1:])
        if tree.args.get("order") and not picks and len(case.probes.rows(case.query.written, 2) or ()) > 1:
            yield finding("missing_limit", word=extremes[0].typed)


def unasked_limit(case: Case) -> Iterator[Finding]:
    """A question that only sorts or groups the rows wants them all."""
    hints, select, count = case.hints, case.query.written, limit_of(case.query.written)
    # An unknown word may be a superlative, which in English can be told by its ending.
    picking = any(word.lower().endswith("est") or not word.isascii() for word in hints.unknown_words)
    if count and hints.says(*_SORTING) and not (picking or case.earlier or hints.numbers or hints.says("extreme")):
        assert isinstance(select, exp.Query)
        if len(case.probes.rows(select.limit(count + 1), count + 1) or ()) > count:
            yield finding("unasked_limit", count=count)


def _under(case: Case, named: Phrase, *kinds: type[exp.Expr]) -> bool:
    return case.reads(named, {each for node in case.query.tree.find_all(*kinds) for each in case.query.origins(node)})


def _only_the_opposite(case: Case, named: Phrase, function: str | None) -> bool:
    own = {"max": exp.Max, "min": exp.Min}.get(function or "")
    return own is not None and not _under(
        case, named, own, *(each for each in _RANKING if each.key not in ("max", "min"))
    )


def _way(case: Case, word: Phrase) -> str | None:
    """The oldest has the highest age but the lowest birth date. None where the columns do not tell which."""
    dimension = word.tags.get("dimension")
    if word.has("judging") and any(stems(case.label(term)) & keys("labels", "unwanted") for term in case.hints.terms):
        return None
    if dimension not in ("age", "youth", "time"):
        return word.tags.get("direction") or word.tags.get("extreme")
    attributes = list(filter(None, map(case.schema.attribute, case.query.used)))
    says = case.ontology.derived(Meanings).says
    aged, born = (any(says(name, "dimension", each) for name in attributes) for each in ("age", "birth"))
    if dimension == "time" or aged == born or word.has("direction") or case.query.tree.find(exp.Sub, exp.DateDiff):
        return None
    return "desc" if aged == (dimension == "age") else "asc"
