from contextlib import ExitStack

import pytest

from datanexus import Nexus
from datanexus.answer.caller import OPERATOR
from tests.engines import execute
from tests.stores.warehouse.chain import CHAIN, DATA
from tests.workspaces import write_workspace


class Gate:
    def __init__(self, nexus, url):
        self.nexus, self.url, self.warehouse = nexus, url, nexus.stores.warehouse

    def run(self, query, caller=OPERATOR, **options):
        return self.warehouse.run(query, self.nexus.ontology, caller, **options)

    def rows(self, query, caller=OPERATOR, **options):
        return list(self.run(query, caller, **options).rows)


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path}/chain.sqlite"


@pytest.fixture
def duckdb_url(tmp_path):
    return f"duckdb:///{tmp_path}/chain.duckdb"


@pytest.fixture(
    params=["sqlite", "duckdb", *(pytest.param(name, marks=pytest.mark.engines) for name in ("postgres", "mariadb"))]
)
def engine_url(request):
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
def open_gate(tmp_path, sqlite_url):
    """The gate to the chain of stores, on SQLite unless a URL is given. Other keywords override settings."""
    with ExitStack() as stack:

        def opened(url=sqlite_url, data=DATA, bindings=CHAIN["bindings"], **settings):
            execute(url, *data.split(";"))
            root = write_workspace(tmp_path / "workspace", **CHAIN | {"data": "", "bindings": bindings})
            return Gate(stack.enter_context(Nexus.open(root, database=url, **settings)), url)

        yield opened
