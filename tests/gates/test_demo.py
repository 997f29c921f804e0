"""The demo's own sets, and the four gates on a broken copy of it."""

import shutil
from collections import Counter

import pytest

from datanexus.benchmark.cases import read_cases
from datanexus.catalog.competency.questions import workspace_suite


def test_the_sets_cover_every_type_and_route(demo_root):
    kinds = Counter(each.type for each in workspace_suite(demo_root).questions)
    routes = Counter(each.route for each in read_cases(demo_root / "router_queries.json"))
    assert (len(kinds), len(routes)) == (4, 4)
    assert kinds.total() >= 40
    assert routes.total() >= 200
    assert len(read_cases(demo_root / "production_queries.json")) >= 150


@pytest.mark.parametrize(
    ("command", "file", "old", "new"),
    [
        (("router", "benchmark", "--threshold", "0.97"), "metrics.ttl", "매출", "수입"),
        (("skos", "validate"), "metrics.ttl", '"순매출"@ko,', '"순매출"@ko, "순수익"@ko,'),
        (("cq", "validate"), "bindings.yaml", " - Allowances", ""),
        (("benchmark", "run", "--ex-threshold", "0.9"), "bindings.yaml", "SUM(UNIT_PRC * QTY)", "SUM(UNIT_PRC)"),
    ],
    ids=lambda each: each[0] if isinstance(each, tuple) else "",
)
def test_each_gate_passes_on_the_demo_and_fails_once_it_is_broken(
    stocked_root, tmp_path, gate_status, command, file, old, new
):
    root = shutil.copytree(stocked_root, tmp_path / "demo")
    assert gate_status(root, *command) == 0
    path = root / "ontology" / file
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    assert gate_status(root, *command) == 1
