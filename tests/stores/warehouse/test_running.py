import gc
import tracemalloc
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from threading import Event, Thread, Timer

import pytest
from sqlglot import parse_one

from datanexus import Nexus
from datanexus.errors import InputError, NexusError, Refusal, ServiceError
from datanexus.stores.ledger import audit
from datanexus.stores.warehouse import deadline, results, trail
from tests.engines import PASSWORD, execute, free_port
from tests.serving import eventually
from tests.stores.warehouse.chain import BINDINGS, DATA

ENDLESS = "SELECT SUM({}) FROM {}".format(
    " + ".join(f"s{n}.id" for n in range(30)), " CROSS JOIN ".join(f"sales AS s{n}" for n in range(30))
)
BY_STORE = "SELECT s.name, SUM(x.amount) FROM sales AS x JOIN stores AS s ON s.id = x.store_id GROUP BY 1 ORDER BY 1"
UNDER_WAY = {
    "postgres": "SELECT COUNT(*) FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'SELECT SUM%'",
    "mysql": "SELECT COUNT(*) FROM information_schema.processlist WHERE info LIKE 'SELECT SUM%'",
}


def test_rows_are_plain_values_of_bound_columns_and_existing_rows(open_gate, engine_url):
    gate = open_gate(engine_url)
    result = gate.run("SELECT sold_on, amount, '100% {a} :b' AS said FROM sales WHERE store_id = 1")
    assert (result.columns, result.rows) == (("sold_on", "amount", "said"), (("2026-01-05", 10.5, "100% {a} :b"),))
    assert gate.run("SELECT * FROM stores").columns == ("id", "name", "region")
    with pytest.raises(Refusal, match="rejected"):
        gate.run("SELECT alarm_code AS alarm_code FROM stores")


def test_semantic_sql_is_expanded_beside_plain_tables(open_gate, engine_url):
    result = open_gate(engine_url).run(
        "WITH r AS (SELECT Region, MEASURE(Revenue) AS total FROM semantic GROUP BY Region) "
        "SELECT s.name, r.total FROM r JOIN stores AS s ON s.region = r.Region ORDER BY 1"
    )
    assert result.rows == (("Harbour", 10.5), ("Zanzibar", 700))
    assert "Revenue" in result.terms


def test_compiled_sql_runs_as_it_is_written(open_gate):
    gate, sql = open_gate(), "SELECT COUNT(*) FROM sales AS s WHERE s.deleted = 0"
    assert gate.run(parse_one(sql), compiled=True).sql == sql
    with pytest.raises(Refusal, match="readfile"):
        gate.run(parse_one("SELECT readfile(s.name) FROM stores AS s"), compiled=True)


def test_a_double_quoted_word_is_never_summed_as_text(open_gate):
    gate = open_gate()
    assert gate.rows('SELECT id FROM stores WHERE "name" = "Harbour"') == [(1,)]
    with pytest.raises(Refusal, match="alarm_code"):
        gate.run('SELECT SUM("alarm_code") FROM stores')


@pytest.mark.parametrize(("ending", "count", "truncated"), [("", 2, True), ("LIMIT 9", 2, True), ("LIMIT 2", 2, False)])
def test_the_row_cap_says_when_it_cut(open_gate, engine_url, ending, count, truncated):
    result = open_gate(engine_url, warehouse={"max_rows": 2}).run(f"SELECT id FROM sales ORDER BY id DESC {ending}")
    assert (result.rows, result.truncated) == (((4,), (2,))[:count], truncated)


def test_the_connection_itself_cannot_write(open_gate, engine_url):
    gate = open_gate(engine_url)
    for statement in ("DELETE FROM stores", "DROP TABLE stores"):
        with pytest.raises(NexusError, match=r"(?i)read.?only"), gate.warehouse.connect() as connection:
            connection.exec_driver_sql(statement)
    assert gate.rows("SELECT COUNT(*) FROM stores") == [(2,)]


