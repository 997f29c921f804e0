"""Starters, completions, and what an answer refers to."""

import pytest

from tests.serving import bearer


def as_user(client, **user):
    client.headers.update(bearer(client.tenants["default"].users.add("vera", **user).token))
    return client


@pytest.fixture
def client(serving, fresh_demo):
    return as_user(serving(fresh_demo.stores.root))


@pytest.mark.parametrize("language", ["ko", "en"])
def test_every_starter_is_answered(client, language):
    starters = client.get("/api/starters", params={"language": language}).json()
    answers = [client.post("/api/chat", json={"question": each}).json() for each in starters]
    assert [(each["status"], each["language"]) for each in answers] == [("answered", language)] * 6
    assert {each["route"] for each in answers} == {"GOVERNED_SQL", "CYPHER_TEMPLATE"}


def test_offers_name_nothing_that_a_policy_hides(serve_chain):
    client = as_user(serve_chain(), groups=["field"], attributes={"region": "north"})
    offered = [client.get("/api/completions", params={"text": each}).json() for each in ("of Har", "of Zan", "payr")]
    assert offered == [["of Harbour"], [], []]
    starters = " ".join(client.get("/api/starters", params={"count": 20}).json())
    assert "revenue" in starters
    assert "payroll" not in starters


def test_terms_come_with_definition_and_owner(client):
    found = client.get("/api/terms", params={"name": ["NetSales", "no such term"], "language": "ko"}).json()
    assert [(each["label"], each["owners"]) for each in found] == [("순매출", ["재무팀"])]
    assert "총매출" in found[0]["definition"]
    assert client.get("/api/terms", params={"name": ["x"] * 51}).status_code == 422


def test_a_passage_opens_in_context_only_for_those_who_may_read_it(serve_chain):
    client = serve_chain()
    client.nexus.docs.upload("minutes.md", b"# Opening\n\nHello.\n\n# Merger\n\nThe merger closes in May.", "board")
    passage = client.nexus.docs.ask("when does the merger close").citations[0].passage
    opened = as_user(client).get(f"/api/passages/{passage}").json()
    assert "closes in May" in opened["passage"]["text"]
    assert "Hello" in opened["before"][0]["text"]
    restricted = bearer(client.nexus.users.add("nora", groups=["field"]).token)
    assert client.get(f"/api/passages/{passage}", headers=restricted).status_code == 404
