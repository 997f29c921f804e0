"""The demo workspace, with its data ending on a fixed day."""

import shutil
from datetime import date

import pytest

from datanexus import Nexus
from datanexus.demo import create

TODAY = date(2026, 6, 17)


@pytest.fixture(scope="session")
def demo_root(tmp_path_factory):
    root = tmp_path_factory.mktemp("demo")
    create(root, TODAY)
    return root


@pytest.fixture(scope="session")
def stocked_root(cli, tmp_path_factory):
    """As `datanexus demo` leaves it: with data up to today, and its documents and triples in the ledger. Copy it."""
    root = tmp_path_factory.mktemp("stocked")
    assert cli("demo", root, "--no-serve").returncode == 0
    return root


@pytest.fixture(scope="session")
def demo(demo_root):
    """Shared by all tests, so change nothing in it."""
    with Nexus.open(demo_root) as nexus:
        yield nexus


@pytest.fixture
def fresh_demo(demo_root, tmp_path):
    """A copy that the test may change."""
    root = shutil.copytree(demo_root, tmp_path / "demo", ignore=shutil.ignore_patterns("state", ".cache"))
    with Nexus.open(root) as nexus:
        yield nexus
