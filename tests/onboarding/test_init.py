import os
import sqlite3
from contextlib import closing
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datanexus import Nexus
from datanexus.catalog.drafting.survey import Scope, spelling
from datanexus.catalog.drafting.words import split
from datanexus.catalog.founding import found, url_to_keep
from datanexus.errors import InputError
from tests.engines import execute
from tests.onboarding.club import accepted, called, run_script

SHOP = """
CREATE TABLE customers (cust_id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT, is_active BOOLEAN,
  password_hash TEXT, birth_date DATE, created_at DATETIME, del_yn TEXT);
INSERT INTO customers VALUES (1, 'Ada', 'Kim', 1, 'x', '1990-01-01', '2024-01-01 10:00:00', 'N'),
  (2, 'Bo', 'Lee', 0, 'y', '1991-01-01', '2024-02-01 10:00:00', 'Y');
CREATE TABLE stores (id INTEGER, name TEXT, weight_kg TEXT, zip TEXT);
INSERT INTO stores VALUES (1, 'North', '12.5', '04524'), (2, 'South', 'n/a', '48058');
CREATE TABLE orders (order_no INTEGER PRIMARY KEY, cust_id INTEGER, src_store_id INTEGER, dest_store_id INTEGER,
  shipped_dt TEXT, ord_dt TEXT, amt INTEGER, unit_price INTEGER, tag_id INTEGER);
INSERT INTO orders VALUES (1, 1, 1, 2, '20250103', '20250101', 10, 5, 70), (2, 2, 2, 1, NULL, '20250102', 20, 5, 80);
CREATE TABLE tags (tag_id INTEGER PRIMARY KEY, label TEXT);
INSERT INTO tags VALUES (1, 'gift');
CREATE TABLE order_tags (o INTEGER REFERENCES orders, t INTEGER REFERENCES tags);
"""
PORTABLE = (
    "CREATE TABLE dept (dept_no INTEGER PRIMARY KEY, dept_nm VARCHAR(20))",
    'CREATE TABLE emp (emp_no INTEGER PRIMARY KEY, works_in INTEGER, "Hire Date" DATE, bonus_amt DECIMAL(9, 2), '
    "FOREIGN KEY (works_in) REFERENCES dept (dept_no))",
    "INSERT INTO dept VALUES (1, 'Sales')",
    "INSERT INTO emp VALUES (1, 1, '2024-05-01', 10.5), (2, 1, '2024-06-01', 2)",
)


@pytest.mark.parametrize("name", ["CUST_NO", "CustNo", "custno", "customer number"])
def test_a_name_is_spelt_out_however_it_is_written(name):
    assert split(name) == ("customer", "number")


def test_entities_get_keys_names_and_times(drafted):
    bindings = drafted(SHOP).ontology.bindings
    customer, store, order = (bindings.entities[name] for name in ("Customer", "Store", "Order"))
    assert (customer.key, store.key) == (("cust_id",), ("id",))
    assert customer.attributes[customer.name].sql == "first_name || ' ' || last_name"
    assert (customer.attributes[customer.time].sql, order.attributes[order.time].sql) == ("created_at", "ord_dt")
    assert bindings.entities["OrderTag"].bridge


def test_types_follow_the_stored_values(drafted):
    nexus = drafted(SHOP)
    attribute = lambda label: nexus.ontology.bindings.attributes[called(nexus, label)]  # noqa: E731
    assert attribute("order date").format == "%Y%m%d"
    assert (attribute("amount").aggregate, attribute("unit price").aggregate) == ("sum", "none")
    assert attribute("zip").type == "text"
    assert nexus.queries.sql(f"SELECT AVG({called(nexus, 'weight')}) FROM semantic").rows[0][0] == 12.5


def test_a_relationship_is_inferred_only_where_the_data_bears_it_out(drafted):
    nexus = drafted(SHOP)
    parents = {each.columns[0]: each for each in nexus.ontology.bindings.parents["Order"]}
    assert {column: each.parent for column, each in parents.items()} == {
        "cust_id": "Customer",
        "src_store_id": "Store",
        "dest_store_id": "Store",
    }
    assert parents["dest_store_id"].role == called(nexus, "destination store")


def test_secrets_and_deleted_rows_stay_out(drafted):
    nexus = drafted(SHOP)
    assert "password" not in (nexus.stores.root / "ontology/bindings.yaml").read_text()
    assert nexus.queries.sql("SELECT MEASURE(Customer) FROM semantic").rows[0][0] == 1
    assert nexus.ontology.bindings.segments[called(nexus, "active customer")].where == "is_active = 1"


def test_a_draft_validates(drafted):
    assert [each.text() for each in drafted(SHOP).imports.validate() if each.severity == "error"] == []


