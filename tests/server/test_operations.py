import json
import logging
import signal
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from datetime import timedelta
from threading import Event

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from datanexus import Nexus
from datanexus.errors import AccessError, InputError
from datanexus.server.logs import JsonLines
from datanexus.settings import Settings
from datanexus.stores.ledger.schema import now
from tests.engines import PASSWORD, free_port
from tests.serving import PATIENCE, bearer, eventually, server_process
from tests.stores.warehouse.chain import CHAIN
from tests.workspaces import write_workspace

REVENUE = {"question": "revenue"}


def chain(folder, settings=""):
    return write_workspace(folder, **CHAIN | {"settings": CHAIN["settings"] + settings})


def asked(nexus):
    return {
        each.subject.removeprefix("answer:") for each in nexus.operations.audit(limit=10**6) if each.action == "ask"
    }


def test_readiness_follows_the_warehouse_and_health_does_not(serve_chain, monkeypatch):
    monkeypatch.setattr("datanexus.server.routes.health.RECHECK_SECONDS", 0)
    client = serve_chain()
    data = client.nexus.stores.root / "data.sqlite"
    moved = data.rename(data.with_suffix(".moved"))
    down = client.get("/readyz")
    assert (down.status_code, "warehouse" in down.text, "data.sqlite" in down.text) == (503, True, False)
    assert client.get("/healthz").status_code == 200
    moved.rename(data)
    assert client.get("/readyz").json() == {"status": "ready"}


def test_metrics_count_questions_and_open_to_admins_and_the_scraper(serve_chain):
    client = serve_chain("server: {metrics_token: scraper-token-0123456789}")
    viewer, admin = (bearer(client.nexus.users.add(role, role).token) for role in ("viewer", "admin"))
    scraper = bearer("scraper-token-0123456789")
    for question in ("revenue", "revenue", "flux capacitance"):
        client.post("/api/chat", json={"question": question}, headers=viewer)
    assert [client.get("/metrics", headers=each).status_code for each in ({}, viewer, admin)] == [401, 403, 200]
    assert client.get("/api/me", headers=scraper).status_code == 401
    families = text_string_to_metric_families(client.get("/metrics", headers=scraper).text)
    counts = {(each.name, *sorted(each.labels.values())): each.value for family in families for each in family.samples}
    assert counts["datanexus_questions_total", "GOVERNED_SQL", "answered"] == 2
    assert counts["datanexus_questions_total", "LLM_FALLBACK", "refused"] == 1
    assert counts["datanexus_requests_total", "/api/chat", "200"] == 3
    assert counts["datanexus_cached_answers_total",] == 1


def test_logs_blank_every_secret():
    url = "postgresql://reader:p%40ssword@db.example.com/sales"
    formatter = JsonLines([Settings(language="en", database=url, server={"metrics_token": "scraper-token-0123456789"})])
    try:
        raise ValueError(f"{url} p@ssword scraper-token-0123456789 dn_{'x' * 43} https://me:other@example.com")
    except ValueError as error:
        line = formatter.format(logging.makeLogRecord({"msg": error, "exc_info": (ValueError, error, None)}))
    assert json.loads(line)["message"] == "… … … … https://…@example.com"
    assert "ssword" not in line


def test_the_audit_is_kept_for_its_days_and_read_by_admins(open_workspace, monkeypatch):
    nexus = open_workspace(**CHAIN | {"settings": "language: en\nserver: {audit_days: 30}"})
    nexus.users.add("vera")
    vera = nexus.acting_as("vera")
    vera.ask("flux capacitance")
    with pytest.raises(AccessError):
        vera.operations.audit()
    for days, kept in ((29, {"ask", "user.add"}), (31, set())):
        monkeypatch.setattr("datanexus.nexus.operations.now", lambda days=days: now() + timedelta(days))
        nexus.operations.expire()
        assert {each.action for each in nexus.operations.audit()} & {"ask", "user.add"} == kept


def test_backup_and_restore_by_command(cli, tmp_path):
    old, new, file = chain(tmp_path / "old"), chain(tmp_path / "new"), tmp_path / "backup.sqlite"
    with Nexus.open(old) as nexus:
        nexus.users.add("vera")
        nexus.acting_as("vera").ask("revenue")
        assert cli("-w", old, "backup", file).returncode == 0
    assert cli("-w", new, "restore", file).returncode == 0
    entries = json.loads(cli("-w", new, "audit", "--user", "vera", "--json").stdout)
    assert [each["detail"]["question"] for each in entries if each["action"] == "ask"] == ["revenue"]


def test_backup_and_restore_destroy_nothing_unasked(open_workspace, tmp_path):
    nexus, file = open_workspace(**CHAIN), tmp_path / "backup.sqlite"
    nexus.users.add("early")
    nexus.operations.backup(file)
    nexus.users.add("late")
    (tmp_path / "cut.sqlite").write_bytes(file.read_bytes()[:20_000])
    for refused, code in (
        (lambda: nexus.operations.backup(file), "backup_exists"),
        (lambda: nexus.operations.backup(tmp_path / "missing/file"), "unwritable"),
        (lambda: nexus.operations.restore(file), "ledger_in_use"),
        (lambda: nexus.operations.restore(tmp_path / "cut.sqlite", replace=True), "not_a_backup"),
        (lambda: nexus.operations.restore(nexus.stores.root / "data.sqlite", replace=True), "not_a_backup"),
    ):
        with pytest.raises(InputError) as raised:
            refused()
        assert (raised.value.code, len(nexus.users.all())) == (code, 2)
    nexus.operations.restore(file, replace=True)
    assert [user.name for user in nexus.users.all()] == ["early"]


