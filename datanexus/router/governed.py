"""Runs a plan that the reader made, and says what was computed."""

from collections.abc import Callable, Hashable
from datetime import date, timedelta
from functools import lru_cache

from datanexus.answer import Answer, Column
from datanexus.answer.numbers import spell
from datanexus.answer.question import Question
from datanexus.compiler.compiled import Compiled, Output
from datanexus.compiler.fields import fields_in
from datanexus.compiler.plans import compile_once
from datanexus.errors import Refusal
from datanexus.language.calendar import shifted
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.plan import Aggregate, Count, Field, Grain, Growth, Period, Plan, Within
from datanexus.reader.meanings import Meanings
from datanexus.reader.reading import Understood
from datanexus.reader.suggestions import next_questions
from datanexus.reader.wording import Wording
from datanexus.stores import Stores
from datanexus.stores.warehouse import Result
from datanexus.stores.warehouse.visibility import visibility

OFFERED = 3
MAX_REMEMBERED_DATES = 1_024
_A_QUIET_SPELL = timedelta(31)


def answer(understood: Understood, question: Question, ontology: Ontology, stores: Stores) -> Answer:
    plan, compiled, language = understood.plan, understood.compiled, question.language
    question.progress("query", "")
    result = stores.warehouse.run(compiled, ontology, question.caller, cancel=question.cancel)
    named = {each.term for each in fields_in((*plan.conditions, *plan.groups))}
    wording = Wording(ontology, language, tuple(each for each in compiled.times if each not in named) or compiled.times)
    columns = tuple(_column(each, wording) for each in compiled.columns)
    reading = wording.plan(plan)
    if understood.area:
        reading += "; " + wording.say("in_area", area=wording.label(understood.area))
    notes = (*understood.notes, *_outside_the_data(plan, compiled.times, question, ontology, stores), *result.notes)
    return Answer(
        "answered",
        "GOVERNED_SQL",
        _text(columns, result, wording),
        understood.template_id,
        confidence=1.0,
        trust="governed",
        reading=reading,
        query=result.sql,
        terms=tuple(ontology.term(each).iri for each in compiled.terms),
        columns=columns,
        rows=result.rows,
        truncated=result.truncated,
        suggestions=tuple(next_questions(plan, understood.period, question, ontology, OFFERED)),
        notes=tuple(each.text(language) for each in (*notes, *_overlap(compiled))),
        cache_age=result.cache_age,
        language=language,
    )


def _column(output: Output, wording: Wording) -> Column:
    meanings = wording.ontology.derived(Meanings)
    name = wording.field(output.of) if isinstance(output.of, Field) else wording.measure(output.of)
    labels = meanings.code_labels(output.attribute, wording.language) if output.attribute else None
    if output.grain == "weekday":
        labels = {str(day): wording.say(f"weekday_{day}") for day in range(1, 8)}
    return Column(name, output.unit, labels or None, output.kind, output.grain)


def _text(columns: tuple[Column, ...], result: Result, wording: Wording) -> str:
    rows = result.rows
    if not rows or (len(rows) == 1 and all(cell is None for cell in rows[0])):
        return wording.say("no_rows")
    if len(rows) > 1:
        return wording.say("first_rows" if result.truncated else "rows", count=f"{len(rows):,}")
    cells = []
    for column, cell in zip(columns, rows[0], strict=True):
        is_number = cell is None or (isinstance(cell, int | float) and (column.kind == "measure" or column.unit))
        shown = spell(cell, column.unit, wording.language) if is_number and not isinstance(cell, str) else str(cell)
        cells.append(f"{column.name}: {(column.labels or {}).get(str(cell), shown)}")
    return ", ".join(cells)


def _overlap(compiled: Compiled) -> list[Message]:
    return [Message("reader.overlapping")] if compiled.overlapping else []


def _outside_the_data(
    plan: Plan, times: tuple[str, ...], question: Question, ontology: Ontology, stores: Stores
) -> list[Message]:
    """A period that runs past the data gets a note. One wholly outside it gets no sum to pass for a real 0."""
    periods = [each.period for each in plan.conditions if isinstance(each, Within)]
    extents = {each: found for each in times if periods and (found := _extent(each, question, ontology, stores))}
    if len(periods) != 1 or not extents:
        return []
    start, end = periods[0].start or date.min, periods[0].end or date.max
    first, last = min(each[0] for each in extents.values()), max(each[1] for each in extents.values())
    params = {"attribute": ontology.label(next(iter(extents)), question.language), "first": first, "last": last}
    sums = any(not isinstance(each, Count) for each in plan.measures)
    if (start > last or end <= first) and (sums or start > question.today):
        raise Refusal("reader.no_data_then", **params)
    base = next((_base(each, periods[0]) for each in plan.measures if isinstance(each, Growth)), None)
    if base and (base.end or date.max) <= first:
        raise Refusal("reader.no_base_then", **params)
    if base and (base.start or date.min) < first - _A_QUIET_SPELL:
        return [Message("reader.data_begins", params)]
    if last < end - timedelta(1):
        return [Message("reader.data_ends", params)]
    return [Message("reader.data_begins", params)] if date.min < start < first - _A_QUIET_SPELL else []


def _base(growth: Growth, period: Period) -> Period:
    start, end = (each and shifted(each, growth.grain, -growth.steps) for each in (period.start, period.end))
    return growth.base or Period(start, end)


def _extent(attribute: str, question: Question, ontology: Ontology, stores: Stores) -> tuple[date, date] | None:
    """The first and last day that the caller's rows have."""
    state = stores, attribute, stores.warehouse.version(), visibility(ontology, question.caller).key
    held = ontology.derived(_extents)(state)
    if not held:
        grain: Grain = "month" if ontology.bindings.attributes[attribute].format == "%Y%m" else "day"
        dated = Field(attribute, grain=grain)
        compiled = compile_once(Plan(measures=(Aggregate("min", dated), Aggregate("max", dated))), ontology)
        try:
            (row,) = stores.warehouse.run(compiled, ontology, question.caller, cancel=question.cancel).rows
            first, last = (date.fromisoformat(str(each)[:10]) for each in row)
            extent = first, shifted(last, grain, 1) - timedelta(1) if last.year < date.max.year else last
        except (Refusal, ValueError) as error:
            if isinstance(error, Refusal) and error.code == "cancelled":
                raise
            # The note is an extra: a stored date that is no date, or a slow scan, must not cost the answer.
            held.append(None)
        else:
            held.append(extent)
    return held[0]


def _extents(ontology: Ontology) -> Callable[[Hashable], list[tuple[date, date] | None]]:
    return lru_cache(MAX_REMEMBERED_DATES)(lambda _: [])