def test_a_key_is_tried_on_more_rows_than_the_sample(drafted):
    rows = ", ".join(f"({number % 30}, 'x')" for number in range(40))
    nexus = drafted(f"CREATE TABLE item (item_id INT, note TEXT); INSERT INTO item VALUES {rows};", sample_rows=10)
    assert nexus.ontology.bindings.entities["Item"].key == ()


def test_a_reference_into_a_large_table_is_looked_up(drafted):
    script = f"""
    CREATE TABLE item (item_id INTEGER PRIMARY KEY); INSERT INTO item VALUES {", ".join(f"({n})" for n in range(50))};
    CREATE TABLE loan (item_id INT, days INT); INSERT INTO loan VALUES (48, 1), (49, 1), (49, 2);"""
    assert [each.id for each in drafted(script, sample_rows=10).ontology.bindings.relationships] == [
        "Loan(item_id)>Item"
    ]


def test_a_table_of_common_codes_names_stored_codes(drafted):
    script = """
    CREATE TABLE TB_CMMN_CD (GRP_CD TEXT, CD TEXT, CD_NM TEXT, PRIMARY KEY (GRP_CD, CD));
    INSERT INTO TB_CMMN_CD VALUES ('GRD_CD', '1', '일반'), ('GRD_CD', '2', '우수'), ('RGN_CD', '1', '서울');
    CREATE TABLE TB_MBR (MBR_NO INTEGER PRIMARY KEY, GRD_CD TEXT); INSERT INTO TB_MBR VALUES (1, '1'), (2, '2');"""
    nexus = drafted(script, "ko")
    assert nexus.ontology.bindings.attributes[called(nexus, "등급")].codes == {"1": "일반", "2": "우수"}


def test_tables_are_chosen_by_pattern(drafted):
    assert set(drafted(SHOP, tables=("ORDER*",)).ontology.bindings.entities) == {"Order", "OrderTag"}
    with pytest.raises(InputError, match="No table fits nothing"):
        drafted(SHOP, tables=("nothing",))


def test_a_broken_view_is_named_and_the_rest_is_drafted(tmp_path):
    run_script(
        tmp_path, "CREATE TABLE a (x INT); CREATE TABLE b (y INT); CREATE VIEW v AS SELECT y FROM b; DROP TABLE b"
    )
    made = found(tmp_path, f"sqlite:///{tmp_path}/data.sqlite", "en", Scope())
    assert made.entities == 1
    assert made.notes[0].text().startswith("Left out v.")


def test_no_password_is_written_down(tmp_path):
    assert url_to_keep("postgresql://app:hunter2@db/dw", tmp_path) == "${DATANEXUS_DATABASE}"
    assert url_to_keep(f"sqlite:///{tmp_path}/a.db", tmp_path) == "sqlite:///a.db"


def test_existing_files_are_never_overwritten(tmp_path):
    (tmp_path / "ontology").mkdir()
    (tmp_path / "ontology/bindings.yaml").write_text("mine")
    with pytest.raises(InputError, match="already has"):
        found(tmp_path, None, "ko", Scope())


def test_a_second_run_keeps_edits_and_reports_the_drift(drafted):
    nexus = drafted(SHOP)
    root, bindings = nexus.stores.root, nexus.stores.root / "ontology/bindings.yaml"
    bindings.write_text(bindings.read_text().replace("aggregate: sum", "aggregate: avg") + "# mine\n")
    assert nexus.imports.drift().items == ()
    before = bindings.read_text()
    run_script(
        root,
        """ALTER TABLE orders ADD fee_amt INT; ALTER TABLE stores DROP zip;
        CREATE TABLE refunds (refund_id INTEGER PRIMARY KEY, order_no INT); INSERT INTO refunds VALUES (1, 2);""",
    )
    drift = nexus.imports.drift()
    assert [each.message.text() for each in drift.problems] == ["stores has no column zip."]
    assert [each.proposal.title for each in drift.items] == [
        "Entity order",
        "Entity refund",
        "Relationship Refund(order_no) → Order",
    ]
    accepted(nexus, drift)
    assert nexus.ontology.bindings.attributes[called(nexus, "amount")].aggregate == "avg"
    assert bindings.read_text() == before
    run_script(root, "ALTER TABLE orders ADD memo TEXT")
    assert [each.proposal.title for each in nexus.imports.drift().items] == ["Entity order"]


def test_the_command_founds_offers_a_workflow_and_then_reports_drift(cli, tmp_path):
    run_script(tmp_path, SHOP)
    command = ("init", "w", "--database", "sqlite:///data.sqlite", "--language", "en")
    assert "5 entities" in cli(*command, cwd=tmp_path).stdout
    assert not (tmp_path / "w/.github").exists()
    (tmp_path / ".git").mkdir()
    assert "matches the database" in cli(*command, "--workflow", cwd=tmp_path).stdout
    assert 'workspace: "w"' in (tmp_path / ".github/workflows/datanexus.yml").read_text()
    assert cli("init", "w", "--database", "sqlite:///other.sqlite", cwd=tmp_path).returncode == 2
    run_script(tmp_path, "DROP TABLE tags")
    done = cli("init", "w", cwd=tmp_path)
    assert (done.returncode, "no table tags" in done.stdout) == (1, True)


