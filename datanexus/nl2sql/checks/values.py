"""Rules on the values that filters compare with."""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp
from sqlglot.optimizer.scope import find_all_in_scope

from datanexus.language.spelling import nearest
from datanexus.messages import Message
from datanexus.nl2sql.case import Case, finding
from datanexus.nl2sql.days import days_in
from datanexus.nl2sql.filters import Filter, number_in
from datanexus.nl2sql.query import arms, columns_of, conditions_of
from datanexus.nl2sql.schema import Origin
from datanexus.reader.values import Values
from datanexus.stores.model.repair import Finding

MAX_LOOKED_UP_VALUES = 200
_ORDERING = exp.Ordered | exp.Max | exp.Min | exp.Avg | exp.GT | exp.GTE | exp.LT | exp.LTE | exp.Between
_RESPELLING = (exp.Lower, exp.Upper, exp.Trim)


def wrong_type(case: Case) -> Iterator[Finding]:
    """Some databases compare a number with a word, or a date with a year, and silently match nothing or everything."""
    for each in case.filters:
        origin = case.query.origin(each.subject)
        if origin and each.text and "like" not in each.operator and (wanted := _wanted_form(case, origin, each)):
            yield finding("wrong_type", column=origin, value=each.constant.sql(), wanted=wanted)
        is_text = isinstance(each.subject, exp.TimeToStr | exp.Substring)
        if is_text and each.constant.is_number and case.schema.dialect == "sqlite":
            spelt = each.subject.sql("sqlite").replace('"', "")
            yield finding("wrong_type", column=spelt, value=each.text, wanted=Message("checks.a_text"))


def ordered_as_text(case: Case) -> Iterator[Finding]:
    """Numbers that are stored as text sort by their digits: '9' is more than '10'."""
    for column in (column for _, select in case.query.selects for column in columns_of(select)):
        origin = case.query.origin(column) if isinstance(column.parent, _ORDERING) else None
        if origin and (number := case.schema.as_number(origin)) and case.changes(column, number.copy()):
            yield finding("ordered_as_text", column=origin, sql=number.sql(case.schema.dialect))


def unknown_value(case: Case) -> Iterator[Finding]:
    """A filter on a value that the column never holds returns nothing, or excludes nothing, silently."""
    for each in case.filters[:MAX_LOOKED_UP_VALUES]:
        origin = case.query.origin(each.subject, *_RESPELLING)
        if not (origin and each.text and each.operator in ("=", "<>", "like", "unlike")):
            continue
        worded = case.schema.type(origin) == "text" or (case.schema.type(origin) is None and each.constant.is_string)
        if worded and not case.declares(origin, each.text) and case.probes.meets(origin, _holding(each)) is False:
            yield _unknown(case, origin, each.text)


def not_in_nulls(case: Case) -> Iterator[Finding]:
    """One null among the values makes NOT IN true of no row."""
    for _, select in case.query.selects:
        for test in find_all_in_scope(select, exp.In):
            around = test.parent.parent if isinstance(test.parent, exp.Paren) else test.parent
            listed = any(isinstance(each, exp.Null) for each in test.expressions)
            selected = arms(test.args["query"]) if test.args.get("query") else []
            if isinstance(around, exp.Not) and (listed or any(_may_give_null(case, arm) for arm in selected)):
                yield finding("not_in_nulls", column=case.query.origin(test.this) or test.this.sql())


def _wanted_form(case: Case, origin: Origin, each: Filter) -> Message | None:
    binding, days = case.schema.binding(origin), days_in(each.text)
    if binding and binding.type == "number" and number_in(each.text) is None:
        return Message("checks.a_number")
    if binding and binding.type == "date":
        ranged = each.constant.is_string and each.operator in (">=", "<") and not binding.format
        dashed = days and ("-" in days.format or days.format == "%Y") and (days.is_day or ranged)
        if not (days and days.format == binding.format if binding.format else dashed):
            example = case.question.today.strftime(binding.format or "%Y-%m-%d")
            return Message("checks.a_date", {"example": example})
    if days and not binding:
        # No attribute is just this column, so only its values tell how it spells a date.
        held = [days_in(str(cell)) for cell in case.probes.sample(origin)]
        if held and all(one and "%m" in one.format and _clash(one.format, days.format) for one in held) and held[0]:
            return Message("checks.a_date", {"example": case.question.today.strftime(held[0].format)})
    return None


def _clash(stored: str, written: str) -> bool:
    return not (stored.startswith(written) or written.startswith(stored))


def _holding(each: Filter) -> exp.Expr:
    subject = each.subject.transform(lambda node: exp.column("value") if isinstance(node, exp.Subquery) else node)
    if "like" not in each.operator:
        return subject.eq(each.constant)
    test = type(each.node)(this=subject, expression=each.constant.copy())
    escape = each.node.parent
    return exp.Escape(this=test, expression=escape.expression.copy()) if isinstance(escape, exp.Escape) else test


def _unknown(case: Case, origin: Origin, text: str) -> Finding:
    """A model is told of no stored value but those that its prompt could have held."""
    assert case.stores
    values, attribute = Values(case.ontology, case.stores, case.question.caller), case.schema.attribute(origin)
    bindings, bare = case.ontology.bindings, text.strip("%")
    meant = (bindings.values.get(term.id) for term in case.ontology.glossary.labelled(bare))
    coded = [str(each.value) for each in meant if each and each.attribute == attribute]
    near = coded or (
        values.nearest(attribute, bare) if attribute else nearest(bare, map(str, case.probes.sample(origin)))
    )
    holders = [str(column) for each in values.find(bare) for column in case.schema.origins(each.attribute)]
    named = {str(each.value) for each in (*case.hints.values, *case.hints.near_values)}
    model = case.ontology.settings.model
    shared = [each for each in near if each in named or each in coded] if model and model.share_values else []

    def saying(suggested: list[str]) -> Finding:
        elsewhere = [each for each in holders if each != str(origin)]
        key = "did_you_mean" if suggested and not elsewhere else "held_by" if elsewhere else "check_value"
        hint = Message(f"checks.{key}", {"names": elsewhere or [f"'{each}'" for each in suggested]})
        return finding("unknown_value", column=origin, value=text, hint=hint)

    return replace(saying(near), discreet=saying(shared).message)


def _may_give_null(case: Case, select: exp.Select) -> bool:
    output = select.selects[0].unalias()
    origin = case.query.origin(output)
    tested = any(output in columns_of(each) for each in conditions_of(select))
    return bool(origin and not tested and case.probes.has_nulls(origin))
