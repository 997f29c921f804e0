"""The gate on competency questions."""

from collections import defaultdict

from datanexus.benchmark.outputs import said
from datanexus.benchmark.report import Figure, Gate, Report, Result, Table
from datanexus.catalog.competency import Outcome, run_suite
from datanexus.catalog.competency.questions import Suite
from datanexus.nexus import Nexus


def validate(suite: Suite, nexus: Nexus, critical: float, overall: float) -> Report:
    ontology = nexus.ontology
    outcomes = list(run_suite(suite, ontology, nexus.stores, nexus.under(ontology)))
    figures = (
        Figure.mean("critical", [not each.failures for each in outcomes if each.question.critical], Gate(critical)),
        Figure.mean("overall", [not each.failures for each in outcomes], Gate(overall, demanded=True)),
    )
    by_type = defaultdict(list)
    for each in outcomes:
        by_type[each.question.type].append(not each.failures)
    table = Table(said("by_type"), ("type", "passed", "of"), [(k, sum(v), len(v)) for k, v in by_type.items()])
    return Report(said("competency"), figures, tuple(map(_result, outcomes)), (table,))


def _result(outcome: Outcome) -> Result:
    question, failures = outcome.question, tuple(problem.text() for problem in outcome.failures)
    kind, seconds = f"{question.type}, {question.priority}", outcome.answer.elapsed_ms / 1000
    return Result(question.id, question.question, "fail" if failures else "pass", failures, kind, seconds)
