"""The number that a metric or a segment gives, before and after a change to the bindings."""

from collections.abc import Sequence
from dataclasses import dataclass

from datanexus.answer import Cell
from datanexus.answer.caller import Caller
from datanexus.compiler.compiled import Compiled
from datanexus.compiler.plans import compile_plan
from datanexus.errors import AccessError, InputError, Problem, Refusal
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.plan import Count, MetricOf, Plan
from datanexus.stores import Stores

Rows = Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class NumberChange:
    question: str
    """A saved question, or the name of a metric for its total or of a segment for its count."""
    before: Rows | None
    after: Rows | None
    """The first rows, or None if there is no answer."""
    unit: str | None = None
    """Of a metric's total."""


def compiled_total(name: str, ontology: Ontology) -> Compiled | Message | None:
    """The reason if it does not compile, and None if the name is neither a metric nor a segment."""
    if (kind := ontology.bindings.kinds.get(name)) not in ("metric", "segment"):
        return None
    try:
        return compile_plan(Plan((MetricOf(name) if kind == "metric" else Count(name),)), ontology)
    except (InputError, Refusal) as error:
        return error.message


def totals(
    names: Sequence[str], before: Ontology, after: Ontology, stores: Stores, caller: Caller, language: str
) -> tuple[list[NumberChange], list[Problem]]:
    """With a problem for each that the database would no longer compute."""
    numbers, problems = [], []
    for name in names if stores.settings.database else ():
        old, new = (_total(name, ontology, stores, caller) for ontology in (before, after))
        label = (before if new is None else after).label(name, language)
        if isinstance(new, Message) and not isinstance(old, Message):
            problems.append(Problem(Message("glossary.no_number", {"name": label, "cause": new})))
        was, becomes = (None if isinstance(each, Message) else each for each in (old, new))
        metric = after.bindings.metrics.get(name) or before.bindings.metrics.get(name)
        numbers.append(NumberChange(label, was, becomes, metric.unit if metric else None))
    return numbers, problems


def _total(name: str, ontology: Ontology, stores: Stores, caller: Caller) -> Rows | Message | None:
    if not isinstance(compiled := compiled_total(name, ontology), Compiled):
        return compiled
    try:
        return stores.warehouse.run(compiled.tree, ontology, caller, compiled=True).rows
    except AccessError:
        return None
    except Refusal as refusal:
        return refusal.message if refusal.code != "timed_out" else None
