import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlglot import parse_one

from datanexus import Nexus
from datanexus.answer.caller import OPERATOR, Caller
from datanexus.compiler.semantic import expand
from datanexus.errors import AccessError, InputError, Refusal
from datanexus.stores.named_rows import rows_named
from datanexus.stores.warehouse.visibility import visibility
from tests.stores.warehouse.chain import BINDINGS, DATA, NORTH, SCHEMA

ANYONE = Caller("vera")
ONLY_NORTH = [{"rows": [{"attribute": "Region", "values": ["north"]}]}]


def extended(entity, *relationships):
    links = "".join(f"\n  - {each}" for each in relationships)
    return BINDINGS.replace("relationships:", f"  {entity}\nrelationships:{links}")


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT SUM(amount) FROM refunds",
        "SELECT MEASURE(Refund) FROM semantic",
        "WITH stores AS (SELECT 2 AS id, 'north' AS region) SELECT SUM(amount) FROM refunds",
        "SELECT COUNT(*) FROM stores WHERE 1 = 0 OR 1 = 1",
    ],
)
def test_a_row_filter_carries_to_children_on_every_route(open_gate, engine_url, sql):
    gate = open_gate(engine_url)
    assert gate.rows(sql) != [(1,)]
    result = gate.run(sql, NORTH)
    assert (result.rows, result.notes[0].key) == (((1,),), "warehouse.only_your_rows")
    if "semantic" not in sql:
        assert gate.rows(parse_one(sql), NORTH, compiled=True) == [(1,)]


def test_an_error_cannot_be_provoked_on_a_hidden_row(open_gate, engine_url):
    failing = "CASE WHEN name = 'Zanzibar' THEN ABS(-9223372036854775806 - id) + 9223372036854775807 * id ELSE 1 END"
    assert open_gate(engine_url).rows(f"SELECT name FROM stores WHERE {failing} > 0", NORTH) == [("Harbour",)]


def test_the_cause_of_a_compiled_querys_failure_is_withheld(open_gate, duckdb_url):
    with pytest.raises(Refusal, match="not shown"):
        open_gate(duckdb_url).run(parse_one("SELECT CAST(name AS INT) FROM stores"), NORTH, compiled=True)


def test_a_users_values_stay_values(open_gate, engine_url):
    sly = replace(NORTH, attributes={"region": ("x') OR ('1' = '1", "\\", ") OR 1 = 1 --")})
    assert open_gate(engine_url).rows("SELECT COUNT(*) FROM sales", sly) == [(0,)]


def test_a_user_without_the_attribute_is_refused_rather_than_told_zero(open_gate):
    with pytest.raises(AccessError, match=r"Ask data@example\.com"):
        open_gate().run("SELECT COUNT(*) FROM refunds", replace(NORTH, attributes={}))


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT salary FROM clerks",
        "SELECT name FROM clerks AS c ORDER BY c.SALARY",
        "SELECT salary FROM (SELECT * FROM clerks) AS everything",
        "SELECT name FROM stores WHERE EXISTS (SELECT 1 FROM clerks WHERE salary > 150)",
        "SELECT name FROM clerks WHERE phone LIKE '555%'",
        "SELECT COUNT(DISTINCT phone) FROM clerks",
        "SELECT phone, COUNT(*) FROM clerks GROUP BY 1",
        "SELECT name FROM clerks ORDER BY phone LIMIT 1",
        "SELECT name, phone AS p FROM clerks ORDER BY p LIMIT 1",
        "SELECT name, phone FROM clerks ORDER BY 2 LIMIT 1",
        "SELECT COUNT(DISTINCT p) FROM (SELECT phone AS p FROM clerks) AS inside",
        "SELECT COUNT(DISTINCT phone) FROM (SELECT * FROM clerks) AS everything",
        "SELECT COUNT(DISTINCT phone) FROM (SELECT phone AS phone FROM clerks) AS inside",
        "WITH a AS (SELECT phone AS p FROM clerks), b AS (SELECT p AS q FROM a) SELECT MAX(q) FROM b",
        "WITH a(p) AS (SELECT phone FROM clerks) SELECT MAX(p) FROM a",
        "SELECT name FROM stores WHERE name IN (SELECT phone FROM clerks)",
        "SELECT phone FROM clerks UNION SELECT name FROM stores",
        "SELECT COUNT(*) FROM clerks AS a JOIN clerks AS b USING (phone)",
    ],
)
def test_a_hidden_or_masked_column_cannot_be_computed_on(open_gate, sql, compiled):
    with pytest.raises(AccessError, match="do not have access"):
        open_gate().run(parse_one(sql), NORTH, compiled=compiled)


def test_a_masked_column_can_be_listed_under_any_name(open_gate):
    sql = "WITH a AS (SELECT name, phone AS p FROM clerks) SELECT p AS q FROM (SELECT * FROM a) AS b LIMIT 1"
    assert open_gate().rows(sql, NORTH) == [("***",)]


