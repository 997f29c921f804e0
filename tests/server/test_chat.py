import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from threading import Event, Semaphore

import pytest

from datanexus import Nexus
from datanexus.stores.warehouse.database import Database
from tests.engines import execute
from tests.serving import PATIENCE, bearer, eventually, server_process
from tests.stores.warehouse.chain import CHAIN
from tests.workspaces import write_workspace

STREAM = {"Accept": "text/event-stream"}
FOR_THE_MODEL = {"question": "list the geometric spread of each sale amount"}
COUNTDOWN = (
    "WITH RECURSIVE n(i) AS (SELECT MAX(amount) FROM refunds UNION ALL SELECT i - 1 FROM n WHERE i > 0) "
    "SELECT COUNT(*) FROM n"
)


def events(response):
    blocks = [block.split("\n") for block in response.text.strip().split("\n\n")]
    return [(name.removeprefix("event: "), json.loads(data.removeprefix("data: "))) for name, data in blocks]


def signed_in(client, name="vera", **user):
    client.headers.update(bearer(client.nexus.users.add(name, **user).token))
    return client


def test_the_answer_is_the_same_whole_streamed_and_in_python(serve_chain):
    client, asking = signed_in(serve_chain()), {"question": "revenue by region last month", "today": "2026-02-10"}
    whole = client.post("/api/chat", json=asking).json()
    *progress, (last, streamed) = events(client.post("/api/chat", json=asking, headers=STREAM))
    assert [data["stage"] for _, data in progress][:2] == ["accepted", "route"]
    assert (last, whole["status"], whole["route"]) == ("answer", "answered", "GOVERNED_SQL")
    assert dict(whole["rows"]) == {"north": 10.5, "south": 700, None: 30}
    direct = json.loads(json.dumps(client.nexus.ask(**asking).to_json()))
    for field in ("rows", "columns", "query", "reading"):
        assert whole[field] == streamed[field] == direct[field]


def test_the_callers_identity_reaches_the_gate_and_the_audit(serve_chain):
    client = signed_in(serve_chain(), "nora", groups=["field"], attributes={"region": "north"})
    assert client.nexus.ask("revenue").rows[0][0] == 740.5
    answer = client.post("/api/chat", json={"question": "revenue"}).json()
    assert answer["rows"] == [[10.5]]
    (asked,) = [each for each in client.nexus.operations.audit("nora") if each.action == "ask"]
    assert (asked.subject, asked.detail["question"], asked.detail["query"]) == (
        f"answer:{answer['id']}", "revenue", answer["query"],
    )  # fmt: skip
    eventually(lambda: any(each.detail.get("sql") == answer["query"] for each in client.nexus.operations.audit("nora")))


def test_a_conversation_is_followed_up_only_by_its_owner(serve_chain):
    client = signed_in(serve_chain())
    first = client.post("/api/chat", json={"question": "revenue in north"}).json()
    following = {"question": "what about south?", "conversation": first["conversation"]}
    assert client.post("/api/chat", json=following).json()["rows"] == [[700]]
    assert signed_in(client, "other").post("/api/chat", json=following).json()["rows"] != [[700]]


def test_bad_input_fails_before_the_stream_starts(serve_chain):
    response = signed_in(serve_chain()).post("/api/chat", json={"question": "x" * 5000}, headers=STREAM)
    assert (response.status_code, response.json()["error"]["code"]) == (400, "question_too_long")


@pytest.mark.parametrize("question", [r'""', r'"\ud800 revenue"', r'"\u0000"', '"\' OR 1=1 --"', r'"a\n\nevent: x"'])
def test_odd_text_gets_a_reply(serve_chain, question):
    client, body = signed_in(serve_chain()), f'{{"question": {question}}}'
    response = client.post("/api/chat", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code in (200, 400, 422)


@pytest.mark.parametrize(
    "sql",
    [
        "DROP TABLE sales",
        "SELECT SUM(amount) FROM sales; DELETE FROM sales",
        "ATTACH 'other.sqlite' AS other",
        "SELECT readfile('datanexus.yaml'), amount FROM sales",
        "SELECT * FROM read_csv('datanexus.yaml')",
        "WITH gone AS (DELETE FROM sales RETURNING amount) SELECT amount FROM gone",
    ],
)
def test_what_a_model_must_not_run_never_reaches_the_database(serve_chain, scripted_model, monkeypatch, sql):
    client, sent, fetch = signed_in(serve_chain(scripted_model.settings())), [], Database.fetch
    monkeypatch.setattr(Database, "fetch", lambda self, text, *more: sent.append(text) or fetch(self, text, *more))
    scripted_model.otherwise = lambda _: f"```sql\n{sql}\n```"
    answer = client.post("/api/chat", json=FOR_THE_MODEL).json()
    assert (answer["route"], answer["status"], answer["model_calls"] > 0) == ("LLM_FALLBACK", "refused", True)
    assert not [text for text in sent for word in ("drop", "delete", "attach", "read", "sum(") if word in text.lower()]
    assert client.nexus.ask("revenue").rows[0][0] == 740.5


def test_questions_that_wait_for_the_model_do_not_hold_up_the_rest(serve_chain, scripted_model, monkeypatch):
    monkeypatch.setattr("datanexus.server.answering.MAX_OTHER_QUESTIONS", 1)
    client = signed_in(serve_chain(scripted_model.settings() + "server: {max_model_questions: 2}"))
    arrived, released = Semaphore(0), Event()
    scripted_model.otherwise = lambda _: arrived.release() or (released.wait(PATIENCE) and "I cannot say.")
    with ThreadPoolExecutor() as threads:
        try:
            slow = [threads.submit(client.post, "/api/chat", json=FOR_THE_MODEL) for _ in range(2)]
            assert all(arrived.acquire(timeout=PATIENCE) for _ in slow)
            assert client.post("/api/chat", json=FOR_THE_MODEL).json()["reason"]["code"] == "model_busy"
            assert client.post("/api/chat", json={"question": "revenue"}).json()["rows"] == [[740.5]]
            assert not any(each.done() for each in slow)
        finally:
            released.set()


def is_being_read(database):
    with closing(sqlite3.connect(database, timeout=0)) as writer:
        try:
            writer.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            return True
    return False


@pytest.mark.parametrize("accept", [STREAM, {}])
def test_a_client_that_leaves_cancels_its_query(tmp_path, accept):
    with Nexus.open(write_workspace(tmp_path, **CHAIN)) as nexus:
        nexus.queries.verify("the countdown", COUNTDOWN, force=True)
        execute(f"sqlite:///{tmp_path}/data.sqlite", "UPDATE refunds SET amount = 1e15")
        headers = bearer(nexus.users.add("vera").token) | accept | {"Content-Type": "application/json"}
        with server_process(tmp_path) as served:
            with closing(HTTPConnection(served.url.removeprefix("http://"))) as client:
                client.request("POST", "/api/chat", json.dumps({"question": "the countdown"}), headers)
                eventually(lambda: is_being_read(tmp_path / "data.sqlite"))
            eventually(lambda: any(each.detail.get("reason") == "cancelled" for each in nexus.operations.audit("vera")))
