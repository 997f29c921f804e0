"""Run by dbt's own Python: builds the tutorial project in the current folder, and writes down MetricFlow's results there.

It calls the libraries, because the `mf` command looks for a newer version of itself on the network.
"""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path

from dbt.cli.main import dbtRunner
from dbt_metricflow.cli.cli_configuration import CLIConfiguration
from dbt_metricflow.cli.tutorial import dbtMetricFlowTutorialHelper
from metricflow.engine.metricflow_engine import MetricFlowQueryRequest

groupings, project = sys.argv[1:], Path("mf_tutorial_project").resolve()
with suppress(SystemExit):
    dbtMetricFlowTutorialHelper.run_tutorial(message=False, clean=False, yes=True)
os.chdir(project)
assert dbtRunner().invoke(["build", "--quiet"]).success
configuration = CLIConfiguration()
configuration.setup()
engine, results = configuration.mf, {}
for metric in engine.list_metrics():
    offered = {"__".join([*(link.element_name for link in each.entity_links), each.name]) for each in metric.dimensions}
    results[metric.name] = {}
    for grouping in groupings:
        if grouping.startswith("metric_time") or (grouping in offered and metric.type.value != "cumulative"):
            request = MetricFlowQueryRequest.create_with_random_request_id(
                metric_names=[metric.name], group_by_names=[grouping]
            )
            results[metric.name][grouping] = engine.query(request).result_df.rows
(project / "results.json").write_text(json.dumps(results, default=str))