def test_personal_data_is_masked_until_a_policy_reveals_it(open_gate, engine_url):
    gate, sql = open_gate(engine_url), "SELECT id, phone FROM clerks WHERE id = 1 GROUP BY id, phone ORDER BY phone"
    assert gate.rows(sql, Caller("hana", groups=("hr",))) == [(1, "555-0101")]
    for compiled in (False, True):
        result = gate.run(parse_one(sql), Caller("root", "admin"), compiled=compiled)
        assert (result.rows, result.notes[0].text()) == (((1, "***"),), "Masked for you: phone.")
    everything = gate.run("SELECT * FROM clerks", NORTH)
    assert dict(zip(everything.columns, *everything.rows, strict=True)) == {
        "id": 1, "store_id": 1, "name": "Ada", "phone": "***"
    }  # fmt: skip


def test_what_is_built_on_a_hidden_column_is_hidden(open_gate):
    ontology = open_gate().nexus.ontology
    seen = visibility(ontology, NORTH)
    hidden = {"Salary", "Phone", "WellPaid", "Payroll", "PayrollShare"}
    assert set(filter(seen.hides, ontology.bindings.kinds)) == hidden
    assert (seen.columns("Clerk"), seen.hidden_collections) == (["id", "store_id", "name"], {"board"})
    assert seen.filters("Refund") and not visibility(ontology, ANYONE).filters("Refund")
    assert seen.key == visibility(ontology, replace(NORTH, name="nick")).key
    assert seen.key != visibility(ontology, replace(NORTH, attributes={"region": ("south",)})).key
    assert visibility(ontology, OPERATOR).key == ()


@pytest.mark.parametrize(
    ("policy", "applies"),
    [
        ({}, True),
        ({"groups": ["field", "other"]}, True),
        ({"groups": ["other"]}, False),
        ({"except_groups": ["field"]}, False),
        ({"when": {"region": ["north", "east"]}}, True),
        ({"when": {"Region": ["North"]}}, True),
        ({"when": {"Region": ["north"]}, "reveal": ["Phone"]}, False),
        ({"groups": ["Field "]}, True),
        ({"when": {"region": ["north"], "rank": [1]}}, False),
    ],
)
def test_whom_a_policy_applies_to(open_gate, policy, applies):
    assert (
        visibility(open_gate(policies=[policy | {"hide": ["Sale"]}]).nexus.ontology, NORTH).hides("Revenue") == applies
    )


def test_a_policy_on_a_term_that_is_gone_closes_the_gate(open_gate):
    with pytest.raises(InputError, match="Wage"):
        open_gate(policies=[{"hide": ["Wage"]}]).run("SELECT salary FROM clerks", ANYONE)


def test_every_parent_must_be_visible_unless_the_filter_stops(open_gate):
    data = (
        DATA
        + "CREATE TABLE moves (id, source, target);"
        + "INSERT INTO moves VALUES (1,1,1), (2,1,2), (3,1,NULL), (4,NULL,NULL)"
    )
    links = [f"{{from: Move, to: Store, columns: [{end}], role: {end.title()}}}" for end in ("source", "target")]
    policies = [{"rows": [{"segment": "NorthernStore", "stops_at": ["Sale"]}]}]
    gate = open_gate(data=data, bindings=extended("Move: {table: moves, key: [id]}", *links), policies=policies)
    assert gate.rows("SELECT id FROM moves", ANYONE) == [(1,), (3,)]
    assert gate.rows("SELECT COUNT(*) FROM refunds", ANYONE) == [(2,)]


def test_a_second_entity_on_a_table_is_no_way_round(open_gate):
    twin = "Outlet: {table: STORES, schema: main, key: [id], attributes: {OutletName: name}}"
    bindings = extended(twin).replace("{from: Sale, to: Store", "{from: Sale, to: Outlet")
    gate = open_gate(bindings=bindings, policies=ONLY_NORTH)
    assert gate.rows("SELECT OutletName FROM semantic", ANYONE) == [("Harbour",)]
    assert gate.rows("SELECT id FROM sales", ANYONE) == [(1,)]


def test_entities_that_divide_a_table_are_hidden_apart(open_gate):
    bindings = extended("Voided: {table: sales, key: [id], where: deleted = 1}")
    gate = open_gate(bindings=bindings, policies=[{"hide": ["Voided"]}])
    assert [gate.rows("SELECT COUNT(*) FROM sales", caller) for caller in (OPERATOR, ANYONE)] == [[(4,)], [(3,)]]


def test_an_entitys_query_is_held_to_the_policies_of_what_it_reads(open_gate):
    totals = 'Takings: {query: "SELECT SUM(amount) AS total FROM refunds", attributes: {Total: total}}'
    wages = 'Wages: {query: "SELECT salary AS pay FROM clerks", attributes: {Pay: pay}}'
    gate = open_gate(bindings=extended(f"{totals}\n  {wages}"))
    query = parse_one("SELECT t.total FROM Takings AS t")
    assert [gate.rows(query, caller, compiled=True) for caller in (OPERATOR, NORTH)] == [[(21,)], [(1,)]]
    with pytest.raises(AccessError):
        gate.run("SELECT pay FROM Wages", NORTH)


