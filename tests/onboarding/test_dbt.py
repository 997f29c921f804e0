import json
import os
import subprocess
from pathlib import Path

import pytest

from datanexus import Nexus
from datanexus.catalog.drafting.survey import Scope
from datanexus.catalog.founding import found
from datanexus.catalog.imports.dbt import draft_dbt
from datanexus.errors import InputError
from datanexus.settings import Settings
from tests.onboarding.club import accepted, called, measured

METRICFLOW = Path(__file__).parents[2] / ".tools/metricflow/bin/python"
DATA = """
CREATE TABLE buyers (id INTEGER, tier TEXT, deleted INT); INSERT INTO buyers VALUES (1, 'gold', 0), (2, 'plain', 1);
CREATE TABLE sales (id INTEGER, buyer INT, day DATE, price INT, kind TEXT);
INSERT INTO sales VALUES (1, 1, '2025-01-01', 10, 'web'), (2, 2, '2025-01-02', 30, 'web'), (3, 2, '2025-01-02', 60, 'shop');
"""


def where(template):
    return {"where_filters": [{"where_sql_template": template}]}


def metric(name, kind="simple", condition=None, **params):
    return {"name": name, "type": kind, "type_params": params, "filter": condition and where(condition)}


def manifest(*metrics):
    measures = [
        {"name": "price", "agg": "sum"},
        {"name": "middle", "agg": "median", "expr": "price"},
        {
            "name": "closing",
            "agg": "sum",
            "expr": "price",
            "non_additive_dimension": {"name": "day", "window_choice": "max"},
        },
    ]
    models = [
        {
            "name": "sales",
            "node_relation": {"alias": "sales", "schema_name": "main"},
            "defaults": {"agg_time_dimension": "day"},
            "entities": [{"name": "sale", "type": "primary", "expr": "id"}, {"name": "buyer", "type": "foreign"}],
            "dimensions": [{"name": "day", "type": "time"}, {"name": "kind", "type": "categorical"}],
            "measures": measures,
        },
        {
            "name": "buyers",
            "node_relation": {"alias": "buyers", "schema_name": "main", "relation_name": '"dw"."main"."buyers"'},
            "entities": [{"name": "buyer", "type": "primary", "expr": "id"}],
            "dimensions": [{"name": "tier", "type": "categorical"}],
        },
    ]
    return json.dumps({"semantic_models": models, "metrics": [metric("takings", measure={"name": "price"}), *metrics]})


@pytest.fixture
def imported(drafted, tmp_path):
    def run(*metrics):
        nexus, path = drafted(DATA), tmp_path / "semantic_manifest.json"
        path.write_text(manifest(*metrics))
        notes = accepted(nexus, nexus.imports.dbt(path))
        assert nexus.imports.dbt(path).items == ()
        return nexus, notes

    return run


def test_metrics_keep_their_filters_and_their_arithmetic(imported):
    web = {"name": "takings", "filter": where("{{ Dimension('sale__kind') }} = 'web'")}
    nexus, notes = imported(
        metric("plain", condition="{{ Dimension('buyer__tier') }} = 'plain'", measure={"name": "price"}),
        metric("web_share", "ratio", numerator=web, denominator={"name": "takings"}),
        metric("rest", "derived", expr="t - 2 * plain", metrics=[{"name": "takings", "alias": "t"}, {"name": "plain"}]),
        metric("closing", measure={"name": "closing"}),
        metric("dearest", expr="price", metric_aggregation_params={"agg": "max", "semantic_model": "sales"}),
    )
    wanted = {"takings": 100, "plain": 90, "web share": 0.4, "rest": -80, "closing": 90, "dearest": 60}
    assert ({name: measured(nexus, name) for name in wanted}, notes) == (wanted, "")
    assert nexus.ontology.bindings.metrics["Takings"].entity == "Sale"


@pytest.mark.parametrize(
    "odd",
    [
        metric("odd", "cumulative", measure={"name": "price"}),
        metric("odd", measure={"name": "middle"}),
        metric("odd", measure={"name": "price", "fill_nulls_with": 5}),
        metric("odd", measure={"name": "unknown"}),
        metric("odd", condition="{{ TimeDimension('metric_time', 'day') }} > '2025'", measure={"name": "price"}),
        metric("odd", "derived", expr="takings", metrics=[{"name": "takings", "offset_window": "1 month"}]),
        metric("odd", "derived", expr="ABS(takings)", metrics=[{"name": "takings"}]),
        metric("odd", "derived", expr="odd", metrics=[{"name": "odd"}]),
    ],
)
def test_what_has_no_equal_is_listed_and_never_approximated(imported, odd):
    nexus, notes = imported(odd)
    assert notes.startswith("Not carried over: odd.")
    assert list(nexus.ontology.bindings.metrics) == ["Takings"]


def test_another_file_is_refused(drafted, tmp_path):
    (tmp_path / "manifest.json").write_text('{"nodes": {}}')
    with pytest.raises(InputError, match="semantic_models: Field required"):
        drafted(DATA).imports.dbt(tmp_path / "manifest.json")


@pytest.mark.metricflow
def test_every_imported_metric_of_the_tutorial_equals_metricflows(tmp_path):
    groupings = {
        "metric_time__month": "DATE_TRUNC('month', period)",
        "customer__customer_country": "customer country",
        "country__region": "region",
        "customer__country__region": "region",
    }
    quiet = os.environ | {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
    script, project = Path(__file__).with_name("metricflow_results.py"), tmp_path / "mf_tutorial_project"
    subprocess.run([METRICFLOW, script, *groupings], cwd=tmp_path, env=quiet, check=True, capture_output=True)
    theirs = json.loads((project / "results.json").read_text())
    found(tmp_path / "w", f"duckdb:///{project}/mf_tutorial.duckdb", "en", Scope(tables=("*s",)))
    with Nexus.open(tmp_path / "w") as nexus:
        notes = accepted(nexus, nexus.imports.dbt(project / "target/semantic_manifest.json"))
        carried = [name for name in theirs if f"Not carried over: {name}." not in notes]
        assert set(theirs) - set(carried) == {"cumulative_transactions", "cumulative_transactions_in_last_7_days"}
        for name in carried:
            assert len(theirs[name]) >= 3
            for grouping, rows in theirs[name].items():
                group = groupings[grouping] if "time" in grouping else called(nexus, groupings[grouping], "attribute")
                figure = called(nexus, name.replace("_", " "), "metric")
                answer = nexus.queries.sql(f"SELECT {group}, MEASURE({figure}) FROM semantic GROUP BY 1")
                wanted = {key and key[:10]: value and float(value) for key, value in rows}
                assert dict(answer.rows) == pytest.approx(wanted), (name, grouping, answer.text)


def test_a_model_whose_key_cannot_be_read_is_left_out(tmp_path):
    def model(name, kind, expr):
        link = {"name": "buyer", "type": kind, "expr": expr}
        return {"name": name, "node_relation": {"alias": name, "schema_name": "main"}, "entities": [link]}

    models = [model("buyers", "primary", "id ("), model("sales", "foreign", "buyer")]
    (path := tmp_path / "manifest.json").write_text(json.dumps({"semantic_models": models}))
    draft = draft_dbt(path, Settings(language="en"))
    assert (list(draft.entities), [note.params["name"] for note in draft.notes]) == (["Sale"], ["buyers"])
