"""Runs `datanexus serve` in a process of its own."""

import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile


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


def eventually(holds, seconds=20):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "It never came to hold."
        time.sleep(0.05)
