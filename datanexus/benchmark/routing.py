"""How often the router sends a question where it should go. No query is run and no model is called."""

from collections.abc import Iterable

from datanexus.benchmark.cases import Case
from datanexus.benchmark.figures import confusion
from datanexus.benchmark.outputs import said
from datanexus.benchmark.report import Figure, Gate, Report, Result
from datanexus.nexus import Nexus


def routing(cases: Iterable[Case], nexus: Nexus, threshold: float) -> Report:
    results, pairs = [], []
    for case in cases:
        if not case.route:
            continue
        found = nexus.classify(case.question, case.today, previous=case.previous)
        pairs.append((case.route, found.route))
        if found.route == case.route and case.template in (None, found.template_id):
            results.append(Result(case.id, case.question, "right"))
        else:
            why = said(
                "misrouted", expected=case.template or case.route, route=found.route, template=found.template_id or "—"
            )
            results.append(Result(case.id, case.question, "wrong", (why,), "routing"))
    figure = Figure.mean("router_accuracy", [not each.failures for each in results], Gate(threshold, demanded=True))
    return Report(said("router"), (figure,), tuple(results), (confusion(pairs),))
