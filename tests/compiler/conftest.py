from contextlib import ExitStack

import pytest

from tests.compiler.agreement import open_shop
from tests.compiler.shop import random_data, rows_of

SERVERS = {"postgres": pytest.mark.engines, "mariadb": pytest.mark.engines, "trino": pytest.mark.trino}


@pytest.fixture(params=["sqlite", "duckdb", *(pytest.param(name, marks=mark) for name, mark in SERVERS.items())])
def warehouse_url(request, tmp_path):
    """An empty database on each engine."""
    if request.param in SERVERS:
        return request.getfixturevalue(f"{request.param}_url")
    return f"{request.param}:///{tmp_path}/shop.{request.param}"


@pytest.fixture
def shop_with(warehouse_url, tmp_path):
    """The shop on each engine, holding the given rows and no others."""
    with ExitStack() as stack:
        yield lambda **tables: stack.enter_context(open_shop(warehouse_url, rows_of(**tables), tmp_path))


@pytest.fixture(scope="session")
def small_shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    with open_shop(f"sqlite:///{folder}/shop.sqlite", random_data(2), folder) as shop:
        yield shop
