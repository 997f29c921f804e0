"""The engine suite passes on each engine, finds a difference where there is one, and leaves nothing behind."""

import json

import pytest
from sqlalchemy import NullPool, create_engine, inspect

from datanexus.conformance import check_engine
from datanexus.errors import InputError, ServiceError
from datanexus.stores import scratch
from tests.engines import execute, free_port
from tests.workspaces import write_workspace

GLOSSARY = """
:Sale a skos:Concept ; skos:prefLabel "sale"@en .
:Revenue a skos:Concept ; skos:prefLabel "revenue"@en .
:City a skos:Concept ; skos:prefLabel "city"@en .
"""
BINDINGS = """
entities:
  Shop: {query: "SELECT Id AS Id, City FROM Shops", key: [Id], attributes: {City: City}}
  Sale:
    table: Sale Rows
    time: Sold
    attributes: {Sold: {sql: Sold, type: date}, Price: {sql: Price, type: number}}
relationships: [{from: Sale, to: Shop, columns: [Shop]}]
segments: {Dear: {entity: Sale, where: Price > 2}}
metrics:
  Revenue: {entity: Sale, sql: SUM(Price)}
  Wait: {entity: Sale, sql: AVG(julianday(Paid) - julianday(Sold))}
"""
DATA = """
CREATE TABLE Shops (Id, City); INSERT INTO Shops VALUES (1, 'Århus'), (2, '부산'), (3, NULL);
CREATE TABLE "Sale Rows" (Shop, Sold, Paid, Price);
INSERT INTO "Sale Rows" VALUES
  (1, '2024-02-29 23:30:00', '2024-03-01', 1.25), (2, '2024-12-30 00:00:00', NULL, 7), (9, NULL, NULL, 2.5);
"""


def sample(folder, bindings=BINDINGS):
    return write_workspace(folder / "sample", glossary=GLOSSARY, bindings=bindings, data=DATA, settings="language: en")


def tables(url):
    if url.startswith("duckdb"):
        return [name for (name,) in execute(url, "SHOW TABLES")]
    return inspect(create_engine(url, poolclass=NullPool)).get_table_names()


def test_a_sample_agrees_and_only_its_own_tables_are_touched(warehouse_url, tmp_path):
    execute(warehouse_url, "CREATE TABLE shops AS SELECT 42 AS id")
    questions = tmp_path / "questions.jsonl"
    questions.write_text("\n".join(json.dumps({"question": each}) for each in ("revenue by city", "will it rain")))
    report = check_engine(warehouse_url, sample(tmp_path), questions)
    assert report.differences == ()
    assert report.questions == 1
    assert report.plans > 30
    assert tables(warehouse_url) == ["shops"]
    assert execute(warehouse_url, "SELECT * FROM shops") == [(42,)]


@pytest.mark.engines
@pytest.mark.parametrize("engine", ["duckdb", "postgres", "mariadb"])
def test_the_demo_agrees(engine, request):
    report = check_engine("duckdb:///demo.duckdb" if engine == "duckdb" else request.getfixturevalue(f"{engine}_url"))
    assert report.differences == ()
    assert report.questions > 30


def test_the_command_shows_a_difference_and_fails(cli, tmp_path):
    root = sample(tmp_path, BINDINGS + "  Kind: {entity: Sale, sql: MAX(TYPEOF(Price))}\n")
    done = cli("test-engine", "duckdb:///copy.duckdb", "--sample", root)
    assert done.returncode == 1
    assert "Differs: Kind\n  SQLite: (('real',),)\n  Engine: (('DECIMAL(18,4)',),)" in done.stdout
    assert "Differs: Revenue" not in done.stdout


def test_a_server_that_is_down_is_named_without_its_password(tmp_path):
    with pytest.raises(ServiceError, match="could not be copied") as fault:
        check_engine(f"postgresql://tester:hush@127.0.0.1:{free_port()}/none", sample(tmp_path))
    assert "hush" not in str(fault.value)


def test_a_large_sample_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(scratch, "MAX_ROWS", 5)
    with pytest.raises(InputError, match="more than 5 rows"):
        check_engine("duckdb:///copy.duckdb", sample(tmp_path))


@pytest.mark.trino
def test_the_deadline_cancels_a_query_in_trino(trino_url, open_workspace):
    execute(trino_url, "CREATE TABLE n AS SELECT x FROM UNNEST(SEQUENCE(1, 10000)) AS t(x)")
    nexus = open_workspace(
        glossary=':N a skos:Concept ; skos:prefLabel "n"@en .',
        bindings="entities: {N: {table: n, key: [x]}}",
        settings=f"{{language: en, database: '{trino_url}', warehouse: {{deadline_seconds: 5}}}}",
    )
    answer = nexus.queries.sql("SELECT MAX(a.x + b.x * c.x) AS endless FROM n a, n b, n c")
    assert answer.reason.code == "timed_out"
    states = "SELECT error_code FROM system.runtime.queries WHERE query LIKE 'SELECT MAX(a.x%'"
    assert execute(trino_url, states) == [("USER_CANCELED",)]
