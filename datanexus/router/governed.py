"""Runs a plan that the reader made, and says what was computed."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache

from datanexus.answer import Answer, Column
from datanexus.answer.numbers import spell
from datanexus.answer.question import Question
from datanexus.compiler.compiled import Compiled, Output
from datanexus.compiler.plans import compile_plan
from datanexus.errors import Refusal
from datanexus.language.calendar import shifted
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.plan import Aggregate, Field, Period, Plan, Within
from datanexus.reader.meanings import Meanings
from datanexus.reader.reading import Understood
from datanexus.reader.suggestions import next_questions
from datanexus.reader.wording import Wording
from datanexus.stores import Stores
from datanexus.stores.warehouse import Result
from datanexus.stores.warehouse.visibility import visibility

OFFERED = 3
MAX_REMEMBERED_DATES = 1_024


def answer(understood: Understood, question: Question, ontology: Ontology, stores: Stores) -> Answer:
    plan, compiled, language = understood.plan, understood.compiled, question.language
    question.progress("query", "")
    result = stores.warehouse.run(compiled.tree, ontology, question.caller, compiled=True, cancel=question.cancel)
    wording = Wording(ontology, language, compiled.times)
    columns = tuple(_column(each, wording) for each in compiled.columns)
    reading = wording.plan(plan)
    if understood.area:
        reading += "; " + wording.say("in_area", area=wording.label(understood.area))
    notes = (*understood.notes, *_past_the_data(understood, result, question, ontology, stores), *result.notes)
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


def _past_the_data(
    understood: Understood, result: Result, question: Question, ontology: Ontology, stores: Stores
) -> Iterator[Message]:
    """A period that runs past the data gets a note. One that has not begun gets no zero that could pass for a forecast."""
    periods: list[Period] = [each.period for each in understood.plan.conditions if isinstance(each, Within)]
    times = understood.compiled.times
    if not periods or not times:
        return
    state = stores.warehouse.version(), visibility(ontology, question.caller).key
    lasts = {each: _last_date(each, state, question, ontology, stores) for each in times}
    for attribute, last in lasts.items():
        if last and any(
            period.end is None
            or last < min(period.end, question.today) - timedelta(1)
            or period.end > question.today + timedelta(1) > last
            for period in periods
        ):
            params = {"attribute": ontology.label(attribute, question.language), "last": last}
            if all(
                period.start and period.start > max(question.today, *filter(None, lasts.values())) for period in periods
            ):
                raise Refusal("reader.not_yet", **params)
            yield Message("reader.data_ends", params)
            return


def _last_date(attribute: str, state: Hashable, question: Question, ontology: Ontology, stores: Stores) -> date | None:
    held = ontology.derived(_last_dates)((stores, attribute, state))
    if not held:
        monthly = ontology.bindings.attributes[attribute].format == "%Y%m"
        latest = Aggregate("max", Field(attribute, grain="month" if monthly else "day"))
        tree = compile_plan(Plan(measures=(latest,)), ontology).tree
        last = None
        # The note is an extra: a stored date that is no date, or a slow scan, must not cost the answer.
        with suppress(Refusal, ValueError):
            rows = stores.warehouse.run(tree, ontology, question.caller, compiled=True, cancel=question.cancel).rows
            last = date.fromisoformat(str(rows[0][0])[:10])
        held.append(shifted(last, "month", 1) - timedelta(1) if last and monthly else last)
    return held[0]


def _last_dates(ontology: Ontology) -> Callable[[Hashable], list[date | None]]:
    return lru_cache(MAX_REMEMBERED_DATES)(lambda _: [])
