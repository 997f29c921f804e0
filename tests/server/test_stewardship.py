"""The glossary, documents, triples, users and the overview, over HTTP."""

from datetime import UTC

from datanexus.stores.ledger.schema import now
from tests.datahub import double
from tests.enforcer.shop import triple
from tests.serving import bearer


def revenue(sql):
    return {"bindings": [{"section": "metrics", "key": "Revenue", "body": {"entity": "Sale", "sql": sql}}]}


def get(client, path, **query):
    return client.get(f"/api/{path}", params=query).raise_for_status().json()


def test_the_glossary_is_searched_and_walked(stewarded):
    assert get(stewarded, "glossary/search", q="logist")[0]["id"] == "Logistics"
    assert get(stewarded, "glossary/tree", name="Team", limit=1)["total"] == 3
    assert "Sale" in {node["id"] for node in get(stewarded, "glossary/neighbourhood", name="Revenue")["nodes"]}
    assert [each["id"] for each in get(stewarded, "glossary/bound", kind="segment")] == ["WellPaid", "NorthernStore"]
    assert "visits" in {each["label"] for each in get(stewarded, "glossary/predicates")}
    assert "logistics team" in stewarded.get("/api/glossary/export", params={"format": "csv"}).text
    assert get(stewarded, "glossary/term", name="revenue")["binding"] == {"entity": "Sale", "sql": "SUM(amount)"}
    stewarded.headers.update(bearer(stewarded.nexus.users.add("vera").token))
    assert get(stewarded, "glossary/term", name="revenue")["binding"] is None


def test_an_edit_is_previewed_saved_listed_and_discarded(stewarded):
    wanted = {
        "terms": [{"term": "Largest", "labels": [{"text": "largest refund"}], "definitions": {"en": "The top one."}}],
        "bindings": [{"section": "metrics", "key": "Largest", "body": {"entity": "Refund", "sql": "MAX(amount)"}}],
    }
    impact = stewarded.post("/api/glossary/preview", json=wanted).json()
    assert (impact["numbers"], impact["breaks"]) == (
        [{"question": "largest refund", "before": None, "after": [[20]], "unit": None}],
        [],
    )
    assert get(stewarded, "glossary/edits") == []
    wanted["revision"] = impact["revision"]
    assert [stewarded.post("/api/glossary/edits", json=wanted).status_code for _ in range(2)] == [200, 409]
    again = stewarded.post("/api/glossary/preview", json={"terms": [wanted["terms"][0] | {"new": True}]})
    assert again.json()["error"]["code"] == "id_taken"
    assert {each["actor"] for each in get(stewarded, "glossary/history", name="Largest")} == {"mina"}
    [unsaved] = get(stewarded, "glossary/edits")
    stewarded.delete("/api/glossary/edits", params={"origin": unsaved["origin"]})
    assert stewarded.get("/api/glossary/term", params={"name": "Largest"}).status_code == 404


def test_a_critical_question_stops_an_edit(stewarded):
    impact = stewarded.post("/api/glossary/preview", json=revenue("SUM(amount) * 2")).json()
    assert (impact["numbers"][0]["after"], "CQ-1" in impact["breaks"][0]) == ([[1481]], True)
    refused = stewarded.post("/api/glossary/edits", json=revenue("SUM(amount) * 2"))
    assert (refused.status_code, "CQ-1" in refused.json()["error"]["problems"][0]) == (400, True)
    assert stewarded.nexus.ask("revenue").rows == [[740.5]]


def test_a_binding_of_the_wrong_shape_is_named_as_such(stewarded):
    for body in ({"entity": "Sale", "sql": ["x"]}, {"sq1": "SUM(amount)"}, {"entity": "Sale", "sql": "SUM(\0"}):
        wanted = {"bindings": [{"section": "metrics", "key": "Revenue", "body": body}]}
        assert stewarded.post("/api/glossary/edits", json=wanted).status_code == 400


