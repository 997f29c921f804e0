import re
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client import generate_latest

from datanexus import Nexus
from datanexus.answer import Answer
from datanexus.server.metrics import Metrics
from tests.gates.shop import write_shop
from tests.serving import in_thread


@pytest.fixture
def collector():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.posts.append((self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

    with in_thread(Handler) as server:
        server.posts = []
        yield server


def sent_to(collector):
    """A slow question's spans leave in several requests. Protocol buffers that are joined read as one."""
    return b"".join(body for _, _, body in collector.posts)


def spans_of(body):
    resources = ExportTraceServiceRequest.FromString(body).resource_spans
    return {span.name: span for resource in resources for scope in resource.scope_spans for span in scope.spans}


def attributes(span):
    return {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in span.attributes}


def test_a_model_question_is_one_trace_in_opiks_form(tmp_path, collector, scripted_model):
    opik = f"tracing: {{opik: {{url: '{collector.url}/api', project: shop, api_key: sesame}}}}"
    scripted_model.say("SELECT MAX(name) FROM stores")
    with Nexus.open(write_shop(tmp_path, scripted_model.settings() + opik)) as nexus:
        assert nexus.ask("the zorbiest store").rows == [["Uptown"]]
    path, headers, _ = collector.posts[0]
    body = sent_to(collector)
    assert (path, headers["projectName"], headers["Authorization"]) == (
        "/api/v1/private/otel/v1/traces",
        "shop",
        "sesame",
    )
    spans = spans_of(body)
    assert spans.keys() == {"question", "route", "retrieval", "model", "checks", "query"}
    assert len({span.trace_id for span in spans.values()}) == 1
    assert attributes(spans["question"])["input"] == "the zorbiest store"
    assert attributes(spans["model"])["gen_ai.usage.input_tokens"] == 100
    assert b"Uptown" not in body


def test_any_otlp_endpoint_with_headers(tmp_path, collector):
    settings = f"tracing: {{endpoint: '{collector.url}/v1/traces', headers: {{X-Team: data}}}}"
    with Nexus.open(write_shop(tmp_path, settings)) as nexus:
        nexus.ask("total sales")
    headers, body = collector.posts[0][1], sent_to(collector)
    assert (headers["X-Team"], attributes(spans_of(body)["route"])["output"]) == ("data", "GOVERNED_SQL")


def test_nothing_is_sent_unless_the_workspace_says_so(shop, collector, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url)
    with Nexus.open(shop) as nexus:
        assert nexus.ask("total sales").rows == [[60]]
    assert collector.posts == []


def test_alerts_read_metrics_that_exist():
    metrics = Metrics()
    metrics.count_answer(Answer("refused", "LLM_FALLBACK", "", model_calls=1, findings=("fan_out",)))
    served = generate_latest(metrics.registry).decode()
    rules = (Path(__file__).parents[2] / "deploy/alerts.yml").read_text()
    wanted = re.findall(r'(datanexus_\w+)(?:\{(\w+="\w+")\})?', rules)
    assert len(wanted) > 5
    assert [each for each in wanted if not re.search(rf"^{each[0]}\b.*{each[1]}", served, re.MULTILINE)] == []
