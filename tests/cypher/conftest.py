import shutil

import pytest

from datanexus import Nexus
from datanexus.demo.opening import fill_ledger


@pytest.fixture(scope="session")
def filled_demo(demo_root, tmp_path_factory):
    """The demo with its documents and facts. Shared, so change nothing in it."""
    root = tmp_path_factory.mktemp("filled") / "demo"
    shutil.copytree(demo_root, root, ignore=shutil.ignore_patterns("state", ".cache"))
    with Nexus.open(root) as nexus:
        fill_ledger(nexus)
        yield nexus