def drafts_the_portable_schema(root, url, monkeypatch, **scope):
    found(root, url, "ko", Scope(**scope))
    monkeypatch.setitem(os.environ, "DATANEXUS_DATABASE", url)
    with Nexus.open(root) as nexus:
        bindings = nexus.ontology.bindings
        employee = bindings.entities["Employee"]
        assert [each.id for each in bindings.relationships] == ["Employee(works_in)>Department"]
        assert "Hire Date" in employee.attributes[employee.time].sql
        sql = f"SELECT DepartmentName, SUM({called(nexus, '상여금')}) FROM semantic GROUP BY 1"
        assert [list(row) for row in nexus.queries.sql(sql).rows] == [["Sales", 12.5]]
        assert [each.text() for each in nexus.imports.validate() if each.file.endswith("yaml")] == []
        assert nexus.imports.drift().items == ()


def test_duckdb(tmp_path, monkeypatch):
    url = f"duckdb:///{tmp_path}/dw.duckdb"
    execute(url, *PORTABLE, "COMMENT ON COLUMN emp.bonus_amt IS '상여금'", "CREATE TABLE log (id INT, tags TEXT[])")
    drafts_the_portable_schema(tmp_path, url, monkeypatch)


@pytest.mark.engines
def test_postgres_in_a_schema(tmp_path, postgres_url, monkeypatch):
    schema = ("CREATE SCHEMA hr", "SET search_path TO hr")
    execute(postgres_url, *schema, *PORTABLE, "COMMENT ON COLUMN emp.bonus_amt IS '상여금'")
    drafts_the_portable_schema(tmp_path, postgres_url, monkeypatch, schemas=("hr",))


@pytest.mark.engines
def test_mariadb(tmp_path, mariadb_url, monkeypatch):
    comment = "ALTER TABLE emp MODIFY bonus_amt DECIMAL(9, 2) COMMENT '상여금'"
    execute(mariadb_url, *(each.replace('"', "`") for each in PORTABLE), comment)
    drafts_the_portable_schema(tmp_path, mariadb_url, monkeypatch)


NAMES = st.sampled_from(
    ["id", "name", "order", "고객", "고객명", "주문 일자", "a:b", "100%", "_", "Ünit", "period", "x.y", "2024", "id_2"]
)
CELLS = st.sampled_from([None, 1, 2.5, "", "20250101", "2025-01-01", "Y", "it's", b"\0", float("inf")])


@given(st.dictionaries(NAMES, st.dictionaries(NAMES, st.tuples(CELLS, CELLS), min_size=1, max_size=4), max_size=3))
@settings(max_examples=20)
def test_any_database_gives_a_draft_that_validates(tmp_path_factory, tables):
    root = tmp_path_factory.mktemp("any")
    quoted = lambda name: '"{}"'.format(name.replace('"', '""'))  # noqa: E731
    with closing(sqlite3.connect(root / "data.sqlite")) as database, database:
        database.execute("CREATE TABLE plain (n INT)")
        for table, columns in tables.items():
            database.execute(f"CREATE TABLE {quoted(table)} ({', '.join(map(quoted, columns))})")
            marks = ", ".join("?" * len(columns))
            database.executemany(f"INSERT INTO {quoted(table)} VALUES ({marks})", zip(*columns.values(), strict=True))
    found(root, f"sqlite:///{root}/data.sqlite", "ko", Scope())
    with Nexus.open(root) as nexus:
        assert [each.text() for each in nexus.imports.validate() if each.severity == "error"] == []


RENTALS = """
CREATE TABLE branch (co_cd TEXT, branch_cd TEXT, branch_nm TEXT, contact TEXT);
INSERT INTO branch VALUES ('10', '01', 'East', '010-1234-5678'), ('20', '01', 'West', '010-2345-6789');
CREATE TABLE rent_h (rent_no INTEGER, co_cd TEXT, branch_cd TEXT, rent_dtm TEXT, paid_dt TEXT, fee TEXT);
INSERT INTO rent_h VALUES (1, '10', '01', '20260131235900', '2026.02.01', '12,000'),
  (2, '20', '01', '20260201000100', '2026.02.03', '900');
CREATE TABLE rent_h_bak_2025 AS SELECT * FROM rent_h;
CREATE VIEW v_rent AS SELECT rent_no FROM rent_h;
CREATE TABLE rent_d (rent_no INTEGER, seq INTEGER);
INSERT INTO rent_d VALUES (1, 1), (1, 2), (2, 1);
CREATE TABLE shelf (base_ym TEXT, item_id INTEGER, stock_qty INTEGER);
INSERT INTO shelf VALUES ('2026-01', 1, 100), ('2026-01', 2, 200), ('2026-02', 1, 3), ('2026-02', 2, 4);
CREATE TABLE posting (post_dt DATE, acct_id INTEGER, balance INTEGER);
INSERT INTO posting VALUES ('2026-01-01', 1, 5), ('2026-01-02', 2, 6), ('2026-01-03', 3, 7);
"""