def test_the_deadline_stops_the_query_in_the_database(open_gate, engine_url, monkeypatch):
    gate = open_gate(engine_url, warehouse={"deadline_seconds": 1})
    with pytest.raises(Refusal, match="stopped after 1 seconds"):
        gate.run(ENDLESS)
    if probe := UNDER_WAY.get(gate.warehouse.dialect):
        eventually(lambda: execute(engine_url, probe) == [(0,)])
    monkeypatch.setattr(deadline, "monotonic", lambda: 0)
    assert gate.rows("SELECT COUNT(*) FROM stores") == [(2,)]


@pytest.mark.engines
def test_the_deadline_is_named_when_the_servers_own_stops_the_query_first(open_gate, postgres_url, monkeypatch):
    monkeypatch.setattr(deadline.Watch, "keep", lambda _: None)
    with pytest.raises(Refusal, match="stopped after 1 seconds"):
        open_gate(postgres_url, warehouse={"deadline_seconds": 1}).run(ENDLESS)


def test_the_asker_can_cancel(open_gate, engine_url):
    gate, cancel = open_gate(engine_url), Event()
    Timer(0.3, cancel.set).start()
    with pytest.raises(Refusal, match="cancelled"):
        gate.run(ENDLESS, cancel=cancel)


def test_queries_past_the_cap_wait_their_turn(open_gate):
    gate = open_gate(warehouse={"max_queries": 1})
    with ThreadPoolExecutor() as threads:
        with gate.warehouse.connect():
            waiting = threads.submit(gate.rows, "SELECT 1")
            assert not wait([waiting], 0.3).done
        assert waiting.result() == [(1,)]


def test_a_query_that_gets_no_turn_is_refused_as_busy(open_gate):
    gate = open_gate(warehouse={"max_queries": 1, "deadline_seconds": 0.2})
    with suppress(Refusal), gate.warehouse.connect(), pytest.raises(ServiceError, match="busy"):
        gate.run("SELECT 1")


def test_a_file_that_changed_is_never_answered_from_the_cache(open_gate, sqlite_url):
    gate = open_gate(data="PRAGMA journal_mode = WAL;" + DATA, warehouse={"cache_seconds": 3600})
    ages = [gate.run(BY_STORE).cache_age for _ in range(2)]
    assert ages[0] is None and ages[1] >= 0
    version = gate.warehouse.version()
    execute(sqlite_url, "UPDATE sales SET amount = 1")
    assert gate.warehouse.version() != version
    assert gate.rows(BY_STORE) == [("Harbour", 1), ("Zanzibar", 1)]


@pytest.mark.parametrize("kind", ["sqlite", "duckdb"])
def test_a_file_that_was_replaced_is_read_afresh(open_gate, tmp_path, kind):
    gate = open_gate(f"{kind}:///{tmp_path}/old.db")
    gate.run(BY_STORE)
    execute(f"{kind}:///{tmp_path}/new.db", *DATA.replace("700", "7").split(";"))
    (tmp_path / "new.db").replace(tmp_path / "old.db")
    assert gate.rows(BY_STORE)[1] == ("Zanzibar", 7)


@pytest.mark.engines
def test_a_cached_result_from_a_server_says_so_and_expires(open_gate, postgres_url, monkeypatch):
    gate = open_gate(postgres_url, warehouse={"cache_seconds": 3600})
    gate.run(BY_STORE)
    execute(postgres_url, "UPDATE sales SET amount = 1")
    assert "seconds ago" in gate.run(BY_STORE).notes[0].text()
    monkeypatch.setattr(results, "monotonic", lambda: float("inf"))
    assert gate.rows(BY_STORE)[1] == ("Zanzibar", 1)


def test_the_cache_keeps_within_its_size(open_gate, monkeypatch):
    monkeypatch.setattr(results, "MAX_CACHED_BYTES", 4000)
    gate = open_gate()
    for number in range(40):
        gate.run(f"SELECT {number}")
    assert [gate.run(f"SELECT {number}").cache_age is None for number in (39, 0)] == [False, True]