def test_a_document_is_uploaded_extracted_from_and_removed(stewarded):
    table = b"# Rounds\n\n| team | visits |\n|---|---|\n| logistics team | store |\n"
    added = stewarded.post(
        "/api/documents", files={"file": ("C:\\notes\\rounds.md", table)}, data={"collection": "ops"}
    )
    name = added.json()["document"]
    assert [(each["file"], each["collection"]) for each in get(stewarded, "documents")] == [("rounds.md", "ops")]
    assert stewarded.post("/api/triples/extraction", json={"document": name}).json()["tally"] == {"ACCEPT": 1}
    assert stewarded.delete("/api/documents", params={"name": name}).status_code == 204
    assert (get(stewarded, "documents"), get(stewarded, "facts", name="Logistics")) == ([], [])
    assert stewarded.post("/api/documents", files={"file": ("a.exe", b"MZ")}).json()["status"] == "skipped"
    assert stewarded.post("/api/documents", files={"file": ("a" * 300 + ".md", b"x")}).status_code == 400


def test_triples_get_their_verdicts(stewarded):
    given = [
        triple(f"{name} | visits | Harbour") for name in ("logistics team", "LOGISTICS TEAM", "logistics teem", "mars")
    ]
    dry = stewarded.post("/api/triples", json={"triples": given, "dry_run": True}).json()
    assert [each["status"] for each in dry] == ["ACCEPT", "REMAP", "REVIEW", "REJECT"]
    assert get(stewarded, "facts", name="Harbour") == []
    stewarded.post("/api/triples", json={"triples": given})
    assert get(stewarded, "triples/candidate-terms") == [{"name": "mars", "count": 1}]
    assert [each["triple"]["subject"] for each in get(stewarded, "triples/rejections")] == ["mars"]
    assert get(stewarded, "triples/rejections", offset=1) == []
    stewarded.delete(f"/api/facts/{get(stewarded, 'facts', name='Harbour')[0]['id']}")
    assert "retracted" in {each["state"] for each in get(stewarded, "facts", name="Harbour", ended=True)}


def test_a_files_bad_line_is_reported_and_the_rest_go_on(stewarded):
    sheet = "주어;술어;목적어\nlogistics team;visits;Harbour\nlogistics team;visits;\n".encode("cp949")
    judged = stewarded.post("/api/triples/file", files={"file": ("rounds.csv", sheet)}).json()
    assert (judged["tally"], [each["line"] for each in judged["malformed"]]) == ({"ACCEPT": 1}, [3])
    message = stewarded.post("/api/triples/file", files={"file": ("rounds.csv", b"a,b\n1,2\n")}).json()["error"][
        "message"
    ]
    assert ("rounds.csv" in message, "triples.csv" in message) == (True, False)


def test_an_admin_manages_users_and_tokens(stewarded):
    stewarded.headers.update(bearer(stewarded.nexus.users.add("root", "admin").token))
    first = stewarded.post("/api/users", json={"name": "a/b", "attributes": {"region": ["north"]}}).json()
    second = stewarded.post("/api/tokens", json={"name": "a/b", "days": 1}).json()
    stewarded.patch("/api/users", params={"name": "a/b"}, json={"role": "steward"})
    assert stewarded.get("/api/me", headers=bearer(first["token"])).json()["role"] == "steward"
    stewarded.delete(f"/api/tokens/{first['id']}", params={"name": "a/b"})
    assert stewarded.get("/api/me", headers=bearer(first["token"])).status_code == 401
    assert [each["id"] for each in get(stewarded, "tokens", name="a/b")] == [second["id"]]
    assert {each["name"]: each["attributes"] for each in get(stewarded, "users")}["a/b"] == {"region": ["north"]}
    assert get(stewarded, "audit", actor="root")[0]["action"] == "token.revoke"
    assert stewarded.patch("/api/users", params={"name": "root"}, json={"disabled": True}).status_code == 400


