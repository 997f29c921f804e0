"""Rules that hold a query to what its question says: no less, and no more."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from sqlglot import exp

from datanexus.language.text import key
from datanexus.nl2sql.case import Case, finding
from datanexus.nl2sql.checks.periods import is_dated
from datanexus.nl2sql.days import days_in
from datanexus.nl2sql.filters import OPPOSITE, Filter, number_in
from datanexus.nl2sql.query import groups_of
from datanexus.nl2sql.retrieval import stems
from datanexus.nl2sql.schema import Origin
from datanexus.ontology.glossary import fold
from datanexus.reader.values import StoredValue
from datanexus.stores.model.repair import Finding

MAX_CODE_CHARACTERS = 3


def missing_value(case: Case) -> Iterator[Finding]:
    """A value that the question names must be filtered on."""
    senses: dict[str, list[StoredValue]] = defaultdict(list)
    for value in case.hints.values:
        senses[value.text].append(value)
    for text, values in senses.items():
        meant = _is_meant(case, text, [each.attribute for each in values]) or case.ontology.glossary.labelled(text)
        # "Chicago (ORD)" names one thing twice.
        demanded = meant and not _is_a_term(case, text) and f"{text} (" not in case.question.text
        if demanded and not any(_filters_on(case, each) or _contrasts(case, each) for each in values):
            column, model = case.ontology.bindings.attributes[values[0].attribute].sql, case.ontology.settings.model
            found = finding("missing_value", typed=text, column=column, value=values[0].value)
            withheld = finding("missing_value", typed=text, column=column, value="…").message
            yield found if model and model.share_values else replace(found, discreet=withheld)
    for quote in (each for each in case.hints.phrases if each.kind == "quote" and not case.filters):
        if stems(quote.typed).isdisjoint(stems(case.query.written.sql())):
            yield finding("missing_value", "missing_quote", typed=quote.typed)


def missing_attribute(case: Case) -> Iterator[Finding]:
    """An attribute that the question names must be read, and not another that resembles it."""
    excused = [*case.hints.before("instead_after"), *case.hints.after("instead")]
    if case.query.tree.find(exp.Count):
        # "At least 3 languages" may be counted by their rows.
        excused += [
            named for number, named in case.hints.pairs if number.kind == "number" and case.touches(named.terms)
        ]
    for each in case.hints.standing_alone():
        if (
            each not in excused
            and case.all_of("attribute", each.terms)
            and _is_meant(case, each.typed, each.terms)
            and not case.reads(each, case.query.used)
        ):
            columns = sorted({str(origin) for name in each.terms for origin in case.schema.origins(name)})
            yield finding("missing_attribute", label=each.typed, columns=columns[:8])


def missing_number(case: Case) -> Iterator[Finding]:
    """A threshold or a count of rows that the question gives must stand in the query."""
    literals = " ".join(each.name for each in case.query.tree.find_all(exp.Literal))
    written = {float(each) for each in re.findall(r"\d+(?:\.\d+)?(?:[eE]\d+)?", literals)}
    strict = {
        n + step
        for each in case.filters
        if (n := number_in(each.text)) is not None
        for step in _STEPS.get(each.operator, ())
    }
    tables = [each.name for each in case.query.tree.find_all(exp.Table)]
    paired, bounds = len(set(tables)) < len(tables), set(case.hints.thresholds())
    for number in set(case.hints.numbers):
        # "One" is as often an article as a number, and "both" or "two" may be said with a self-join or INTERSECT.
        several = not paired and not {(">", number), (">=", number)}.isdisjoint(bounds - {(">=", 1), (">", 0)})
        implied = (number <= 1 or (number == 2 and not written)) and not several
        converted = any(math.isclose(number * factor, each) for factor in _factors(case) for each in written)
        if not implied and not converted and not any(_same(number, each) for each in written | strict):
            yield finding("missing_number", number=f"{number:.15g}")


def wrong_comparison(case: Case) -> Iterator[Finding]:
    """ "More than 3" is not "at least 3". Its opposite may be meant, in a subquery of what to leave out."""
    thresholds = list(case.hints.thresholds())
    for operator, number in thresholds:
        own = [each for each in case.filters if number_in(each.text) == number and not case.declares_filter(each)]
        asked = {spelled for said, n in thresholds if n == number for spelled in (said, OPPOSITE[said])}
        if not case.hints.negated and not case.query.tree.find(exp.Not, exp.Except, exp.Case):
            asked = {said for said, n in thresholds if n == number}
        if own and all(each.operator in _STEPS and each.operator not in asked for each in own):
            yield finding("wrong_comparison", operator=operator, number=f"{number:.15g}")


def missing_negation(case: Case) -> Iterator[Finding]:
    """A question that excludes something needs a query that does."""
    own = [each for each in case.filters if not case.declares_filter(each) or (each.operator, each.text) == ("=", None)]
    excluding = any(_excludes(case, each) for each in own) or bool(case.named("segment"))
    compared = {id(each.node) for each in case.filters}
    tests = case.query.tree.find_all(exp.Not, exp.NEQ, exp.Except, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Sub)
    others = (node for node in tests if id(node.this.unnest() if isinstance(node, exp.Not) else node) not in compared)
    replacing = bool(case.earlier) and case.hints.says("instead", "instead_after")
    if (
        case.hints.negated
        and not replacing
        and not excluding
        and not any(node.key != "sub" or not case.named("metric") for node in others)
    ):
        yield finding("missing_negation")


def unasked_negation(case: Case) -> Iterator[Finding]:
    """The question asks for a value, and the query leaves out just that one."""
    if not any(hints.negated or hints.says("only", "same", "order", "rest") for hints in (case.hints, *case.earlier)):
        for value in case.hints.values:
            operators = {each.operator for each in case.filters if _is_on(case, each, value)}
            if operators == {"<>"}:
                yield finding("unasked_negation", typed=value.text)


def unasked_filter(case: Case) -> Iterator[Finding]:
    """A condition that nothing in the question calls for narrows the answer without the user's knowing."""
    for each in case.filters if case.question.text else ():
        origins = case.query.origins(each.subject)
        restricts = isinstance(each.node.find_ancestor(exp.Where, exp.Join, exp.Select), exp.Where | exp.Join)
        computed = case.query.aggregates(each.subject) or each.subject.find(exp.Case)
        if restricts and len(origins) == 1 and each.text and not computed:
            origin = origins.pop()
            if not case.declares_filter(each) and not _asked_for(case, each, origin):
                yield finding("unasked_filter", column=origin, value=each.constant.sql())


