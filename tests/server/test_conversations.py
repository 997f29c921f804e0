"""Conversations, pins, links and reports over HTTP."""

from datetime import timedelta

import pytest

from datanexus.review.rulings import Decision
from datanexus.stores.ledger import questions
from datanexus.stores.ledger.schema import now
from tests.serving import bearer


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.engines)])
def client(request, serve_chain):
    client = serve_chain(f"ledger: {request.getfixturevalue('postgres_url')}" if request.param == "postgres" else "")
    client.headers.update(bearer(client.nexus.users.add("vera").token))
    return client


def converse(client, *asked, conversation="c1"):
    answers = [client.post("/api/chat", json={"question": each, "conversation": conversation}).json() for each in asked]
    assert client.put(f"/api/conversations/{conversation}", json={}).status_code == 204
    return answers[-1]


def titles(client, **query):
    return [each["title"] for each in client.get("/api/conversations", params=query).json()]


def test_only_kept_conversations_are_listed_latest_first(client):
    client.post("/api/chat", json={"question": "how many clerks"})
    converse(client, "revenue")
    converse(client, "payroll", conversation="c2")
    assert titles(client) == ["payroll", "revenue"]
    converse(client, "revenue by region")
    assert titles(client) == ["revenue", "payroll"]
    assert titles(client, limit=1, offset=1) == ["payroll"]
    assert [titles(client, search=each) for each in ("REGION", "%")] == [["revenue"], []]


def test_a_name_outlasts_further_turns(client):
    converse(client, "revenue")
    client.put("/api/conversations/c1", json={"title": "월간 " * 200})
    converse(client, "payroll")
    assert titles(client) == [("월간 " * 200)[:200]]


def test_a_conversation_holds_questions_and_can_be_asked_again(client):
    converse(client, "revenue in north", "what about south?")
    response = client.get("/api/conversations/c1")
    first, second = response.json()
    assert set(second) == {"id", "question", "today", "area", "asked_at", "status", "model_calls"}
    again = {"question": second["question"], "today": second["today"], "previous": [first["question"]]}
    assert client.post("/api/chat", json=again).json()["rows"] == [[700]]
    assert client.get("/api/conversations/c1").json() == response.json()


def test_deleting_a_conversation_leaves_the_audit(client):
    converse(client, "revenue")
    assert [client.delete("/api/conversations/c1").status_code for _ in range(2)] == [204, 404]
    assert titles(client) == []
    assert "ask" in [each.action for each in client.nexus.operations.audit("vera")]


def test_a_conversation_expires_with_its_questions(client):
    converse(client, "revenue")
    with client.nexus.stores.ledger.write() as tx:
        questions.forget(tx, now() + timedelta(1))
    assert titles(client) == []


def test_not_even_an_admin_reaches_what_another_user_keeps(client):
    answer = converse(client, "revenue")["id"]
    pin = client.post("/api/pins", json={"answer": answer}).json()["id"]
    client.headers.update(bearer(client.nexus.users.add("root", "admin").token))
    assert (titles(client), client.get("/api/pins").json()) == ([], [])
    attempts = [
        client.get("/api/conversations/c1"),
        client.put("/api/conversations/c1", json={"title": "mine"}),
        client.delete("/api/conversations/c1"),
        client.post("/api/pins", json={"answer": answer}),
        client.delete(f"/api/pins/{pin}"),
        client.get(f"/api/answers/{answer}/questions"),
        client.post(f"/api/answers/{answer}/report", json={}),
    ]
    assert {each.status_code for each in attempts} == {404}


@pytest.mark.parametrize(
    ("asked", "needed"),
    [
        (["payroll", "revenue by region"], 1),
        (["payroll", "revenue in north", "what about south?"], 2),
        (["revenue in north", "gibberish that nobody understands at all"], 1),
    ],
)
def test_a_link_holds_only_the_questions_that_its_answer_builds_on(client, asked, needed):
    answer = converse(client, *asked)["id"]
    converse(client, "how many stores")
    assert client.get(f"/api/answers/{answer}/questions").json() == {"questions": asked[-needed:], "area": None}


def test_pins_are_kept_once_and_within_their_limit(client, monkeypatch):
    monkeypatch.setattr("datanexus.nexus.chat.MAX_PINS", 1)
    first, same = (client.post("/api/pins", json={"answer": converse(client, "revenue")["id"]}) for _ in range(2))
    refused = client.post("/api/pins", json={"answer": converse(client, "how many stores")["id"]})
    assert refused.json()["error"]["code"] == "too_many_pins"
    assert client.get("/api/pins").json() == [first.json()] == [same.json()]
    client.delete(f"/api/pins/{first.json()['id']}")
    assert client.get("/api/pins").json() == []


def test_a_report_reaches_the_stewards_whose_correction_then_answers(client):
    answer = converse(client, "revenue")
    for comment in ("Too low.", "Deleted sales count too."):
        assert client.post(f"/api/answers/{answer['id']}/report", json={"comment": comment}).status_code == 204
    (item,) = client.nexus.review.items("report")
    assert (item.proposal.title, item.proposal.evidence) == ("revenue", ("Deleted sales count too.",))
    assert (item.proposal.detail["asker"], item.proposal.detail["sql"]) == ("vera", answer["query"])
    client.nexus.review.reject(item.id)
    client.post(f"/api/answers/{answer['id']}/report", json={})
    client.nexus.review.decide([Decision(item.id, "correct", text="SELECT MEASURE(Revenue) FROM semantic")])
    assert converse(client, "revenue")["trust"] == "verified"


def test_text_that_no_database_could_store_is_refused(client):
    converse(client, "revenue")
    as_json = {"Content-Type": "application/json"}
    for title in (r"\u0000", r"\ud800"):
        assert (
            client.put("/api/conversations/c1", content=f'{{"title": "{title}"}}', headers=as_json).status_code == 422
        )
    assert client.get("/api/conversations/%00").status_code == 422