def test_a_repeated_key_is_refused_as_soon_as_it_repeats(open_gate, engine_url):
    repeat = "INSERT INTO stores VALUES (1, 'Harbour', 'north', '')"
    if engine_url.startswith("duckdb"):
        gate = open_gate(engine_url, DATA + repeat)
    else:
        gate = open_gate(engine_url, warehouse={"cache_seconds": 0})
        assert gate.rows(BY_STORE)[0] == ("Harbour", 10.5)
        execute(engine_url, repeat)
    for query, compiled in ((BY_STORE, False), (parse_one(BY_STORE), True)):
        with pytest.raises(Refusal, match=r"key of Store \(id\)"):
            gate.run(query, compiled=compiled)
    assert gate.rows("SELECT COUNT(*) FROM stores") == [(3,)]


def test_a_key_that_the_database_enforces_is_not_scanned(open_gate, engine_url, monkeypatch):
    monkeypatch.delattr("datanexus.stores.warehouse.uniqueness.duplicates")
    assert open_gate(engine_url).rows("SELECT COUNT(*) FROM refunds JOIN sales ON sales.id = sale_id") == [(2,)]


HISTORY = BINDINGS.replace(
    "relationships:",
    """  Rent:
    table: rents
    key: [kind, store_id, since]
    attributes: {Since: {sql: since, type: date}, Until: {sql: till, type: date}}
relationships:
  - {from: Sale, to: Rent, columns: [store_id], constants: {kind: R},
     valid: {at: SaleDate, start: Since, end: Until}}""",
)


@pytest.mark.parametrize(
    ("rent", "overlaps"),
    [
        ("'R', 1, '2026-02-01', NULL", False),
        ("'X', 1, '2026-01-01', NULL", False),
        ("'R', 1, '2026-01-31', NULL", True),
        ("'R', 1, '2026-01-01', '2026-01-02'", True),
        ("'R', 1, NULL, '2026-01-01'", True),
    ],
)
def test_overlapping_validity_is_a_repeated_key(open_gate, engine_url, rent, overlaps):
    rents = "CREATE TABLE rents (kind CHAR(1), store_id INTEGER, since DATE, till DATE);"
    gate = open_gate(
        engine_url, f"{DATA}{rents} INSERT INTO rents VALUES ('R', 1, '2026-01-01', '2026-01-31'), ({rent})", HISTORY
    )
    try:
        gate.run("SELECT COUNT(*) FROM sales JOIN rents USING (store_id)")
    except Refusal as refusal:
        assert overlaps and refusal.code == "key_not_unique"
    else:
        assert not overlaps


@pytest.mark.parametrize(
    ("database", "code"),
    [
        ("sqlite:///missing.sqlite", "no_file"),
        ("duckdb:///missing.duckdb", "no_file"),
        ("sqlite:///datanexus.yaml", "unreachable"),
        ("sqlite:not a url", "bad_url"),
        ("oracle://scott:tiger@127.0.0.1/db", "no_driver"),
        (None, "no_database"),
    ],
)
def test_a_bad_database_setting_is_named_and_creates_nothing(open_workspace, database, code):
    root = open_workspace().stores.root
    with Nexus.open(root, database=database) as nexus, pytest.raises((InputError, ServiceError)) as raised:
        nexus.stores.warehouse.run("SELECT 1", nexus.ontology, nexus.caller)
    assert raised.value.code == code
    assert not list(root.glob("missing*"))


@pytest.mark.parametrize("scheme", ["postgresql", "mysql"])
def test_an_unreachable_server_is_named_without_its_address(open_workspace, scheme):
    nexus = open_workspace(settings=f"language: en\ndatabase: {scheme}://me:{PASSWORD}@127.0.0.1:{free_port()}/db")
    with pytest.raises(ServiceError, match="refused") as raised:
        nexus.stores.warehouse.ping()
    assert PASSWORD not in str(raised.value) and "127.0.0.1" not in str(raised.value)