_SCALES = {"thousand": 1e-3, "million": 1e-6, "billion": 1e-9}
_STEPS = {">": (1,), "<=": (1,), "<": (-1,), ">=": (-1,)}
"""More than 2 is at least 3."""


def _factors(case: Case) -> list[float]:
    """Between the question's unit and the query's: weeks and days, or dollars and a column of millions."""
    timed = case.hints.says("grain") or any(each.kind == "number" and each.meaning.unit for each in case.hints.phrases)
    named = {stem for origin in case.query.used for stem in stems(str(origin))}
    return [*((3, 7, 12, 24, 60) if timed else ()), *(scale for word, scale in _SCALES.items() if word in named)]


def _same(asked: float, written: float) -> bool:
    return any(
        abs(abs(asked) / scale - written) < 1e-9 or (abs(abs(1 - written) - asked / scale) < 1e-9 and scale > 1)
        for scale in (1, 100)
    )


def _is_meant(case: Case, typed: str, attributes: Collection[str]) -> bool:
    """An everyday English word may be a column or value of some far table by chance."""
    everyday = typed.isascii() and typed.islower() and " " not in typed
    homes = map(case.ontology.bindings.home, attributes)
    return not everyday or case.touches(attributes) or any(home in case.hints.terms for home in homes)


def _is_on(case: Case, each: Filter, value: StoredValue) -> bool:
    if each.text is None:
        return False
    written, stored, typed = fold(each.text.replace("%", "")), fold(str(value.value)), fold(value.text)
    initials = fold("".join(word[0] for word in value.text.split()))
    if (len(initials) > 1 and written == initials) or _is_its_key(case, each, value):
        return True
    if len(stored) <= MAX_CODE_CHARACTERS and stored != typed:
        return written == stored and bool(case.query.origins(each.subject) & case.schema.origins(value.attribute))
    return bool(written) and (stored in written or written in stored or typed in written)