def test_timestamps_months_and_numbers_in_text_are_read(drafted):
    nexus = drafted(RENTALS)
    fee, paid = called(nexus, "fee"), called(nexus, "paid date")
    assert [each for each in nexus.imports.validate() if each.severity == "error"] == []
    assert nexus.queries.sql(f"SELECT SUM({fee}) FROM semantic WHERE period < '2026-02-01'").rows[0][0] == 12000
    assert nexus.queries.sql(f"SELECT SUM({fee}) FROM semantic WHERE {paid} >= '2026-02-02'").rows[0][0] == 900
    packed = "SELECT rent_no FROM rent_h WHERE rent_dtm <= '20260131'"
    assert nexus.queries.sql(packed).findings == ("cut_off_day",)
    assert nexus.queries.sql("SELECT rent_no FROM rent_h WHERE rent_dtm < '2026-02-01'").findings == ("wrong_type",)


def test_rows_refer_to_tables_and_not_to_their_views_or_copies(drafted):
    bindings = drafted(RENTALS).ontology.bindings
    links = {(each.child, each.parent): each.columns for each in bindings.relationships}
    assert links == {("RentD", "RentH"): ("rent_no",), ("RentH", "Branch"): ("co_cd", "branch_cd")}
    assert "rent_h_bak_2025" not in [each.table for each in bindings.entities.values()]
    assert len(drafted(RENTALS, tables=("rent_h", "RENT_H_BAK_2025")).ontology.bindings.entities) == 2


def test_a_restated_stock_is_not_added_up_over_dates(drafted):
    nexus = drafted(RENTALS)
    assert nexus.ask("total stock quantity").rows[0][0] == 7
    assert [each.entity for each in nexus.ontology.bindings.metrics.values()] == ["Shelf"]


def test_personal_data_is_known_by_its_values_too(drafted):
    nexus = drafted(RENTALS)
    assert nexus.ontology.bindings.attributes[called(nexus, "contact")].personal


def test_a_word_that_starts_like_a_preposition_stays_whole():
    assert split("invoiceno") == ("invoice", "number")


@pytest.mark.engines
def test_postgresql_partitions_domains_and_materialised_views(postgres_url, tmp_path):
    execute(
        postgres_url,
        "CREATE DOMAIN won AS numeric",
        "CREATE TABLE bill (id int, amount won, extra jsonb) PARTITION BY RANGE (id)",
        "CREATE TABLE bill_1 PARTITION OF bill FOR VALUES FROM (0) TO (10)",
        "CREATE MATERIALIZED VIEW tally AS SELECT COUNT(*) AS bills FROM bill",
    )
    founded = found(tmp_path, postgres_url, "en", Scope())
    assert (founded.entities, founded.attributes) == (2, 3)
    assert "bill.extra" in founded.notes[0].text()


def test_a_date_that_ends_in_its_year_is_read_if_the_values_prove_the_order(drafted):
    nexus = drafted("""
        CREATE TABLE orders (id INTEGER PRIMARY KEY, order_date TEXT, ship_date TEXT, due_date TEXT);
        INSERT INTO orders VALUES (1, '04/03/2025', '03/25/2025 9:30', '03/04/2025'),
          (2, '25/03/2025', '04/03/2025 17:00', '05/04/2025'), (3, '03/04/2025', '', '03/04/2025');""")
    asked = (f"number of orders with {day} in March 2025" for day in ("order date", "ship date"))
    assert [nexus.ask(question).rows[0][0] for question in asked] == [2, 1]
    assert nexus.ontology.bindings.attributes[called(nexus, "due date")].type == "text"


def test_the_ledger_is_kept_out_of_a_repository_that_ignores_other_files(tmp_path):
    (tmp_path / ".gitignore").write_bytes(b".cache/\r\n*.log")
    found(tmp_path, None, "en", Scope())
    assert (tmp_path / ".gitignore").read_bytes() == b".cache/\r\n*.log\r\nstate/\r\n"


@pytest.mark.parametrize(("stored", "spelt"), [("1" * 38 + ".0", "1" * 38), ("7.50", "7.50"), ("Infinity", "Infinity")])
def test_any_stored_decimal_can_be_compared_as_a_key(stored, spelt):
    assert spelling(Decimal(stored)) == spelt