@pytest.mark.engines
@pytest.mark.parametrize("name", ["own_postgres", "mariadb"])
def test_a_restarted_server_is_reconnected_to(open_gate, request, name):
    server = request.getfixturevalue(name)
    gate = open_gate(url := server.new_database(), warehouse={"cache_seconds": 0, "deadline_seconds": 300})
    before = gate.rows(BY_STORE)

    def stop_in_mid_query():
        eventually(lambda: execute(url, UNDER_WAY[gate.warehouse.dialect]) != [(0,)])
        server.stop()

    stopping = Thread(target=stop_in_mid_query)
    stopping.start()
    try:
        for query in (ENDLESS, BY_STORE):
            with pytest.raises(ServiceError):
                gate.run(query)
            stopping.join()
    finally:
        stopping.join()
        server.start()
    assert gate.rows(BY_STORE) == before
    server.stop()
    server.start()
    assert gate.rows(BY_STORE) == before


@pytest.mark.engines
@pytest.mark.parametrize("door", ["driver", "sqlalchemy"])
@pytest.mark.parametrize("name", ["own_postgres", "mariadb"])
def test_a_server_that_stops_just_after_a_query_costs_only_the_connection(open_gate, request, caplog, name, door):
    server = request.getfixturevalue(name)
    gate = open_gate(server.new_database())
    with ExitStack() as afterwards, gate.warehouse.connect() as connection:
        (connection.connection.cursor().execute if door == "driver" else connection.exec_driver_sql)("SELECT 1")
        server.stop()
        afterwards.callback(server.start)
    assert not caplog.records
    assert gate.rows("SELECT COUNT(*) FROM stores") == [(2,)]


@pytest.mark.parametrize("name", ["duckdb", pytest.param("postgres", marks=pytest.mark.engines)])
def test_a_moment_falls_on_the_workspaces_day(open_gate, request, name):
    gate = open_gate(request.getfixturevalue(f"{name}_url"), timezone="Asia/Seoul")
    assert gate.rows("SELECT CAST(CAST('2026-01-31 20:00:00+00' AS TIMESTAMPTZ) AS DATE)") == [("2026-02-01",)]


@pytest.mark.engines
def test_a_moment_falls_on_the_workspaces_day_in_mariadb(open_gate, mariadb_url):
    assert open_gate(mariadb_url, timezone="Asia/Seoul").rows("SELECT FROM_UNIXTIME(0)") == [("1970-01-01 09:00:00",)]


def test_every_query_is_audited_with_its_outcome(open_gate):
    gate = open_gate()
    gate.run("SELECT 1")
    gate.run("SELECT 1")
    with pytest.raises(Refusal):
        gate.run("DROP TABLE stores")
    gate.nexus.close()
    with gate.nexus.stores.ledger.read() as tx:
        entries = [(each.actor, each.detail["outcome"], each.detail["sql"]) for each in audit.entries(tx, "warehouse")]
    outcomes = [("not_read_only", "DROP TABLE stores"), ("cached", "SELECT 1"), ("ran", "SELECT 1")]
    assert entries == [("operator", *each) for each in outcomes]


def test_text_that_cannot_be_stored_does_not_stop_the_audit(open_gate):
    gate = open_gate()
    with pytest.raises(Refusal):
        gate.run("DROP \ud800")
    gate.run("SELECT 1")
    eventually(lambda: len(gate.nexus.operations.audit()) == 2)


def test_fifty_million_rows_take_no_more_of_our_memory_than_fifty(open_gate, tmp_path, monkeypatch):
    # Neither the audit's thread nor the collector may move a peak.
    monkeypatch.setattr(trail, "FLUSH_SECONDS", 3600)

    def peak(rows):
        sales = f"SELECT i AS id, 1 + i % 2 AS store_id, 1 AS amount, 0 AS deleted FROM range({rows}) AS t(i)"
        gate = open_gate(
            f"duckdb:///{tmp_path}/{rows}.duckdb", f"{DATA} DROP TABLE sales; CREATE VIEW sales AS {sales}"
        )
        gate.run("SELECT 1")
        gc.disable()
        tracemalloc.start()
        try:
            assert gate.rows("SELECT Region, MEASURE(Revenue) FROM semantic GROUP BY Region")[0][1] == rows / 2
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
            gc.enable()

    peak(2)
    assert peak(50_000_000) < peak(50) + 100_000
