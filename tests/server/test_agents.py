"""MCP, through the official client. It checks each result against the tool's output schema."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path

import httpx
import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from datanexus import Nexus
from datanexus.server.agents.protocol import agent_server
from datanexus.server.agents.tools import TOOLS
from datanexus.server.answering import Answering
from datanexus.server.metrics import Metrics
from tests.serving import PATIENCE, bearer, eventually, server_process
from tests.stores.warehouse.chain import CHAIN
from tests.workspaces import write_workspace

FIELD = {"groups": ["field"], "attributes": {"region": ["north"]}}
FACT = {"subject": "Harbour", "predicate": "RelatedTo", "object": "revenue", "valid_from": "2026-01-01"}


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def call(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def error(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error, result.content
        return json.loads(result.content[0].text)["error"]


@contextmanager
def connected(server, mode="auto"):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, mode=mode)) as client:
        yield Agent(portal, client)


@asynccontextmanager
async def over_http(url, token):
    async with (
        httpx2.AsyncClient(headers=bearer(token), timeout=PATIENCE) as http,
        streamable_http_client(f"{url}/mcp", http_client=http) as streams,
    ):
        yield streams


def over_stdio(root, *options, **environment):
    arguments = ["-m", "datanexus", "-w", str(root), "mcp", *options]
    return StdioServerParameters(command=sys.executable, args=arguments, env=environment)


def in_process(nexus):
    async def acting(_):
        return nexus

    return connected(agent_server(acting, Answering(1, Metrics())))


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    with Nexus.open(write_workspace(tmp_path_factory.mktemp("chain"), **CHAIN)) as nexus:
        nexus.docs.upload("minutes.md", b"# Minutes\n\nThe board agreed to the merger.", "board")
        yield nexus


@pytest.fixture(scope="module")
def url(chain):
    with server_process(chain.stores.root) as served:
        yield served.url


@pytest.fixture(scope="module")
def steward(chain):
    with in_process(chain.acting_as(chain.users.add("sam", "steward").name)) as agent:
        yield agent


@pytest.mark.parametrize("way", ["http auto", "http legacy", "stdio auto", "stdio legacy"])
def test_each_transport_holds_to_the_users_role_and_policies_until_revoked(chain, request, way):
    transport, mode = way.split()
    token = chain.users.add(way, **FIELD).token
    with ExitStack() as stack:
        http = transport == "http" and over_http(request.getfixturevalue("url"), token)
        agent = stack.enter_context(connected(http or over_stdio(chain.stores.root, DATANEXUS_TOKEN=token), mode))
        assert agent.tools().keys() == TOOLS.keys() - {"submit_triples"}
        assert agent.call("ask", question="revenue")["rows"][0][0] == 10.5
        assert agent.call("semantic_sql", sql="SELECT MEASURE(Revenue) FROM semantic")["rows"] == [[10.5]]
        assert agent.error("semantic_sql", sql="SELECT salary FROM clerks")["code"] == "no_access"
        assert agent.call("search_documents", query="the board agreed to the merger")["citations"] == []
        described = json.dumps(agent.call("describe_metrics"))
        assert "Revenue" in described and not any(name in described for name in ("Payroll", "Salary", "WellPaid"))
        assert agent.error("submit_triples", triples=[FACT])["code"] == "role_needed"
        assert {each.actor for each in chain.operations.audit(way)} == {way}
        chain.users.revoke(way)
        if http:
            with pytest.raises(MCPError):
                agent.call("ask", question="revenue")
        else:
            assert agent.error("ask", question="revenue")["code"] == "token_needed"


def test_stdio_acts_as_a_named_user_until_disabled(chain):
    chain.users.add("stella", "steward")
    with connected(over_stdio(chain.stores.root, "--as", "stella")) as agent:
        assert agent.tools().keys() == TOOLS.keys()
        chain.users.change("stella", disabled=True)
        assert agent.error("search_terms", text="revenue")["code"] == "user_disabled"
        with pytest.raises(MCPError, match="disabled"):
            agent.tools()


def test_stdio_never_starts_as_nobody(chain, cli, monkeypatch):
    monkeypatch.delenv("DATANEXUS_TOKEN", raising=False)
    unnamed = cli("-w", chain.stores.root, "mcp", input="")
    assert (unnamed.returncode, unnamed.stdout) == (2, "") and "DATANEXUS_TOKEN" in unnamed.stderr


@pytest.mark.usefixtures("collector_off")
def test_http_refuses_strangers_other_origins_and_bad_bodies(chain, url):
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    assert httpx.post(f"{url}/mcp", json=call, timeout=PATIENCE).status_code == 401
    headers = bearer(chain.users.add("otto").token) | {"Accept": "application/json", "Content-Type": "application/json"}
    with httpx.Client(base_url=url, headers=headers, timeout=PATIENCE) as http:
        assert http.post("/mcp", json=call).json()["result"]["tools"]
        assert http.post("/mcp", json=call, headers={"Origin": "https://elsewhere.example"}).status_code == 403
        assert http.get("/mcp").status_code == 405
        assert http.post("/mcp", content=iter([b" " * 2**19] * 3)).status_code == 413
        for version in ("2025-06-18", "2026-07-28"):
            for body in (b"{", b"\xff", b"[" * 100_000, b"null"):
                assert http.post("/mcp", content=body, headers={"MCP-Protocol-Version": version}).status_code == 400


def test_tools_describe_themselves_and_every_argument(steward):
    tools = steward.tools()
    for tool in tools.values():
        assert len(tool.description) > 100 and tool.output_schema["type"] == "object"
        assert all("description" in argument for argument in tool.input_schema["properties"].values()), tool.name
    assert [name for name, tool in tools.items() if not tool.annotations.read_only_hint] == ["submit_triples"]


def test_a_question_is_followed_up_cut_short_or_refused(steward):
    first = steward.call("ask", question="revenue", today="2026-02-01")
    split = steward.call("ask", question="by region", conversation=first["conversation"], max_rows=1)
    assert (len(split["rows"]), split["truncated"]) == (1, True) and "max_rows" in split["notes"][-1]
    assert steward.call("ask", question="revenue of the zorblatts")["status"] == "refused"


def test_terms_are_found_and_described(steward):
    assert steward.call("search_terms", text="revenu")["terms"][0]["id"] == "Revenue"
    described = {each["id"]: each for each in steward.call("describe_metrics", search="payroll share")["terms"]}
    assert described == {
        "PayrollShare": {
            "id": "PayrollShare", "kind": "metric", "label": "payroll share", "formula": "Payroll / Revenue",
            "group_by": ["Store"],
        }
    }  # fmt: skip
    page = steward.call("describe_metrics", search="clerk", limit=2, offset=1)
    assert (page["total"], [each["id"] for each in page["terms"]]) == (5, ["Clerk", "WellPaid"])


def test_every_split_that_is_described_runs(demo):
    with in_process(demo) as agent:
        terms = agent.call("describe_metrics", limit=1000)["terms"]
        attribute = {each["entity"]: each["id"] for each in terms if each["kind"] == "attribute"}
        splits = [(each["id"], attribute[entity]) for each in terms for entity in each.get("group_by", ())]
        assert len(splits) > 20 and any(each.get("codes") for each in terms)
        for metric, group in splits:
            sql = f'SELECT "{group}", MEASURE({metric}) FROM semantic GROUP BY 1'
            assert agent.call("semantic_sql", sql=sql, max_rows=1)["rows"], sql


def test_sql_is_checked_and_documents_are_searched(steward):
    doubled = steward.call("check_sql", sql="SELECT SUM(s.amount) FROM sales s, clerks c", question="revenue")
    assert doubled["verdict"] == "fail" and doubled["findings"][0]["message"]
    assert steward.call("check_sql", sql="SELECT MEASURE(Revenue) FROM semantic") == {"verdict": "pass", "findings": []}
    assert "merger" in steward.call("search_documents", query="board merger")["citations"][0]["text"]


def test_triples_are_stored_unless_it_is_a_dry_run(chain, steward):
    assert steward.call("submit_triples", triples=[FACT], dry_run=True)["verdicts"][0]["action"] == "STORE"
    assert chain.triples.facts("Harbour") == []
    verdicts = steward.call("submit_triples", triples=[FACT, FACT | {"object": "zorblatt"}])["verdicts"]
    assert [each["action"] for each in verdicts] == ["STORE", "DISCARD"]
    assert len(chain.triples.facts("Harbour")) == 1


def test_errors_are_tool_errors_that_name_the_cause(steward, monkeypatch):
    assert "question" in steward.error("ask", questoin="revenue")["message"]
    assert "quote" in steward.error("submit_triples", triples=[FACT | {"quote": "lost"}])["message"]
    assert steward.error("ask", question="x" * 5000)["code"] == "question_too_long"
    assert steward.error("semantic_sql", sql="DROP TABLE sales")["code"] != "internal"
    assert "Revenue" in json.dumps(steward.error("semantic_sql", sql="SELECT MEASURE(Revenu) FROM semantic"))
    with pytest.raises(MCPError, match="Unknown tool"):
        steward.call("no_such_tool")
    monkeypatch.setattr("datanexus.catalog.browsing.search", lambda *_: {}["private detail"])
    unforeseen = steward.error("search_terms", text="revenue")
    assert unforeseen["code"] == "internal" and "private" not in unforeseen["message"]


def test_the_documented_client_reaches_a_tenant(fresh_demo, chain):
    (example,) = re.findall("```python\n(.*?)```", (Path(__file__).parents[2] / "docs/mcp.md").read_text("utf-8"), re.S)
    tenants = ("--tenant", f"shop={fresh_demo.stores.root}", "--tenant", f"chain={chain.stores.root}")
    environment = os.environ | {"DATANEXUS_TOKEN": fresh_demo.users.add("agent").token}
    with server_process(".", *tenants) as served:
        code = example.replace("http://127.0.0.1:8000", f"{served.url}/t/shop")
        printed = subprocess.check_output([sys.executable, "-c", code], env=environment, encoding="utf-8")
    assert printed.strip() == fresh_demo.ask("지난 달 순매출").text


@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_a_call_that_is_given_up_cancels_its_query(chain, request, transport):
    token = chain.users.add(name := f"hasty {transport}").token
    http = transport == "http" and over_http(request.getfixturevalue("url"), token)
    slow = "SELECT COUNT(*) FROM " + ", ".join(f"sales a{n}" for n in range(22))
    with connected(http or over_stdio(chain.stores.root, DATANEXUS_TOKEN=token)) as agent:
        agent.call("semantic_sql", sql="SELECT MEASURE(Revenue) FROM semantic")

        def given_up():
            """Tried until one has reached the warehouse before it is given up."""
            with pytest.raises(MCPError):
                agent.portal.call(agent.client.call_tool, "semantic_sql", {"sql": slow}, 1)
            return "cancelled" in [each.detail.get("outcome") for each in chain.operations.audit(name)]

        eventually(given_up)
