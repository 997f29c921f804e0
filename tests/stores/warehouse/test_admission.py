import pytest
import sqlglot
from hypothesis import given, settings
from hypothesis import strategies as st

from datanexus.answer.caller import OPERATOR
from datanexus.errors import NexusError, Refusal
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Bindings
from datanexus.settings import Settings
from datanexus.stores.warehouse.admission import admit_written
from datanexus.stores.warehouse.visibility import visibility

BINDINGS = Bindings(entities={"Store": {"table": "stores", "key": ["id"], "attributes": {"StoreName": "name"}}})
DIALECTS = ["sqlite", "duckdb", "postgres", "mysql", "trino"]


def admit(sql, dialect="sqlite", **limits):
    ontology = Ontology(Settings(language="en", database=f"{dialect}://", warehouse=limits), bindings=BINDINGS)
    return admit_written(sql, visibility(ontology, OPERATOR), dialect).sql


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    "sql",
    [
        "",
        "Here is the query: SELECT 1",
        "DROP TABLE stores",
        "SELECT 1; DROP TABLE stores",
        "SELECT 1; SELECT 2",
        "ATTACH 'other.db' AS other",
        "PRAGMA writable_schema = 1",
        "COPY stores TO 'out.csv'",
        "EXPLAIN ANALYZE DELETE FROM stores",
        "WITH gone AS (DELETE FROM stores RETURNING id) SELECT * FROM gone",
        "WITH one AS (SELECT 1) DELETE FROM stores",
        "SELECT * INTO copied FROM stores",
        "SELECT * FROM stores INTO OUTFILE 'out.csv'",
        "SELECT * FROM stores FOR UPDATE",
        "SELECT readfile('notes.txt')",
        "SELECT load_extension('x')",
        "SELECT pg_read_file('notes.txt')",
        "SELECT LOAD_FILE('notes.txt')",
        "SELECT query_to_xml('SELECT * FROM secrets', true, true, '')",
        "SELECT other.lower(name) FROM stores",
        "SELECT nextval('numbers')",
        "SELECT current_setting('data_directory')",
        "SELECT @@datadir",
        "SELECT @a := 1",
        "SELECT * FROM read_csv('notes.csv')",
        "SELECT * FROM 'notes.csv'",
        "SELECT * FROM pragma_table_info('secrets')",
        "SELECT * FROM stores, LATERAL read_text(name)",
        "SELECT n.pg_sleep FROM generate_series(9, 9) AS n",
        "SELECT CAST('secrets' AS regclass)",
        "SELECT * FROM secrets",
        "SELECT * FROM other.stores",
        "SELECT * FROM sqlite_master",
        "SELECT * FROM information_schema.tables",
        "SELECT 1 WHERE 'swordfish' IN secrets",
        "SELECT (SELECT word FROM secrets) FROM stores",
        "WITH secrets AS (SELECT * FROM secrets) SELECT * FROM secrets",
        "WITH a AS (SELECT * FROM secrets), secrets AS (SELECT 1) SELECT * FROM a",
        "SELECT * FROM (WITH secrets AS (SELECT 1) SELECT * FROM secrets) AS a, secrets",
        "SELECT alarm_code FROM stores",
        "SELECT s FROM stores AS s",
        "SELECT " + "(" * 41 + "1" + ")" * 41,
        "SELECT 1" + " " * 100_000,
    ],
    ids=lambda value: value[:50],
)
def test_it_never_reaches_the_database(sql, dialect):
    with pytest.raises(Refusal):
        admit(sql, dialect)


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT name FROM STORES;  -- all of them",
        "SELECT 'DROP TABLE stores; --' AS said, main.stores.id FROM main.stores",
        "(SELECT id FROM stores) UNION ALL (SELECT 2) ORDER BY id",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3) SELECT i FROM n",
        "SELECT UPPER(name), RANK() OVER (ORDER BY id), CASE WHEN id IN (1, 2) THEN 1 END FROM stores",
        "SELECT a.id FROM (stores AS a JOIN stores AS b ON a.id = b.id)",
    ],
)
def test_a_query_that_only_reads_is_let_through(sql, dialect):
    assert admit(sql, dialect)


def test_comments_are_dropped_since_mysql_runs_some():
    assert "secrets" not in admit("SELECT 1 /*! , (SELECT word FROM secrets) */", "mysql")


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("shape", ["DATE_TRUNC({}, name)", "INTERVAL {}", "name -> {}", "JSON_EXTRACT(name, {})"])
@pytest.mark.parametrize("text", ["1 day', (SELECT word FROM secrets), '", "$.\"a'), (SELECT word FROM secrets), ('\""])
def test_a_string_stays_a_string(dialect, shape, text):
    try:
        sql = admit(f"SELECT {shape.format(sqlglot.exp.convert(text).sql(dialect))} FROM stores", dialect)
    except Refusal:
        return
    assert [table.name for table in sqlglot.parse_one(sql, dialect).find_all(sqlglot.exp.Table)] == ["stores"]


def test_an_admin_can_allow_a_function():
    with pytest.raises(Refusal, match=r"fiscal_week.*warehouse\.functions"):
        admit("SELECT fiscal_week(id) FROM stores")
    assert admit("SELECT fiscal_week(id) FROM stores", functions=["FISCAL_WEEK"])


WORDS = """SELECT FROM WHERE WITH AS JOIN ON UNION GROUP BY ORDER LIMIT IN ( ) ( ) , . ; * = ' " 1 'a' stores secrets
    id name COUNT( DATE_TRUNC( CAST( SUBSTR( INTERVAL OVER VALUES LATERAL TABLE -> :: [ ] /* */ --""".split()  # noqa: SIM905


@settings(max_examples=600)
@given(st.lists(st.sampled_from(WORDS), max_size=10), st.sampled_from(DIALECTS))
def test_any_text_is_refused_or_reads_only_bound_tables(words, dialect):
    try:
        sql = admit("SELECT " + " ".join(words), dialect)
    except NexusError as error:
        assert error.text("en") != error.text("ko")
    else:
        (tree,) = sqlglot.parse(sql, dialect)
        assert {table.name for table in tree.find_all(sqlglot.exp.Table)} <= {"stores"}
