"""PostgreSQL and MariaDB servers on loopback, started on first use. `make engines` installs them."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import pytest
from sqlalchemy import NullPool, create_engine
from sqlalchemy.exc import DBAPIError

START_SECONDS = 90
PASSWORD = "test-only-password"
_reserved = []


def free_port():
    """Nothing listens on it. On Linux it stays bound, so that only a server that names it can take it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    port = holder.getsockname()[1]
    _reserved.append(holder) if sys.platform == "linux" else holder.close()
    return port


def execute(url, *statements):
    """Runs statements one by one, committing each, and gives the rows of the last."""
    engine = create_engine(url, poolclass=NullPool)
    autocommit = {} if engine.name == "duckdb" else {"isolation_level": "AUTOCOMMIT"}
    with engine.connect().execution_options(no_parameters=True, **autocommit) as connection:
        for statement in filter(str.strip, statements):
            result = connection.exec_driver_sql(statement)
            rows = [tuple(row) for row in result] if result.returns_rows else []
        connection.commit()
    return rows


class Databases:
    def __init__(self, root_url):
        self._root_url = root_url

    def new_database(self):
        name = f"test_{uuid4().hex[:12]}"
        execute(self._root_url, f"CREATE DATABASE {name}")
        return f"{self._root_url.rpartition('/')[0]}/{name}"


class Server(Databases):
    def __init__(self, folder, account, command, root_url, stop_signal):
        super().__init__(root_url)
        self._folder, self._account, self._command, self._stop_signal = folder, account, command, stop_signal

    def start(self):
        log = self._folder / "server.log"
        with log.open("ab") as output:
            self._process = subprocess.Popen(
                self._command, user=self._account, cwd=self._folder, stdout=output, stderr=output
            )
        deadline = time.monotonic() + START_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                return execute(self._root_url, "SELECT 1")
            except DBAPIError:
                time.sleep(0.1)
        self.stop()
        pytest.fail(f"{self._command[0]} did not start:\n{log.read_text()}")

    def stop(self):
        self._process.send_signal(self._stop_signal)
        self._process.wait(START_SECONDS)


@contextmanager
def _data_folder():
    """Neither server runs as root, and pytest's own folders are closed to other accounts."""
    account = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="datanexus-engine-") as folder:
        if account:
            shutil.chown(folder, account)
        yield Path(folder), account


@contextmanager
def _running(server):
    server.start()
    try:
        yield server
    finally:
        server.stop()


def _program(pattern):
    found = sorted(Path("/usr").glob(pattern))
    return found[-1] if found else pytest.fail(f"/usr/{pattern} is missing. Run `make engines`.")


@contextmanager
def running_postgres():
    with _data_folder() as (folder, account):
        port = free_port()
        initdb = [_program("lib/postgresql/*/bin/initdb"), "-D", "data", "-U", "tester", "-A", "trust", "--no-sync"]
        subprocess.run(
            [*initdb, "-E", "UTF8", "--locale=C.UTF-8"], user=account, cwd=folder, check=True, capture_output=True
        )
        command = [_program("lib/postgresql/*/bin/postgres"), "-D", "data", "-F", "-h", "127.0.0.1", "-p", str(port)]
        url = f"postgresql+psycopg://tester:{PASSWORD}@127.0.0.1:{port}/postgres"
        with _running(Server(folder, account, [*command, "-k", folder], url, signal.SIGINT)) as server:
            yield server


@contextmanager
def running_mariadb():
    with _data_folder() as (folder, account):
        port = free_port()
        shared = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=16M"]
        install = [_program("bin/mariadb-install-db"), *shared, "--skip-test-db"]
        subprocess.run(install, user=account, cwd=folder, check=True, capture_output=True)
        (folder / "init.sql").write_text(f"GRANT ALL ON *.* TO tester@'127.0.0.1' IDENTIFIED BY '{PASSWORD}';")
        command = [
            *(_program("sbin/mariadbd"), *shared, "--bind-address=127.0.0.1", f"--port={port}", "--skip-name-resolve"),
            *(f"--socket={folder}/socket", f"--init-file={folder}/init.sql", "--character-set-server=utf8mb4"),
            "--innodb-flush-log-at-trx-commit=0",
        ]
        url = f"mysql+pymysql://tester:{PASSWORD}@127.0.0.1:{port}/mysql"
        with _running(Server(folder, account, command, url, signal.SIGTERM)) as server:
            yield server


@pytest.fixture(scope="session")
def own_postgres():
    """One that a test may stop and start."""
    with running_postgres() as server:
        yield server


@pytest.fixture(scope="session")
def postgres(request):
    """The server whose superuser URL is in DATANEXUS_TEST_POSTGRES, if that is set."""
    given = os.environ.get("DATANEXUS_TEST_POSTGRES")
    return (
        Databases(re.sub(r"^\w+://", "postgresql+psycopg://", given))
        if given
        else request.getfixturevalue("own_postgres")
    )


@pytest.fixture(scope="session")
def mariadb():
    with running_mariadb() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    return postgres.new_database()


@pytest.fixture
def mariadb_url(mariadb):
    return mariadb.new_database()
