import json
from importlib import import_module

import pytest
from typer.testing import CliRunner

from tests.gates.shop import write_shop


@pytest.fixture
def shop(tmp_path):
    return write_shop(tmp_path)


@pytest.fixture
def gate():
    """Runs a gate's command line, and gives its exit status and its report, with the figures by name."""

    def run(module, root, *arguments):
        app = import_module(f"datanexus.{module}.__main__").app
        done = CliRunner().invoke(app, ["-w", str(root), *map(str, arguments), "--json"], catch_exceptions=False)
        report = json.loads(done.stdout)
        return done.exit_code, report | {"figures": {each["name"]: each for each in report["figures"]}}

    return run
