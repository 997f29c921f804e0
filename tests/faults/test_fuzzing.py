"""Requests drawn from the OpenAPI description. DATANEXUS_FUZZ_EXAMPLES draws more than the usual few."""

import os
from collections import defaultdict

import httpx
import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from datanexus import Nexus
from datanexus.server.agents.tools import TOOLS
from datanexus.server.failures import Failure
from tests import stewarded
from tests.enforcer.shop import triple
from tests.faults.load import tracebacks, workspace
from tests.serving import PATIENCE, bearer, server_process

EXAMPLES = int(os.environ.get("DATANEXUS_FUZZ_EXAMPLES", 4))
AWKWARD = [
    "",
    " ",
    "\0",
    "a\0b",
    "%",
    "\\",
    "'",
    '"',
    "{x}",
    "../x",
    "１２",
    "²",
    "한" * 400,
    "\n",
    "0001-01-01",
    "9999-12-31",
]
HALF_A_PAIR = "\ud800"
NUMBERS = [0, 1, 2, 3, -1, 2**31 - 1, 2**31, 2**63, 10**30]
SUFFIXES = [".md", ".csv", ".xlsx", ".docx", ".hwpx", ".pdf", ".html", ".json", ".jsonl", ".xml", ".ttl", ""]
SQL = ["SELECT MEASURE(Revenue) FROM semantic", "SELECT name FROM stores WHERE name = '\0'", "SUM(amount)"]


def filled(nexus):
    """Gives, by field, the names and ids of what is there: random text alone would hardly get past a 404."""
    nexus.docs.upload("minutes.md", b"# Minutes\n\nThe logistics team visits Harbour.")
    nexus.triples.submit(map(triple, ("growth | visits | store", "team | visits | store", "x | y | z")))
    stewarded.propose(
        nexus,
        stewarded.proposed_metric("RefundCount", "COUNT(*)"),
        stewarded.model_answer("takings", "SELECT SUM(amount) FROM sales", "vera"),
    )
    nexus.users.add("vera")
    answer = nexus.acting_as("ada").ask("revenue by store")
    passage = nexus.docs.search("logistics").citations[0].passage
    known = {
        "name term key broader related subject object q": ["Revenue", "Store", "Team", "growth", "vera", "minutes"],
        "question previous text word": ["revenue by store", "takings", "list clerks", SQL[0]],
        "sql": SQL,
        "action": ["approve", "reject", "remap", "create", "correct"],
        "predicate": ["visits"],
        "document": ["minutes"],
        "answer": [answer.id],
        "conversation": [answer.conversation],
        "passage": [passage],
        "item items fact": [1, 2, 3, 4],
    }
    return {field: values for fields, values in known.items() for field in fields.split()}


def seasoned(value, draw, known, odd, field=""):
    """The value, with some of its parts swapped for known or odd ones."""
    match value:
        case dict():
            return {key: seasoned(part, draw, known, odd, key) for key, part in value.items()}
        case list():
            return [seasoned(part, draw, known, odd, field) for part in value]
        case str() | int() if not isinstance(value, bool):
            usual = known.get(field, [value])
            return draw(
                st.sampled_from([usual, usual, usual, odd if isinstance(value, str) else NUMBERS]).flatmap(
                    st.sampled_from
                )
            )
    return value


def request_of(case, draw, known):
    if draw(st.sampled_from([True, True, True, False])):
        case.query, case.body = (seasoned(part, draw, known, AWKWARD) for part in (case.query, case.body))
        case.path_parameters = seasoned(case.path_parameters, draw, known, ["%00", "%ff", "x" * 600])
    request = case.as_transport_kwargs()
    if "json" in request and draw(st.integers(0, 7)) == 7:
        request["json"] = seasoned(request["json"], draw, known, [HALF_A_PAIR])
    if case.media_type == "multipart/form-data" and draw(st.integers(0, 3)):
        content = draw(st.binary() | st.text().map(str.encode) | st.just(b"subject,predicate,object\nteam,visits,\0"))
        request["data"] = request["data"] if isinstance(request.get("data"), dict) else None
        request["files"] = {"file": ("file" + draw(st.sampled_from(SUFFIXES)), content)}
    request["headers"] = {k: v for k, v in request["headers"].items() if k.lower() != "authorization"}
    return request


def tool_calls(text):
    fact = dict.fromkeys(("subject", "object", "document"), text) | {"predicate": "visits"}
    for name, tool in TOOLS.items():
        fields = tool.model_json_schema()["properties"]
        arguments = {key: text for key in fields if fields[key].get("type") == "string"}
        params = {"name": name, "arguments": arguments or {"triples": [fact]}}
        yield {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}


def complaint(response):
    if response.status_code >= 500:
        return response.text
    if response.status_code >= 400:
        Failure.model_validate_json(response.content)
    return None


@pytest.mark.parametrize("ledger", ["sqlite", pytest.param("postgresql", marks=pytest.mark.engines)])
def test_no_request_breaks_the_server(tmp_path, request, ledger):
    on_postgres = "" if ledger == "sqlite" else f"ledger: {request.getfixturevalue('postgres_url')}"
    token = workspace(tmp_path, on_postgres, glossary=stewarded.FILES["glossary"])
    with Nexus.open(tmp_path) as nexus:
        known = filled(nexus)
    statuses, complaints = defaultdict(set), {}

    with server_process(tmp_path) as served, requests.Session() as session:
        session.headers.update(bearer(token))
        described = schemathesis.openapi.from_dict(
            httpx.get(f"{served.url}/openapi.json", headers=bearer(token), timeout=PATIENCE).json()
        )
        described.config.update(base_url=served.url)
        described.config.generation.update(with_security_parameters=False)
        operations = [each.ok() for each in described.get_all_operations()]
        for operation in sorted(operations, key=lambda each: each.method.upper() == "DELETE"):

            @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
            @given(operation.as_strategy() | operation.as_strategy(GenerationMode.NEGATIVE), st.data())
            def call(case, data):
                sent = request_of(case, data.draw, known)
                response = session.request(**sent, timeout=PATIENCE, allow_redirects=False)
                statuses[case.operation.label].add(response.status_code)
                if said := complaint(response):
                    complaints[case.operation.label] = said, ascii(sent)[:1000]

            call()
        for sent in (each for text in (*AWKWARD, *SQL, HALF_A_PAIR) for each in tool_calls(text)):
            response = session.post(f"{served.url}/mcp", json=sent, timeout=PATIENCE)
            assert response.status_code in (200, 400), ascii(sent)
        assert (complaints, tracebacks(served)) == ({}, [])

    assert len(statuses) > 50 and not any(401 in each for each in statuses.values())
    assert sum(min(each) < 300 for each in statuses.values()) > len(statuses) / 2
