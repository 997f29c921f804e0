"""What the suite asks of both engines, and when their answers agree."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from datanexus.answer import Cell
from datanexus.answer.comparison import comparable
from datanexus.catalog.competency.questions import FILE, read_suite
from datanexus.compiler.plans import compile_plan
from datanexus.conformance.probes import probes
from datanexus.errors import InputError, Refusal
from datanexus.nexus import Nexus
from datanexus.ontology import Ontology
from datanexus.ontology.plan import Plan
from datanexus.workspace.text import read_text


@dataclass(frozen=True)
class Side:
    nexus: Nexus
    ontology: Ontology


@dataclass(frozen=True)
class Outcome:
    rows: Sequence[Sequence[Cell]] | None
    """None where there is no whole result to compare."""
    detail: str
    """The SQL, or why none ran."""

    def agrees_with(self, other: "Outcome") -> bool:
        """In any order, since engines sort text by their own collations."""
        if self.rows is None or other.rows is None or len(self.rows) != len(other.rows):
            return False
        ours, theirs = (sorted(rows, key=_sort_key) for rows in (self.rows, other.rows))
        return all(len(a) == len(b) and all(map(_same, a, b)) for a, b in zip(ours, theirs, strict=True))


@dataclass(frozen=True)
class Case:
    kind: Literal["question", "plan"]
    name: str
    run: Callable[[Side], Outcome]


class _Asked(BaseModel):
    question: str
    today: date | None = None
    previous: tuple[str, ...] = ()


def question_cases(path: Path) -> list[Case]:
    """From JSON Lines, as `ask --batch` takes them."""
    cases = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            cases += [_question(_Asked.model_validate_json(line))] if line.strip() else []
        except ValidationError:
            raise InputError("conformance.bad_question", file=path, line=number) from None
    return cases


def competency_cases(root: Path) -> list[Case]:
    listed = read_suite(root / FILE).questions if (root / FILE).exists() else ()
    return [_question(_Asked.model_validate(each, from_attributes=True)) for each in listed]


def plan_cases(ontology: Ontology) -> list[Case]:
    """Each side plans from its own bindings, since a relationship's id holds the names of its columns."""
    return [Case("plan", name, partial(_planned, index)) for index, (name, _) in enumerate(probes(ontology.bindings))]


def _question(asked: _Asked) -> Case:
    def run(side: Side) -> Outcome:
        question = side.nexus.question(asked.question, asked.today, previous=asked.previous)
        answer = side.nexus.under(side.ontology)(question)
        governed = answer.status == "answered" and answer.route == "GOVERNED_SQL" and not answer.truncated
        return Outcome(answer.rows, answer.query or "") if governed else Outcome(None, answer.text)

    return Case("question", asked.question, run)


def _planned(index: int, side: Side) -> Outcome:
    try:
        tree = compile_plan(side.ontology.derived(_plans)[index], side.ontology).tree
        result = side.nexus.stores.warehouse.run(tree, side.ontology, side.nexus.caller, compiled=True)
    except Refusal as refusal:
        return Outcome(None, refusal.text())
    return Outcome(None if result.truncated else result.rows, result.sql)


def _plans(ontology: Ontology) -> list[Plan]:
    return [plan for _, plan in probes(ontology.bindings)]


def _sort_key(row: Sequence[Cell]) -> list[str]:
    return [str(comparable(cell)) for cell in row]


def _same(ours: Cell, theirs: Cell) -> bool:
    if isinstance(ours, int | float) and isinstance(theirs, int | float):
        return math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-9)
    return comparable(ours) == comparable(theirs)
