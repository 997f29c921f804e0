"""Servers for tests: `datanexus serve` in a process of its own, and doubles in a thread."""

import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import ThreadingHTTPServer
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Thread

PATIENCE = 120
"""Seconds. Only a test that fails waits so long."""


@dataclass
class Served:
    url: str
    process: subprocess.Popen
    log: Path


@contextmanager
def server_process(workspace, *options, port=0):
    command = [sys.executable, "-m", "datanexus", "-w", str(workspace), "serve", "--port", str(port), *options]
    with (
        NamedTemporaryFile(suffix=".log") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, encoding="utf-8") as process,
    ):
        try:
            announced = process.stdout.readline()
            assert announced, Path(log.name).read_text()
            yield Served(announced.split()[-1], process, Path(log.name))
        finally:
            process.terminate()


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def eventually(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline, "It never came to hold."
        time.sleep(0.05)


@contextmanager
def in_thread(handler, port=0, **state):
    """Serves a double on loopback, and gives the server with its `url` and, from the first request on, `state`."""
    with ThreadingHTTPServer(("127.0.0.1", port), handler) as server:
        vars(server).update(state)
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
