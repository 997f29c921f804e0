"""A Trino server on loopback, with its tables in memory. `make trino` installs it."""

import signal
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy.exc import DBAPIError

from tests.engines import Server, execute, free_port

HOME = Path(__file__).parents[1] / ".tools/trino"
JAVA_OPTIONS = [
    "-Xmx3G",
    "-Xms3G",
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseG1GC",
    "-XX:ReservedCodeCacheSize=512M",
    "-Djdk.attach.allowAttachSelf=true",
]
_numbers = count()


class Trino(Server):
    def start(self):
        """It answers `SELECT 1` a little before its one node takes work."""
        super().start()
        for _ in range(100):
            try:
                return execute(self._root_url, "CREATE TABLE memory.default.ready AS SELECT 1 AS one")
            except DBAPIError:
                time.sleep(0.3)
        self.stop()
        pytest.fail("Trino's node did not become ready.")

    def new_database(self):
        name = f"test_{next(_numbers)}"
        execute(self._root_url, f"CREATE SCHEMA {name}")
        return f"{self._root_url}/{name}"


@contextmanager
def running_trino():
    installed = HOME / "opt/trino-server"
    if not installed.exists():
        pytest.fail(f"{installed} is missing. Run `make trino`.")
    with tempfile.TemporaryDirectory(prefix="datanexus-trino-") as scratch:
        folder, port = Path(scratch), free_port()
        settings = {
            "node.environment": "test",
            "node.bind-ip": "127.0.0.1",
            "node.internal-address": "127.0.0.1",
            "task.concurrency": 1,
            "failure-detector.enabled": "false",
            "http-server.http.port": port,
            "discovery.uri": f"http://127.0.0.1:{port}",
        }
        (folder / "etc/catalog").mkdir(parents=True)
        (folder / "etc/catalog/memory.properties").write_text("connector.name=memory")
        (folder / "etc/config.properties").write_text("\n".join(f"{key}={value}" for key, value in settings.items()))
        (folder / "plugin").mkdir()
        (folder / "plugin/memory").symlink_to(installed / "plugin/memory")
        java = [HOME / "bin/java", *JAVA_OPTIONS, "-cp", installed / "lib/*", "-Dconfig=etc/config.properties"]
        url = f"trino://tester@127.0.0.1:{port}/memory"
        server = Trino(folder, None, [*java, "io.trino.server.TrinoServer"], url, signal.SIGKILL)
        server.start()
        try:
            yield server
        finally:
            server.stop()


@pytest.fixture(scope="session")
def trino():
    with running_trino() as server:
        yield server


@pytest.fixture
def trino_url(trino):
    return trino.new_database()