def _is_its_key(case: Case, each: Filter, value: StoredValue) -> bool:
    """Whether the filter picks, by its key, the very row that the value names."""
    origin, schema = case.query.origin(each.subject), case.schema
    return any(
        case.probes.has_row({picked: each.constant, named: exp.convert(value.value)})
        for picked in (schema.domain(origin) if origin and each.operator in ("=", "<>") else ())
        for named in schema.origins(value.attribute) - {picked}
        if frozenset([picked]) in schema.keys(named.table)
    )


def _filters_on(case: Case, value: StoredValue) -> bool:
    return any(_is_on(case, each, value) for each in case.filters)


def _contrasts(case: Case, value: StoredValue) -> bool:
    """Several values of one attribute may be set side by side by grouping on it."""
    grouped = {o for _, select in case.query.selects for each in groups_of(select) for o in case.query.origins(each)}
    named = {str(each.value) for each in case.hints.values if each.attribute == value.attribute}
    origins = case.schema.origins(value.attribute)
    held = {str(cell) for origin in origins & grouped for cell in case.probes.sample(origin)}
    return len(named) > 1 and bool(held) and held <= named


def _is_a_term(case: Case, text: str) -> bool:
    kinds = case.ontology.bindings.kinds
    return any(kinds.get(term.id) not in (None, "value") for term in case.ontology.glossary.labelled(text))


def _excludes(case: Case, each: Filter) -> bool:
    if each.operator in ("<>", "unlike") or each.text is None:
        return True
    if each.operator in _STEPS:
        return bool(case.hints.numbers) or not is_dated(case, each) or bool(each.node.find_ancestor(exp.Or, exp.Not))
    named = any(_is_on(case, each, value) for value in case.hints.values)
    return not named and fold(each.text) not in fold(case.question.text).replace("0", "")


def _asked_for(case: Case, each: Filter, origin: Origin) -> bool:
    conversation, text = (case.hints, *case.earlier), (each.text or "").strip("%")
    said = " ".join((*case.question.previous, case.question.text))
    unknown = [word for hints in conversation for word in hints.unknown_words]
    if is_dated(case, each) or days_in(text):
        named_period = not case.terms.isdisjoint(case.ontology.bindings.periods)
        by_part = not days_in(text) and not case.query.origin(each.subject)
        if any(hints.periods for hints in conversation) or named_period or by_part:
            return True
    values = (value for hints in conversation for value in hints.possible_values)
    if any(_is_on(case, each, value) for value in values) or _is_said(text, said):
        return True
    if any(origin in case.schema.origins(term) for term in case.terms & case.ontology.bindings.segments.keys()):
        return case.hints.negated
    if (number := number_in(text)) is not None and not each.constant.is_string:
        numbers = (asked + step for hints in conversation for asked in hints.numbers for step in (-1, 0, 1))
        return any(_same(asked, abs(number)) for asked in numbers) or number in (0, 1) or _bands(case, number)
    return case.schema.attribute(origin) in case.terms or any(_may_mean(word, text) for word in unknown)


def _bands(case: Case, number: float) -> bool:
    """ "In their thirties" runs to 39, or to just under 40."""
    return any(asked % 10 == 0 and number - asked in (9, 10) for asked in case.hints.numbers)


def _is_said(text: str, said: str) -> bool:
    if len(text) <= MAX_CODE_CHARACTERS and text.isascii():
        return bool(re.search(rf"(?<![A-Za-z0-9]){re.escape(text)}(?![A-Za-z0-9])", said, re.IGNORECASE))
    return fold(text) in fold(said) or key(text) in key(said)


def _may_mean(word: str, text: str) -> bool:
    """A word that the glossary lacks may be the value in another language or form, or what a code stands for."""
    return word.isascii() != text.isascii() or len(text) <= MAX_CODE_CHARACTERS or fold(word)[:2] == fold(text)[:2]
