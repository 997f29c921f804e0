import pytest

from datanexus.errors import InputError
from datanexus.nexus.tenants import Tenants
from tests.serving import bearer
from tests.workspaces import write_workspace

SHOP = {
    "glossary": """
        :Product a skos:Concept ; skos:prefLabel "제품"@ko .
        :ProductName a skos:Concept ; skos:prefLabel "제품명"@ko .
    """,
    "bindings": "entities: {Product: {table: products, key: [id], name: ProductName, attributes: {ProductName: name}}}",
}


def shop(folder, *products, settings=""):
    rows = ", ".join(f"({number}, '{name}')" for number, name in enumerate(products))
    data = f"CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT); INSERT INTO products VALUES {rows}"
    return write_workspace(folder, **SHOP, data=data, settings=f"language: ko\n{settings}")


@pytest.fixture
def group(serving, tmp_path):
    client = serving({"a": shop(tmp_path / "a", "A제품"), "b": shop(tmp_path / "b", "A제품", "비밀신상품")})
    client.tokens = {name: nexus.users.add("kim", "admin").token for name, nexus in client.tenants.items()}
    return client


def ask(client, tenant, question, holder=None):
    return client.post(
        f"/t/{tenant}/api/chat", json={"question": question}, headers=bearer(client.tokens[holder or tenant])
    )


def test_each_tenant_counts_only_its_own(group):
    assert [ask(group, name, "A제품은 몇 개?").json()["rows"][0][-1] for name in "ab"] == [1, 1]
    assert [ask(group, name, "제품 수").json()["rows"] for name in "ab"] == [[[1]], [[2]]]
    assert "비밀신상품" not in ask(group, "a", "비밀신상픔 몇 개?").text


def test_a_token_belongs_to_one_tenant(group):
    response = ask(group, "b", "제품 수", holder="a")
    assert (response.status_code, response.json()["error"]["code"]) == (403, "other_tenant")
    assert group.get("/t/b/metrics", headers=bearer(group.tokens["a"])).status_code == 403
    assert group.tenants.acting("a", group.tokens["a"]).caller.name == "kim"
    for other in ("b", "missing"):
        with pytest.raises(PermissionError):
            group.tenants.acting(other, group.tokens["a"])


def test_a_session_stays_with_its_tenant(group):
    opened = group.post("/t/a/auth/session", headers=bearer(group.tokens["a"]))
    assert group.get("/t/a/api/me").json()["tenant"] == "a"
    assert group.get("/t/b/api/me").status_code == 401
    carried = {"Cookie": f"datanexus_session={opened.cookies['datanexus_session']}"}
    assert group.get("/t/b/api/me", headers=carried).status_code == 403


def test_audits_and_metrics_are_apart(group):
    ask(group, "a", "제품 수")
    assert [any(each.action == "ask" for each in group.tenants[name].operations.audit()) for name in "ab"] == [
        True,
        False,
    ]
    scraped = [group.get(f"/t/{name}/metrics", headers=bearer(group.tokens[name])).text for name in "ab"]
    assert ["datanexus_questions_total{" in text for text in scraped] == [True, False]


def test_the_process_is_ready_while_any_tenant_is(group, tmp_path, monkeypatch):
    monkeypatch.setattr("datanexus.server.routes.health.RECHECK_SECONDS", 0)
    (tmp_path / "a/data.sqlite").unlink()
    paths = ("/healthz", "/readyz", "/t/a/readyz", "/t/b/readyz", "/api/me")
    assert [group.get(path).status_code for path in paths] == [200, 200, 503, 200, 404]
    (tmp_path / "b/data.sqlite").unlink()
    assert group.get("/readyz").status_code == 503


@pytest.mark.parametrize(
    ("first", "second", "store"),
    [
        ("", "ledger: sqlite:///../a/state/ledger.sqlite", "ledger"),
        ("graph: {url: 'bolt://localhost'}", "graph: {url: 'neo4j://127.0.0.1:7687', database: NEO4J}", "graph"),
    ],
)
def test_tenants_that_share_a_store_are_refused(tmp_path, first, second, store):
    with pytest.raises(InputError, match=f"a and b are set to the same {store}"):
        Tenants({"a": shop(tmp_path / "a", "x", settings=first), "b": shop(tmp_path / "b", "x", settings=second)})


def test_tenants_may_have_a_database_each_on_one_graph_server(tmp_path):
    graph = "graph: {{url: 'bolt://localhost', database: {}}}"
    with Tenants({name: shop(tmp_path / name, "x", settings=graph.format(name)) for name in ("one", "two")}) as tenants:
        assert len(tenants) == 2


@pytest.mark.engines
def test_one_postgres_ledger_is_known_under_any_spelling(tmp_path, postgres):
    url = postgres.new_database()
    urls = {"a": url, "b": postgres.new_database(), "c": url.replace("127.0.0.1", "localhost").replace("+psycopg", "")}
    with pytest.raises(InputError, match="a and c are set to the same ledger"):
        Tenants({name: shop(tmp_path / name, "x", settings=f"ledger: {each}") for name, each in urls.items()})


@pytest.mark.parametrize(("given", "said"), [("a", "NAME=DIR"), ("a/b=.", "English letters")])
def test_a_bad_tenant_option_is_named(cli, given, said):
    done = cli("serve", "--port", 0, "--tenant", given)
    assert (done.returncode, said in done.stderr) == (2, True)