def test_a_filter_carries_through_the_parent_that_was_in_force(open_gate):
    data = DATA + (
        "CREATE TABLE owners (store_id, since, till, owner); INSERT INTO owners VALUES "
        "(1, '2026-01-01', NULL, 'us'), (2, '2025-01-01', '2025-12-31', 'us'), (2, '2026-01-01', NULL, 'them')"
    )
    dates = "Since: {sql: since, type: date}, Until: {sql: till, type: date}"
    bindings = extended(
        f"Tenure: {{table: owners, key: [store_id, since], attributes: {{Owner: owner, {dates}}}}}",
        "{from: Sale, to: Tenure, columns: [store_id], valid: {at: SaleDate, start: Since, end: Until}}",
    )
    gate = open_gate(data=data, bindings=bindings, policies=[{"rows": [{"attribute": "Owner", "values": ["us"]}]}])
    assert gate.rows("SELECT id FROM sales", ANYONE) == [(1,)]


REGIONS = st.sampled_from(["north", "south", "east"])
PARENTS = st.none() | st.integers(0, 5)
TABLES = st.sampled_from(["stores", "clerks", "sales", "refunds"])
SOURCES = st.recursive(
    TABLES.map("SELECT id FROM {}".format)
    | st.sampled_from(
        [
            "SELECT MEASURE(Revenue) AS id FROM semantic GROUP BY Region",
            "SELECT MEASURE(Refund) AS id FROM semantic",
            "SELECT store_id AS id FROM sales",
            "SELECT sale_id AS id FROM refunds",
        ]
    ),
    lambda inner: st.builds(
        lambda shape, a, b, name: shape.format(a=a, b=b, name=name),
        st.sampled_from(
            [
                "SELECT a.id + COALESCE(b.id, 9) AS id FROM ({a}) AS a LEFT JOIN ({b}) AS b ON a.id = b.id",
                "SELECT id FROM ({a}) AS a UNION ALL SELECT id FROM ({b}) AS b",
                "SELECT id FROM ({a}) AS a WHERE id IN ({b})",
                "SELECT (SELECT COUNT(*) FROM ({b}) AS b WHERE b.id <= a.id) AS id FROM ({a}) AS a",
                "SELECT SUM(id) OVER (ORDER BY id) AS id FROM ({a}) AS a",
                "SELECT id FROM (WITH {name} AS ({a}) SELECT a.id FROM {name} AS a, stores AS b) AS c",
            ]
        ),
        inner,
        inner,
        st.sampled_from(["chosen", "parent_1", "t"]),
    ),
    max_leaves=3,
)


def fill(url, stores, clerks, sales, refunds):
    with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        for table, columns, rows in (
            ("stores", "id, region", stores),
            ("clerks", "id, store_id", clerks),
            ("sales", "id, store_id", sales),
            ("refunds", "id, sale_id", refunds),
        ):
            database.execute(f"DELETE FROM {table}")
            database.executemany(f"INSERT INTO {table} ({columns}) VALUES (?, ?)", rows.items())
        database.execute("UPDATE sales SET amount = id + 1, deleted = (id = 3)")


def test_a_restricted_user_gets_what_a_database_of_only_their_rows_would_give(open_gate, sqlite_url, tmp_path):
    copy_url = f"sqlite:///{tmp_path}/theirs.sqlite"
    whole, theirs = open_gate(sqlite_url, SCHEMA), open_gate(copy_url, SCHEMA)
    governed = [
        expand(parse_one(f"SELECT {columns} FROM semantic {groups}"), whole.nexus.ontology, "sqlite").tree
        for columns, groups in (
            ("MEASURE(Refund), MEASURE(Clerk)", ""),
            ("Region, MEASURE(Revenue), MEASURE(Refund)", "GROUP BY Region"),
        )
    ]
    children = st.lists(PARENTS, max_size=6).map(lambda parents: dict(enumerate(parents)))

    @settings(max_examples=100)
    @given(
        SOURCES, st.sets(REGIONS, min_size=1), st.lists(st.none() | REGIONS, max_size=5), children, children, children
    )
    def compare(sql, regions, store_regions, clerks, sales, refunds):
        stores = dict(enumerate(store_regions))
        fill(sqlite_url, stores, clerks, sales, refunds)
        stores = {key: region for key, region in stores.items() if region in regions}
        clerks = {key: store for key, store in clerks.items() if store in stores}
        sales = {key: store for key, store in sales.items() if store in stores and key != 3}
        fill(copy_url, stores, clerks, sales, {key: sale for key, sale in refunds.items() if sale in sales})
        caller = replace(NORTH, attributes={"region": tuple(sorted(regions))})
        assert Counter(whole.rows(sql, caller)) == Counter(theirs.rows(sql))
        for tree in governed:
            assert Counter(whole.rows(tree, caller, compiled=True)) == Counter(theirs.rows(tree, compiled=True))

    compare()


def test_a_low_cap_on_rows_leaves_no_name_unfound(demo_root):
    with Nexus.open(demo_root, warehouse={"max_rows": 1}) as nexus:
        found = rows_named("Region", ["서울", "부산"], nexus.ontology, nexus.stores, OPERATOR)
        assert dict(found) == {"서울": 1, "부산": 1}
