import pytest

from datanexus.ontology.proposal import Proposal
from tests.enforcer.shop import triple
from tests.serving import bearer
from tests.stewarded import model_answer, propose, proposed_metric


def submit(client, *texts, **more):
    verdicts = client.post("/api/triples", json={"triples": [triple(text, **more) for text in texts]}).json()
    return [item for verdict in verdicts for item in verdict["review_ids"]]


def decide(client, *ids, headers=None, **decision):
    decisions = [{"item": each, **decision} for each in ids]
    return client.post("/api/review/decisions", json={"decisions": decisions}, headers=headers)


def titles(client, **query):
    return [item["title"] for item in client.get("/api/review", params=query).json()["items"]]


def ask(client, question):
    return client.post("/api/chat", json={"question": question}).json()


def test_an_item_holds_all_that_deciding_it_needs(stewarded):
    [item] = submit(
        stewarded, "logistics teem | visits | Harbour", evidence="The logistics teem goes.", document="memo"
    )
    card = stewarded.get(f"/api/review/items/{item}").json()
    assert (card["evidence"], card["documents"]) == (["The logistics teem goes."], ["memo"])
    assert [(x["label"], x["definition"], x["broader"]) for x in card["candidates"]] == [
        ("logistics team", "Moves goods.", ["team"])
    ]
    in_korean = stewarded.get(f"/api/review/items/{item}", headers={"Accept-Language": "ko"}).json()
    assert ("logistics team" in card["reason"], "용어집" in in_korean["reason"]) == (True, True)
    assert card["actions"] == ["approve", "remap", "create", "reject"]
    assert [each["object"] for each in stewarded.get(f"/api/review/items/{item}/triples").json()] == ["Harbour"]


def test_equally_near_candidates_offer_no_approval(stewarded):
    [item] = submit(stewarded, "growth | visits | Harbour")
    assert "approve" not in stewarded.get(f"/api/review/items/{item}").json()["actions"]
    assert decide(stewarded, item, action="approve").json()["error"]["code"] == "choose_one"
    assert decide(stewarded, item, action="remap", term="Research").json() == {"items": [item], "released": 1}


def test_the_list_is_paged_searched_and_counted(stewarded):
    submit(
        stewarded,
        "marketing teem | visits | Harbour",
        "research teem | visits | Harbour",
        "research teem | visits | store",
    )
    propose(stewarded.nexus, proposed_metric("Refunded", "SUM(amount)"))
    assert titles(stewarded, kind="name") == ["research teem", "marketing teem"]
    assert titles(stewarded, kind=["name", "binding"], offset=1, limit=1) == ["marketing teem"]
    assert stewarded.get("/api/review", params={"q": "TEEM", "limit": 1}).json()["total"] == 2
    assert titles(stewarded, q="%") == []
    assert stewarded.get("/api/review/backlog").json()["waiting"] == {"name": 2, "binding": 1}


def test_many_are_decided_and_undone_together(stewarded):
    ids = submit(stewarded, "marketing teem | visits | Harbour", "research teem | visits | Harbour")
    assert decide(stewarded, *ids, action="approve").json()["released"] == 2
    assert (titles(stewarded), len(titles(stewarded, decided=True))) == ([], 2)
    assert stewarded.post("/api/review/undo", json={"items": [*ids, 999]}).status_code == 404
    assert len(stewarded.get("/api/facts", params={"name": "Harbour"}).json()) == 2
    assert stewarded.post("/api/review/undo", json={"items": ids}).status_code == 204
    assert (len(titles(stewarded)), stewarded.get("/api/facts", params={"name": "Harbour"}).json()) == (2, [])
    assert stewarded.get("/api/glossary/edits").json() == []
    assert [each["action"] for each in stewarded.get("/api/review/trail", params={"item": ids[0]}).json()] == [
        "undone",
        "approved",
    ]


def test_the_second_steward_is_told_who_was_first(stewarded):
    [item] = submit(stewarded, "marketing teem | visits | Harbour")
    decide(stewarded, item, action="reject", headers=bearer(stewarded.nexus.users.add("joon", "steward").token))
    late = decide(stewarded, item, action="approve")
    assert (late.status_code, "joon" in late.json()["error"]["message"]) == (409, True)


def test_discarding_a_decisions_edit_undoes_the_decision(stewarded):
    decide(stewarded, *submit(stewarded, "marketing teem | visits | Harbour"), action="approve")
    [unsaved] = stewarded.get("/api/glossary/edits").json()
    stewarded.delete("/api/glossary/edits", params={"origin": unsaved["origin"]})
    assert (titles(stewarded), stewarded.nexus.triples.facts("Harbour")) == (["marketing teem"], [])


def test_discarding_it_by_command_or_in_python_undoes_the_decision_too(stewarded):
    [item] = submit(stewarded, "marketing teem | visits | Harbour")
    decide(stewarded, item, action="approve")
    assert stewarded.nexus.glossary.discard(f"review:{item}") == 1
    assert (titles(stewarded), stewarded.nexus.triples.facts("Harbour")) == (["marketing teem"], [])


def test_proposed_bindings_are_accepted_at_once(stewarded):
    propose(stewarded.nexus, proposed_metric("Refunded", "SUM(amount)"), proposed_metric("RefundCount", "COUNT(*)"))
    first = stewarded.get("/api/review", params={"kind": "binding"}).json()["items"][0]
    assert first["changes"][0]["subject"] == "metrics.Refunded"
    assert len(stewarded.post("/api/review/bindings").json()["items"]) == 2
    assert ask(stewarded, "refunded")["rows"] == [[21]]


