"""The real SDK against a double of Opik's server, whose replies are the SDK's own classes."""

import gzip
import json
import socket
import subprocess
import sys
from importlib.metadata import version
from threading import Thread
from types import SimpleNamespace

import pytest
import uvicorn
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from tests.gates.shop import write_cases, write_shop

pytestmark = pytest.mark.opik

DATASET = "0190babc-62a0-71d2-832a-0feffa4676eb"
# Ends the process if it looks up any host but the double's.
WATCHED = """
import os, runpy, sys
sys.addaudithook(lambda event, args: event == "socket.getaddrinfo" and args[0] != "127.0.0.1" and os._exit(9))
runpy.run_module("datanexus.benchmark", run_name="__main__")
"""


@pytest.fixture
def server(monkeypatch):
    from datanexus.benchmark.experiments import QUIET

    for name, value in QUIET.items():
        monkeypatch.setenv(name, value)
    from opik.rest_api import types

    double = SimpleNamespace(requests=[], items=[], failure=None)

    def reply(path, body):
        if path == "is-alive/ver":
            return json.dumps({"version": version("opik")})
        if path == f"datasets/{DATASET}/versions":
            return types.DatasetVersionPagePublic(
                content=[types.DatasetVersionPublic(version_hash="v1")]
            ).model_dump_json()
        if path.count("/") == 1 and path.startswith("experiments/"):
            return types.ExperimentPublic(id=path.partition("/")[2], name="run", dataset_name="cases").model_dump_json()
        if path == "datasets/retrieve":
            return types.DatasetPublic(id=DATASET, name="cases").model_dump_json()
        if path == "datasets/items":
            double.items += [types.DatasetItem(**item) for item in body["items"]]
        if path == "datasets/items/stream":
            return "".join(f"{item.model_dump_json()}\n" for item in double.items if not body.get("last_retrieved_id"))
        if path == f"datasets/{DATASET}/items":
            items = [types.DatasetItemPublic(**item.dict()) for item in double.items]
            return types.DatasetItemPagePublic(content=items, page=1, size=2, total=len(items)).model_dump_json()
        return None

    async def answer(request):
        path, raw = request.path_params["path"].removeprefix("v1/private/").strip("/"), await request.body()
        if path.startswith("otel/"):
            return Response()
        body = json.loads(gzip.decompress(raw) if "content-encoding" in request.headers else raw or b"{}")
        double.requests.append((path, body, request.headers))
        if double.failure:
            return Response("{}", double.failure)
        text = reply(path, body)
        return (
            Response(text)
            if text is not None
            else Response("{}", 404)
            if request.method == "GET"
            else Response(None, 204)
        )

    app = Starlette(routes=[Route("/api/{path:path}", answer, methods=["GET", "POST", "PUT"])])
    running = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listening:
        double.port = listening.getsockname()[1]
        thread = Thread(target=running.run, args=([listening],))
        thread.start()
        yield double
        running.should_exit = True
        thread.join()


def run(server, tmp_path):
    settings = f"tracing: {{opik: {{url: 'http://127.0.0.1:{server.port}/api', api_key: sesame}}}}"
    cases = write_cases(tmp_path, {"question": "total sales", "rows": [[60]]}, {"question": "sales", "rows": [[1]]})
    arguments = ["-w", write_shop(tmp_path, settings), "run", "--test-set", cases, "--opik", "--ex-threshold", "0.5"]
    return subprocess.run([sys.executable, "-c", WATCHED, *arguments], capture_output=True, text=True, check=False)


def test_a_run_becomes_a_dataset_and_an_experiment(server, tmp_path):
    done = run(server, tmp_path)
    assert done.returncode == 0, done.stderr
    sent = {path: body for path, body, _ in server.requests}
    assert [item.data["case"]["question"] for item in server.items] == ["total sales", "sales"]
    assert sent["experiments"]["metadata"]["execution_accuracy"] == 0.5
    scored = [(i["dataset_item_id"], i["feedback_scores"][0]["value"]) for i in sent["experiments/items/bulk"]["items"]]
    assert scored == [(server.items[0].id, 1.0), (server.items[1].id, 0.0)]
    assert {
        headers["Authorization"] for path, _, headers in server.requests if path in ("experiments", "datasets/items")
    } == {"sesame"}


def test_a_refusal_is_named_and_the_report_is_still_given(server, tmp_path):
    server.failure = 401
    done = run(server, tmp_path)
    assert (done.returncode, "execution_accuracy" in done.stdout) == (1, True)
    assert "did not take the run: 401" in done.stderr
    assert "sesame" not in done.stderr
