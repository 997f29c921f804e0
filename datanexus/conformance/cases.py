"""What the suite asks of both engines, and when their answers agree."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import Literal

from datanexus.answer import Cell
from datanexus.answer.comparison import comparable
from datanexus.benchmark import cases
from datanexus.catalog.competency.questions import FILE, CompetencyQuestion, read_suite
from datanexus.compiler.plans import compile_plan
from datanexus.conformance.probes import probes
from datanexus.errors import Refusal
from datanexus.nexus import Nexus
from datanexus.ontology import Ontology
from datanexus.ontology.plan import Plan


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


def question_cases(root: Path, file: Path | None) -> list[Case]:
    """Those of a test set, or else the workspace's competency questions and its own test sets."""
    files = [file] if file else sorted(root.glob("*_queries.json"))
    listed = read_suite(root / FILE).questions if not file and (root / FILE).exists() else ()
    asked: list[CompetencyQuestion | cases.Case] = [
        *listed,
        *(case for each in files for case in cases.read_cases(each)),
    ]
    distinct = dict.fromkeys((each.question, each.today, each.previous) for each in asked)
    return [Case("question", each[0], partial(_asked, *each)) for each in distinct]


def plan_cases(ontology: Ontology) -> list[Case]:
    """Each side plans from its own bindings, since a relationship's id holds the names of its columns."""
    return [Case("plan", name, partial(_planned, index)) for index, (name, _) in enumerate(probes(ontology.bindings))]


def _asked(text: str, today: date | None, previous: tuple[str, ...], side: Side) -> Outcome:
    answer = side.nexus.under(side.ontology)(side.nexus.question(text, today, previous=previous))
    governed = answer.status == "answered" and answer.route == "GOVERNED_SQL" and not answer.truncated
    return Outcome(answer.rows, answer.query or "") if governed else Outcome(None, answer.text)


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