def test_the_overview_sums_up(stewarded, monkeypatch):
    moment = now()
    monkeypatch.setattr("datanexus.stores.ledger.questions.now", lambda: moment)
    monkeypatch.setattr("datanexus.settings.Settings.today", lambda _: moment.replace(tzinfo=UTC).astimezone().date())
    assert get(stewarded, "overview")["unanswered_rate"] is None
    answers = [stewarded.nexus.ask(question) for question in ("revenue", "payroll", "revenue by store", "kerching")]
    stewarded.nexus.triples.submit([triple("logistics team | visits | store"), triple("growth | visits | store")])
    found = get(stewarded, "overview", days=7)
    assert (found["routes"], found["unanswered_rate"], found["compliance"]) == ({"GOVERNED_SQL": 3}, 0.25, 1)
    assert [(day["answered"], day["unanswered"]) for day in found["days"]] == [(0, 0)] * 6 + [(3, 1)]
    times = sorted(answer.elapsed_ms for answer in answers)
    assert (found["median_ms"], found["p95_ms"]) == (times[1], times[3])
    assert (found["verdicts"], found["backlog"]["waiting"]) == ({"ACCEPT": 1, "REVIEW": 1}, {"name": 1})


def test_a_sync_needs_a_datahub(stewarded):
    assert (stewarded.post("/api/syncs").status_code, get(stewarded, "syncs")) == (400, [])


def test_every_route_is_described(stewarded):
    paths = stewarded.get("/openapi.json").json()["paths"]
    described = {(path, method): each for path, methods in paths.items() for method, each in methods.items()}
    assert ("/api/review/decisions", "post") in described
    assert [key for key, each in described.items() if key[0].startswith("/api/") and not each.get("description")] == []


def test_deleting_a_term_takes_its_links_and_its_metric_unless_something_rests_on_it(stewarded):
    for term, cause in (("Revenue", "these use it: payroll share"), ("Store", "The bindings name Store")):
        assert cause in stewarded.post("/api/glossary/edits", json={"deletions": [term]}).text
    stewarded.nexus.triples.submit([triple("team | visits | Harbour")])
    stewarded.post("/api/glossary/edits", json={"deletions": ["Team", "PayrollShare"]}).raise_for_status()
    stewarded.nexus.glossary.save()
    ontology = stewarded.nexus.ontology
    assert (ontology.glossary.get("Team"), ontology.term("Logistics").broader) == (None, ())
    assert "PayrollShare" not in ontology.bindings.metrics
    assert [(each["kind"], each["title"]) for each in get(stewarded, "review")["items"]] == [("orphan", "team")]


def test_an_upload_is_tried_then_imported_but_shapes_are_for_an_admin(stewarded):
    def upload(name, text, **form):
        return stewarded.post("/api/glossary/import", files={"file": (name, text.encode())}, data=form).json()

    sheet = "term,definition\nlogistics team,Drives vans.\nfleet,All the vans.\n"
    assert (len(upload("teams.csv", sheet, dry_run=True)["conflicts"]), get(stewarded, "glossary/edits")) == (1, [])
    assert upload("teams.csv", sheet, overwrite=True)["terms"] == 2
    assert stewarded.nexus.ontology.term("Logistics").definition("en") == "Drives vans."
    shape = "<urn:a> <http://www.w3.org/2004/02/skos/core#prefLabel> 'a' . <urn:b> <http://www.w3.org/ns/shacl#minCount> 1 ."
    assert upload("more.ttl", shape)["error"]["code"] == "shapes_need_admin"


def test_a_steward_is_told_of_a_file_that_is_not_in_force(stewarded):
    assert get(stewarded, "glossary/held") == []
    (stewarded.nexus.stores.root / "ontology/more.ttl").write_text("not turtle")
    assert get(stewarded, "glossary/held")[0].startswith("ontology/more.ttl:1")


def test_a_push_writes_only_what_its_plan_showed(serve_chain):
    with double.running() as hub:
        client = serve_chain(f"datahub: {{url: '{hub.url}', token: {double.TOKEN}}}")
        client.headers.update(bearer(client.nexus.users.add("mina", "steward").token))
        outdated = get(client, "datahub/push")["version"]
        client.nexus.words.teach("kerching", "Revenue")
        assert (client.post("/api/datahub/push", json={"version": outdated}).status_code, hub.entities) == (409, {})
        client.post("/api/datahub/push", json={"version": get(client, "datahub/push")["version"]}).raise_for_status()
        assert "kerching" in str(hub.entities[double.TERM + "Revenue"]["glossaryTermInfo"].customProperties)