def test_a_corrected_answer_becomes_a_verified_question(stewarded):
    [item] = propose(stewarded.nexus, model_answer("what came back", "SELECT MAX(amount) FROM refunds", "mina"))
    right = "SELECT SUM(amount) FROM refunds"
    assert stewarded.post("/api/sql", json={"sql": right}).json()["rows"] == [[21]]
    assert stewarded.post("/api/sql/check", json={"sql": right}).json()["verdict"] == "pass"
    wrong = decide(stewarded, item, action="correct", text="SELECT SUM(nothing) FROM refunds")
    assert "nothing" in wrong.json()["error"]["problems"][0]
    assert decide(stewarded, item, action="correct", text=right).status_code == 200
    assert ask(stewarded, "what came back")["trust"] == "verified"
    assert [each["verified_by"] for each in stewarded.get("/api/verified").json()] == ["mina"]
    stewarded.delete("/api/verified", params={"question": "what came back"})
    assert ask(stewarded, "what came back")["status"] != "answered"


def test_a_follow_up_cannot_be_verified_without_what_it_follows(stewarded):
    detail = {"question": "and last year?", "previous": ["revenue this year"], "sql": None, "asker": "mina"}
    [item] = propose(stewarded.nexus, Proposal("report", "k", "and last year?", detail=detail))
    assert stewarded.get(f"/api/review/items/{item}").json()["actions"] == ["approve", "reject"]
    assert decide(stewarded, item, action="correct", text="SELECT SUM(amount) FROM refunds").status_code == 400


def test_a_taught_word_fixes_questions_and_releases_triples(stewarded):
    for question in ("kerching by store", "kerching by store", "kerching by moon phase"):
        assert ask(stewarded, question)["status"] != "answered"
    word = stewarded.get("/api/words").json()[0]
    assert (word["word"], word["count"], len(word["examples"])) == ("kerching", 3, 2)
    teaching = {"word": "kerching", "term": "Revenue"}
    assert stewarded.post("/api/words/synonyms", json=teaching | {"dry_run": True}).json()["item"] is None
    taught = stewarded.post("/api/words/synonyms", json=teaching).json()
    assert (taught["asked"], taught["fixed"], ask(stewarded, "kerching by store")["status"]) == (3, 2, "answered")
    stewarded.post("/api/review/undo", json={"items": [taught["item"]]})
    assert (stewarded.get("/api/words").json()[0]["word"], titles(stewarded)) == ("kerching", [])
    submit(stewarded, "marketing teem | visits | Harbour", "research teem | visits | Harbour")
    stewarded.post("/api/words/synonyms", json={"word": "Marketing Teem", "term": "Marketing"})
    assert (titles(stewarded), len(stewarded.nexus.triples.facts("Harbour"))) == (["research teem"], 1)


def test_a_slip_comes_with_the_term_that_was_meant(stewarded):
    assert [each.id for each in stewarded.nexus.words.likely("revenu")] == ["Revenue"]


def test_a_word_can_be_set_aside_and_brought_back(stewarded):
    ask(stewarded, "kerching by store")
    item = stewarded.post("/api/words/set-aside", json={"word": "kerching"}).json()["item"]
    assert stewarded.get("/api/words").json() == []
    stewarded.post("/api/review/undo", json={"items": [item]})
    assert [each["word"] for each in stewarded.get("/api/words").json()] == ["kerching"]


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("GET", "/api/review?limit=501", None, 422),
        ("GET", "/api/review?offset=99999999999999999999", None, 422),
        ("GET", "/api/review?q=%00", None, 422),
        ("GET", "/api/review/items/99999999999999999999", None, 404),
        ("GET", "/api/overview?days=99999999999", None, 400),
        ("POST", "/api/review/decisions", {"decisions": [{"item": 1, "action": "reject"}] * 501}, 422),
        ("POST", "/api/review/decisions", {"decisions": [{"item": 1, "action": "reject", "tern": "x"}]}, 422),
        ("POST", "/api/review/undo", {"items": [10**30]}, 404),
        ("POST", "/api/review/drafts", None, 400),
        ("POST", "/api/words/synonyms", {"word": " ", "term": "Revenue"}, 400),
        ("POST", "/api/words/synonyms", {"word": "kerching", "term": "Nothing"}, 404),
        ("DELETE", "/api/facts/99999999999999999999", None, 404),
        ("DELETE", "/api/glossary/edits?origin=edit:none", None, 404),
    ],
)
def test_bad_requests_are_refused(stewarded, method, path, body, status):
    assert stewarded.request(method, path, json=body).status_code == status


def test_a_models_drafts_are_asked_for_and_corrected(serve_chain, scripted_model):
    client = serve_chain(scripted_model.settings())
    client.headers.update(bearer(client.nexus.users.add("mina", "steward").token))
    scripted_model.say({"definition": "A shop.", "synonyms": [], "korean": "", "english": ""})
    assert client.post("/api/review/drafts", params={"limit": 1}).json() == {"count": 1}
    [card] = client.get("/api/review", params={"kind": "draft"}).json()["items"]
    assert (card["text"], card["changes"][0]["added"]) == ("A shop.", ["definition@en: A shop."])
    decide(client, card["id"], action="correct", text="Where we sell.")
    assert client.nexus.glossary.term(card["changes"][0]["subject"]).definitions == {"en": "Where we sell."}
    assert client.get("/api/review/backlog").json()["drafts_unchanged"] == 0
