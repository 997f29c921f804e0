"""A steward under a data policy learns nothing that it hides from what others asked, reported or submitted."""

import pytest

from tests.enforcer.shop import triple
from tests.serving import bearer
from tests.stewarded import NORTHERN, SOUTHERN, model_answer, propose, proposed_metric

SOL = "sol o'neil \\ 100%s :x %(y)s"
"""A name that stays whole only if it is rightly quoted."""
SECRETS = ("Zanzibar", "merger", "98765", "Quentin", "555-0202")
VIEWS = [
    "/api/review", "/api/review?decided=true", "/api/review/trail", "/api/words", "/api/triples/rejections",
    "/api/triples/candidate-terms", "/api/documents", "/api/facts?name=Logistics&ended=true", "/api/overview",
    "/api/verified", "/api/glossary/edits",
]  # fmt: skip


@pytest.fixture
def client(stewarded):
    """Signed in as a steward of the north, in a workspace where much has been said of the south and the board."""
    nexus, users = stewarded.nexus, stewarded.nexus.users
    nexus.docs.upload("minutes.md", b"# Minutes\n\nThe merger is off.", "board")
    verdicts = nexus.triples.submit(
        [
            triple("logistics teem | visits | Harbour"),
            triple("marketing teem | visits | Zanzibar"),
            triple("logistic team | visits | Zanzibar"),
            triple("research teem | visits | store", document="minutes", evidence="The merger is off."),
            triple("salary | RelatedTo | marketin team", evidence="It earns 98765."),
            triple("logistics team | based at | Zanzibar"),
            triple("logistics team | based at | Harbour"),
            triple("martians | visits | Zanzibar"),
            triple("merger squad | visits | store", document="minutes"),
            triple("Zanzibarr | visits | store"),
        ]
    )
    nexus.review.reject(verdicts[2].review_ids)
    for name, policy, question in (
        (SOL, SOUTHERN, "kerching of Zanzibar"),
        ("hana", {"groups": ["hr"]}, "kerching of 555-0202"),
        ("ned", NORTHERN, "kerching of Harbour"),
    ):
        asker = bearer(users.add(name, **policy).token)
        answer = stewarded.post("/api/chat", json={"question": question}, headers=asker).json()
        stewarded.post(
            f"/api/answers/{answer['id']}/report", json={"comment": question}, headers=asker
        ).raise_for_status()
    nexus.ask("kerching of Quentin")
    propose(nexus, model_answer("best clerk", "SELECT 1 FROM clerks WHERE name = 'Quentin'", SOL))
    nexus.queries.verify("top clerk but Quentin", "SELECT name FROM clerks WHERE name <> 'Quentin'", force=True)
    propose(nexus, proposed_metric("Refunded", "SUM(98765)"))
    stewarded.headers.update(bearer(users.add("nora", "steward", **NORTHERN).token))
    return stewarded


def told(client, **options):
    text = " ".join(client.get(path, **options).raise_for_status().text for path in VIEWS)
    return [secret for secret in SECRETS if secret in text]


def test_no_list_tells_what_is_hidden(client):
    assert told(client) == []
    assert told(client, headers=bearer(client.nexus.users.add("root", "admin").token)) == list(SECRETS)


def test_what_is_not_hidden_is_still_there_and_counted_rightly(client):
    page = client.get("/api/review", params={"limit": 2}).json()
    assert (page["total"], {item["title"] for item in page["items"]}) == (2, {"logistics teem", "kerching of Harbour"})
    assert client.get("/api/review/backlog").json()["waiting"] == {"name": 1, "report": 1}
    assert [(x["word"], x["count"]) for x in client.get("/api/words").json()] == [("kerching", 1)]
    assert client.post("/api/words/synonyms", json={"word": "kerching", "term": "Revenue"}).json()["asked"] == 1


def test_a_hidden_item_is_as_one_that_does_not_exist(client):
    seen = {item["id"] for item in client.get("/api/review").json()["items"]}
    everything = client.nexus.review.page(states=("open", "rejected")).items
    hidden = [item.id for item in everything if item.id not in seen]
    assert len(hidden) == 10
    for item in hidden:
        tries = [
            client.get(f"/api/review/items/{item}"),
            client.get(f"/api/review/items/{item}/triples"),
            client.post("/api/review/decisions", json={"decisions": [{"item": item, "action": "reject"}]}),
            client.post("/api/review/undo", json={"items": [item]}),
        ]
        assert {each.json()["error"]["code"] for each in tries} == {"no_such_item"}
    assert client.post("/api/review/bindings").json()["items"] == []


def test_a_verdict_does_not_quote_a_hidden_fact_which_cannot_be_retracted(client):
    given = {"triples": [triple("logistics team | based at | Harbour")], "dry_run": True}
    [verdict] = client.post("/api/triples", json=given).json()
    assert (verdict["status"], "Zanzibar" in verdict["reason"]) == ("REVIEW", False)
    assert "Zanzibar" in client.nexus.triples.submit(given["triples"], dry_run=True)[0].reason
    [fact] = client.nexus.triples.facts("Logistics")
    assert client.delete(f"/api/facts/{fact.id}").status_code == 404


def test_a_hidden_row_cannot_be_told_from_one_that_does_not_exist(client):
    def traces(name):
        given = [triple(f"{name} | visits | store"), triple(f"aliens | visits | {name}")]
        statuses = [each["status"] for each in client.post("/api/triples", json={"triples": given}).json()]
        return statuses, client.get("/api/triples/rejections").text.count(name)

    assert traces("Zanzibar") == traces("Timbuktu")


def test_an_impact_names_no_hidden_question(client):
    moved = {"terms": [{"term": "Clerk", "broader": ["Team"]}]}
    everything = bearer(client.nexus.users.add("root", "admin").token)
    assert "Quentin" in client.post("/api/glossary/preview", json=moved, headers=everything).text
    assert "Quentin" not in client.post("/api/glossary/preview", json=moved).raise_for_status().text


def test_a_steward_with_no_policy_misses_only_personal_data(client):
    plain = bearer(client.nexus.users.add("pia", "steward").token)
    assert told(client, headers=plain) == [secret for secret in SECRETS if secret != "555-0202"]


def test_a_conflict_is_shown_if_all_that_it_quotes_may_be_seen(client):
    nexus = client.nexus
    given = ["marketing team | based at | Harbour", "marketing team | based at | store"]
    nexus.triples.submit(map(triple, given))
    nexus.triples.submit([triple("research team | based at | Harbour", document="minutes")])
    nexus.triples.submit([triple("research team | based at | store")])
    assert len(nexus.review.items("triple")) == 3
    shown = client.get("/api/review", params={"kind": "triple"}).json()["items"]
    assert [each["title"] for each in shown] == ["marketing team — based at → store"]


@pytest.mark.parametrize("name", ["Zanzibarr", "the Zanzibar outlet"])
def test_a_proposed_instance_could_name_a_hidden_row(client, name):
    [verdict] = client.nexus.triples.submit([triple(f"logistics team | visits | {name}", object_type="store")])
    assert verdict.status == "REVIEW"
    assert told(client) == []
    plain = bearer(client.nexus.users.add("pia", "steward").token)
    assert name in client.get("/api/review", headers=plain).text


def test_a_hidden_row_is_no_candidate_for_a_misspelling(client):
    given = [triple(f"logistics team | visits | {name}") for name in ("Zanzibarr", "Harbourr")]
    verdicts = client.post("/api/triples", json={"triples": given}).json()
    assert [[each["label"] for each in verdict["candidates"]] for verdict in verdicts] == [[], ["Harbour"]]
