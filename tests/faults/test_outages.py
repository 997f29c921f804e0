"""Each outside service stops and starts again under a running server."""

import pytest

from tests import neo4j_server
from tests.engines import execute, free_port
from tests.faults.load import asking, load_on, submitting, workspace
from tests.models import Endpoint, scripted
from tests.serving import server_process
from tests.stores.warehouse.chain import DATA

REVENUE, RELATED = asking("revenue"), asking("what is related to store?")


def rows(load, kind):
    return {str(answer["rows"]) for answer in load.acknowledged[kind].values()}


@pytest.mark.engines
def test_the_warehouse(tmp_path, own_postgres):
    execute(url := own_postgres.new_database(), *DATA.split(";"))
    token = workspace(tmp_path, f"database: {url}", data="")
    kinds = {"data": REVENUE, "value": asking("revenue of Harbour"), "terms": asking("define revenue")}
    with server_process(tmp_path) as served, load_on(served, token, **kinds) as load:
        load.until(data="ok", value="ok", terms="ok")
        own_postgres.stop()
        try:
            load.until(data="unreachable", value="unreachable", terms="ok")
        finally:
            own_postgres.start()
        load.until(data="ok", value="ok")
    assert load.seen["data"] | load.seen["value"] | load.seen["terms"] == {"ok", "unreachable"}
    assert rows(load, "data") == {"[[740.5]]"} and len(rows(load, "value")) == 1


@pytest.mark.engines
def test_the_graph(tmp_path, tmp_path_factory):
    with neo4j_server.Launched(tmp_path_factory.mktemp("neo4j")) as graph:
        token = workspace(tmp_path, f"graph: {graph.section()}")
        kinds = {"data": REVENUE, "terms": RELATED, "facts": submitting}
        # Quicker users would starve Java as it starts, and pile up facts for it to catch up on.
        with server_process(tmp_path) as served, load_on(served, token, pause=0.2, **kinds) as load:
            load.until(data="ok", terms="ok", facts="ok")
            graph.stop()
            load.until(data="ok", terms="graph_unreachable", facts="ok")
            graph.start()
            load.until(terms="ok")
        assert load.seen["data"] == load.seen["facts"] == {"ok"}
        assert load.seen["terms"] <= {"ok", "graph_unreachable", "graph_failed", "not_recorded"}


def test_the_model(tmp_path):
    def reply(_):
        return "```sql\nSELECT SUM(amount * amount) FROM refunds\n```"

    kinds = {"data": REVENUE, "model": asking("the sum of squares of refund amount")}
    port = free_port()
    token = workspace(tmp_path, Endpoint(f"http://127.0.0.1:{port}/v1", "scripted").settings(retries=0))
    with server_process(tmp_path) as served, load_on(served, token, **kinds) as load:
        for _ in range(2):
            load.until(data="ok", model="model_unreachable")
            with scripted(port, reply):
                load.until(model="ok")
    assert load.seen == {"data": {"ok"}, "model": {"ok", "model_unreachable"}}
    assert rows(load, "model") == {"[[401]]"}
