import json
from importlib import import_module

import pytest
from typer.testing import CliRunner

from tests.gates.shop import write_shop


@pytest.fixture
def shop(tmp_path):
    return write_shop(tmp_path)


def invoke(module, root, *arguments):
    app = import_module(f"datanexus.{module}.__main__").app
    return CliRunner().invoke(app, ["-w", str(root), *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def gate_status():
    return lambda root, module, *arguments: invoke(module, root, *arguments).exit_code


@pytest.fixture
def gate():
    """Runs a gate's command line, and gives its exit status and its report, with the figures by name."""

    def run(module, root, *arguments):
        done = invoke(module, root, *arguments, "--json")
        report = json.loads(done.stdout)
        return done.exit_code, report | {"figures": {each["name"]: each for each in report["figures"]}}

    return run
