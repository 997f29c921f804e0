"""The checks on SQL that the compiler did not write: small named rules, in order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from datanexus.answer.question import Question
from datanexus.errors import Refusal
from datanexus.nl2sql.case import Case
from datanexus.nl2sql.checks import (
    aggregates,
    definitions,
    form,
    joins,
    logic,
    names,
    periods,
    ranking,
    rows,
    slips,
    values,
    wording,
)
from datanexus.nl2sql.hints import hints
from datanexus.nl2sql.query import Query
from datanexus.ontology import Ontology
from datanexus.stores import Stores
from datanexus.stores.model.repair import Finding, Unsound

MAX_FINDINGS = 10
"""Of one rule."""
Rule = Callable[[Case], Iterator[Finding]]

MEANING: Sequence[Rule] = (joins.unrelated_join, definitions.restated_metric, definitions.missing_segment)
"""These need no data, so they also tell when a change to the ontology has broken a query."""
WARNINGS = frozenset({"ordered_as_text"})
"""Faults of the stored data, which people's SQL commonly shares. `check` lists them; a model must still repair them."""
RULES: Sequence[Rule] = (
    slips.made_up_result,
    form.unknown_subject,
    form.missing_entity,
    *MEANING,
    joins.missing_join,
    joins.missing_role,
    aggregates.fan_out,
    aggregates.bare_column,
    aggregates.merged_namesakes,
    aggregates.unshown_group,
    aggregates.integer_division,
    slips.stray_column,
    logic.loose_or,
    slips.counted_gap,
    slips.self_defeating_join,
    slips.unlike_extreme,
    slips.unused_rank,
    values.wrong_type,
    values.ordered_as_text,
    values.unknown_value,
    values.not_in_nulls,
    logic.contradiction,
    logic.tautology,
    periods.cut_off_day,
    periods.wrong_period,
    definitions.wrong_date,
    wording.missing_value,
    wording.missing_attribute,
    wording.missing_number,
    wording.wrong_comparison,
    wording.missing_negation,
    wording.unasked_negation,
    ranking.wrong_direction,
    ranking.wrong_function,
    ranking.counted_measure,
    ranking.missing_limit,
    ranking.unasked_limit,
    wording.unasked_filter,
    form.missing_calculation,
    form.missing_group,
    form.unasked_group,
    form.missing_output,
    form.missing_distinct,
    rows.repeated_rows,
    logic.negated_child,
    logic.either_for_both,
    logic.both_for_either,
    logic.unasked_or,
    rows.arbitrary_row,
    rows.arbitrary_limit,
    rows.bare_key,
)


def case_of(sql: str, question: Question, ontology: Ontology, stores: Stores | None) -> Case:
    """Raises `Unsound` if the query could not even run, and `AccessError` if it reads what the caller may not."""
    try:
        query = Query(sql, ontology)
        asked = [replace(question, text=text, previous=()) for text in (question.text, *question.previous)]
        latest, *earlier = (hints(each, ontology, stores) for each in asked)
        case = Case(query, question, latest, tuple(earlier), ontology, stores)
        if unknown := findings_of(case, [names.unknown_table]) or findings_of(case, [names.unknown_column]):
            raise Unsound(unknown)
        if stores:
            stores.warehouse.admit(query.written, ontology, question.caller)
    except Unsound:
        raise
    except Refusal as error:
        raise Unsound([Finding(error.code, error.message)]) from error
    return case


def findings_of(case: Case, rules: Sequence[Rule] = RULES) -> list[Finding]:
    return list({each.message.text(): each for rule in rules for each in islice(rule(case), MAX_FINDINGS)}.values())