@pytest.mark.engines
def test_a_ledger_moves_to_postgres_and_back(tmp_path, postgres_url):
    root = chain(tmp_path / "chain")
    with Nexus.open(root) as laptop, Nexus.open(root, ledger=postgres_url) as company:
        laptop.users.add("vera", groups=["hr"])
        ids = {laptop.ask("revenue").id}
        laptop.operations.backup(tmp_path / "one")
        company.operations.restore(tmp_path / "one")
        ids.add(company.acting_as("vera").ask("revenue").id)
        company.operations.backup(tmp_path / "two")
        laptop.operations.restore(tmp_path / "two", replace=True)
        assert (asked(laptop), laptop.users.get("vera").groups) == (ids, ("hr",))


def test_the_server_is_on_loopback_logs_json_and_finishes_its_work_when_stopped(tmp_path):
    with Nexus.open(chain(tmp_path, f"server: {{grace_seconds: {PATIENCE}}}")) as nexus:
        token, ledger = nexus.users.add("vera").token, nexus.stores.ledger.url.database
    with server_process(tmp_path) as served, closing(sqlite3.connect(ledger, timeout=PATIENCE)) as holder:
        assert served.url.startswith("http://127.0.0.1:")
        # No answer is given until it is recorded.
        holder.execute("BEGIN IMMEDIATE")
        headers = bearer(token) | {"Accept": "text/event-stream"}
        with httpx.stream(
            "POST", f"{served.url}/api/chat", json=REVENUE, headers=headers, timeout=PATIENCE
        ) as response:
            lines = response.iter_lines()
            assert next(lines) == "event: progress"
            served.process.send_signal(signal.SIGTERM)
            eventually(lambda: not listening(served.url))
            holder.rollback()
            assert '"rows":[[740.5]]' in "".join(lines)
        assert served.process.wait(PATIENCE) == 0
        log = served.log.read_text()
    (request,) = [line for line in map(json.loads, log.splitlines()) if line["message"] == "request"]
    assert (request["user"], request["route"], request["status"]) == ("vera", "/api/chat", 200)
    assert token not in log and "revenue" not in log


def listening(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", httpx.URL(url).port)) == 0


def test_a_killed_server_has_recorded_every_answer_that_it_gave(tmp_path):
    answered, enough = [], Event()

    def keep_asking(url):
        with httpx.Client(headers=headers, timeout=PATIENCE) as client, suppress(httpx.TransportError):
            while True:
                answered.append(client.post(f"{url}/api/chat", json=REVENUE).json()["id"])
                if len(answered) >= 60:
                    enough.set()

    with Nexus.open(chain(tmp_path)) as nexus:
        headers = bearer(nexus.users.add("vera").token)
    with ThreadPoolExecutor(6) as threads, server_process(tmp_path) as served:
        for _ in range(6):
            threads.submit(keep_asking, served.url)
        assert enough.wait(PATIENCE)
        served.process.kill()
    with Nexus.open(tmp_path) as nexus:
        assert set(answered) <= asked(nexus)


def test_a_port_in_use_is_named(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("-w", chain(tmp_path), "serve", "--port", taken.getsockname()[1])
    assert (done.returncode, "already in use" in done.stderr) == (2, True)


@pytest.mark.engines
def test_the_server_starts_while_the_warehouse_is_down_and_keeps_its_address_private(tmp_path):
    database = f"database: postgresql://reader:{PASSWORD}@127.0.0.1:{free_port()}/sales"
    with Nexus.open(
        write_workspace(tmp_path, **CHAIN | {"data": "", "settings": f"language: en\n{database}"})
    ) as nexus:
        headers = bearer(nexus.users.add("vera").token)
    with server_process(tmp_path) as served:
        assert httpx.get(f"{served.url}/readyz", timeout=PATIENCE).status_code == 503
        answer = httpx.post(f"{served.url}/api/chat", json=REVENUE, headers=headers, timeout=PATIENCE)
        assert answer.json()["reason"]["code"] == "unreachable"
        assert PASSWORD not in answer.text + served.log.read_text()


@pytest.mark.engines
def test_processes_on_one_postgres_ledger_see_each_others_changes_and_reconnect(tmp_path, own_postgres):
    ledger = f"ledger: {own_postgres.new_database()}"
    hosts = [chain(tmp_path / name, ledger) for name in ("one", "two")]
    with ExitStack() as stack, ThreadPoolExecutor() as threads:
        one, two = threads.map(lambda host: stack.enter_context(server_process(host)).url, hosts)
        nexus = stack.enter_context(Nexus.open(hosts[0]))
        client = stack.enter_context(httpx.Client(headers=bearer(nexus.users.add("vera").token), timeout=PATIENCE))

        def ask(url, question, **more):
            return client.post(f"{url}/api/chat", json={"question": question, **more})

        first = ask(one, "revenue in north").json()
        assert ask(two, "what about south?", conversation=first["conversation"]).json()["rows"][0][-1] == 700
        assert ask(two, "takings").json()["status"] == "refused"
        nexus.words.teach("takings", "Revenue")
        eventually(lambda: all(ask(url, "takings").json()["rows"] == [[740.5]] for url in (one, two)))

        own_postgres.stop()
        try:
            assert ask(one, "revenue").json()["error"]["code"] == "ledger_failed"
        finally:
            own_postgres.start()
        assert [ask(url, "revenue").status_code for url in (one, two)] == [200, 200]
        nexus.users.revoke("vera")
        assert [ask(url, "revenue").status_code for url in (one, two)] == [401, 401]
