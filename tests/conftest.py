import gc
import subprocess
import sys
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from datanexus import Nexus
from tests.workspaces import write_workspace

pytest_plugins = ["tests.demo_fixture", "tests.engines", "tests.trino_server", "tests.models"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
# Hypothesis also draws the constants of whichever of our modules are imported, which depends on the tests that ran
# before. It has no setting for that.
pytest.MonkeyPatch().setattr(providers, "_get_local_constants", providers.Constants)


@pytest.fixture(autouse=True)
def no_fault_passes_for_a_refusal(caplog):
    yield
    faults = [
        each for each in caplog.get_records("call") if each.name.startswith(("datanexus.router", "datanexus.reader"))
    ]
    assert not faults, "\n".join(each.exc_text or each.getMessage() for each in faults)


@pytest.fixture
def collector_off():
    """For input that runs a library into the recursion limit, where a finalizer of earlier garbage would fail too."""
    gc.disable()
    yield
    gc.enable()


@pytest.fixture
def open_workspace(tmp_path_factory):
    """Takes `write_workspace`'s keywords and gives an open Nexus."""
    with ExitStack() as stack:
        yield lambda **files: stack.enter_context(Nexus.open(write_workspace(tmp_path_factory.mktemp("w"), **files)))


@pytest.fixture(scope="session")
def cli():
    """Runs the real command line in a process of its own."""

    def run(*args, **options):
        command = [sys.executable, "-m", "datanexus", *map(str, args)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)

    return run
