"""A real Neo4j for tests: the one that DATANEXUS_TEST_BOLT names, which they empty, or one from `make neo4j`."""

import os
import secrets
import subprocess
from pathlib import Path

from tests.engines import free_port

JARS = Path(__file__).parents[2] / ".tools/neo4j"


class Neo4j:
    def __init__(self, url, password):
        self.url, self.password = url, password

    def section(self, **more):
        return {"url": self.url, "password": self.password, **more}

    def run(self, cypher, database="neo4j"):
        import neo4j

        with neo4j.GraphDatabase.driver(self.url, auth=("neo4j", self.password), telemetry_disabled=True) as driver:
            return [list(record) for record in driver.execute_query(cypher, database_=database).records]


class Launched(Neo4j):
    def __init__(self, folder):
        self._folder, self._port = folder, free_port()
        super().__init__(f"bolt://127.0.0.1:{self._port}", secrets.token_hex(8))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        """Its data is not needed again, and an orderly stop takes many seconds."""
        with self._process:
            self._process.kill()

    def start(self):
        assert (JARS / "Launcher.class").exists(), "Run `make neo4j` first."
        java = ["java", "-Xmx768m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", f"{JARS}{os.pathsep}{JARS}/*"]
        command = [*java, "Launcher", self._folder, str(self._port), self.password]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        assert "ready\n" in self._process.stdout, "Neo4j did not start."

    def stop(self):
        if self._process.poll() is None:
            self._process.communicate()


def given():
    url = os.environ.get("DATANEXUS_TEST_BOLT")
    return url and Neo4j(url, os.environ["DATANEXUS_TEST_BOLT_PASSWORD"])
