import json

import pytest
from oidc_provider_mock import run_server_in_thread
from typer.testing import CliRunner

from datanexus.cli import app
from tests.datahub import double
from tests.models import Failure, Raw


def run(nexus, *arguments):
    result = CliRunner().invoke(app, ["-w", str(nexus.stores.root), *map(str, arguments)], catch_exceptions=False)
    return result.exit_code, result.stdout


def test_sql_runs_semantic_sql_and_labels_its_columns(shop):
    status, printed = run(shop, "sql", "SELECT Grade, MEASURE(NetSales) AS net FROM semantic GROUP BY 1", "--json")
    answer = json.loads(printed)
    assert (status, dict(answer["rows"])["V"]) == (0, 335)
    assert (answer["columns"][0]["labels"], answer["columns"][1]["unit"]) == ({"G": "gold"}, "KRW")


def test_sql_runs_a_doubtful_query_and_says_what_is_doubtful(shop):
    answer = shop.queries.sql("SELECT SUM(postage) FROM orders o JOIN lines l ON l.order_id = o.id")
    assert (answer.rows, answer.findings) == ([[170]], ("fan_out",))


@pytest.mark.parametrize(
    ("sql", "said"), [("SELECT naame FROM products", "Did you mean name"), ("DROP TABLE x", "SELECT")]
)
def test_sql_says_why_a_query_was_not_run(shop, sql, said):
    status, printed = run(shop, "sql", sql)
    assert status == 1
    assert said in printed


@pytest.mark.parametrize(
    ("sql", "reading"),
    [
        (
            "SELECT city, COUNT(*) AS n FROM customers WHERE grade = 'G' GROUP BY 1 HAVING COUNT(*) > 0 ORDER BY n DESC LIMIT 2",
            "city, the number of rows; from customer; where grade is gold; for each city; "
            "keeping those where the number of rows > 0; by the number of rows, highest first; the first 2",
        ),
        (
            "SELECT DISTINCT c.name FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE o.postage IS NULL",
            "the different customer name; from customer, order (if any); where postage is empty",
        ),
        (
            "SELECT name FROM products WHERE (weight > 2 OR weight < 1) AND speed > (SELECT AVG(speed) FROM products)",
            "product name; from product; where (weight > 2 or weight < 1) and speed > [the average speed; from product]",
        ),
        (
            "SELECT age FROM customers WHERE city NOT IN ('Seoul')",
            "age; from customer; where not (city is one of Seoul)",
        ),
    ],
)
def test_the_reading_says_what_the_sql_computes(shop, sql, reading):
    assert shop.queries.sql(sql).reading == reading


def test_check_judges_one_query_or_a_batch(shop, tmp_path):
    lines = [{"question": "VIP customers", "sql": f"SELECT name FROM customers {w}"} for w in ("WHERE grade = 'V'", "")]
    (tmp_path / "batch").write_text("\n".join(map(json.dumps, lines)))
    status, printed = run(shop, "check", "--batch", tmp_path / "batch")
    passed, failed = map(json.loads, printed.splitlines())
    assert (status, passed) == (0, {"verdict": "pass", "findings": []})
    assert (failed["verdict"], failed["findings"][0]["rule"]) == ("fail", "missing_segment")
    status, printed = run(shop, "check", lines[1]["question"], "--sql", lines[1]["sql"])
    assert status == 1
    assert printed.startswith("fail\nmissing_segment: ")


def test_verify_records_and_verified_lists(with_model):
    nexus = with_model()
    assert run(nexus, "verify", "eyeball products", "--sql", "SELECT name FROM products")[0] == 0
    assert [each["question"] for each in json.loads(run(nexus, "verified", "--json")[1])] == ["eyeball products"]
    assert "eyeball" not in run(nexus, "verified", "--forget", "eyeball products")[1]


def test_doctor_tries_each_service(with_model, scripted_model):
    scripted_model.say("OK")
    status, printed = run(with_model(embedding="pairs"), "doctor", "--json")
    states = {each["part"]: each["fault"] for each in json.loads(printed)}
    assert status == 0
    assert states == dict.fromkeys(["ledger", "ontology", "warehouse", "graph", "model", "embedding"])


def test_doctor_says_what_to_fix(with_model, scripted_model):
    nexus = with_model()
    scripted_model.say(Failure(401))
    (nexus.stores.root / "data.sqlite").unlink()
    status, printed = run(nexus, "doctor", "--json")
    faults = {each["part"]: each["fault"] for each in json.loads(printed) if each["fault"]}
    assert (status, list(faults)) == (1, ["warehouse", "model"])
    assert "model.api_key" in faults["model"]
    assert "does not exist" in faults["warehouse"]


def test_doctor_tries_the_trace_endpoint(open_workspace, scripted_model):
    nexus = open_workspace(settings=f"language: en\ntracing: {{endpoint: '{scripted_model.url}/traces'}}")
    scripted_model.say(Raw(""), Failure(403))
    accepted, denied = (nexus.doctor.examine()[-1] for _ in range(2))
    assert (accepted.part, accepted.fault) == ("tracing", None)
    assert "403" in denied.fault


def fault_of(nexus, part):
    status, printed = run(nexus, "doctor", "--json")
    fault = {each["part"]: each["fault"] for each in json.loads(printed)}[part]
    assert status == bool(fault)
    return fault


def test_doctor_tries_datahub(open_workspace):
    def linked(url, token):
        return open_workspace(settings=f"language: en\ndatahub: {{url: '{url}', token: {token}}}")

    with double.running() as hub:
        assert fault_of(linked(hub.url, double.TOKEN), "datahub") is None
        fault = fault_of(linked(hub.url, "an-old-token"), "datahub")
    assert "datahub.token" in fault and "an-old-token" not in fault


def test_doctor_tries_the_sign_in_provider(open_workspace):
    def signing_in(issuer):
        oidc = f"{{issuer: '{issuer}', client_id: datanexus, roles: {{viewer: ['*']}}}}"
        return open_workspace(settings=f"language: en\nserver: {{public_url: 'http://testserver', oidc: {oidc}}}")

    with run_server_in_thread() as provider:
        issuer = f"http://localhost:{provider.server_port}"
        assert fault_of(signing_in(issuer), "sign-in") is None
        assert "404" in fault_of(signing_in(f"{issuer}/realms/none"), "sign-in")


@pytest.mark.parametrize(("second", "unit"), [("Discounts", "KRW"), ("Stock", None)])
def test_a_column_of_a_union_has_only_the_unit_that_all_its_rows_have(shop, second, unit):
    answer = shop.queries.sql(
        f"SELECT MEASURE(NetSales) FROM semantic UNION ALL SELECT MEASURE({second}) FROM semantic"
    )
    assert (len(answer.rows), answer.columns[0].unit) == (2, unit)
