from contextlib import ExitStack
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from datanexus.nexus.tenants import Tenants
from datanexus.server.app import SOLE_TENANT, create_app
from tests.serving import bearer
from tests.stewarded import FILES, SUITE
from tests.stores.warehouse.chain import CHAIN
from tests.workspaces import write_workspace


@pytest.fixture
def serving():
    """Takes a workspace's folder, or several by tenant name, and gives a client with the workspaces as `.tenants`."""
    with ExitStack() as stack:

        def serve(workspaces):
            named = {SOLE_TENANT: workspaces} if isinstance(workspaces, Path) else workspaces
            tenants = stack.enter_context(Tenants(named))
            client = stack.enter_context(TestClient(create_app(tenants), follow_redirects=False))
            client.tenants = tenants
            return client

        yield serve


@pytest.fixture
def serve_chain(serving, tmp_path_factory):
    """Takes more settings, and gives a client of the chain of stores. `client.nexus` is its operator."""

    def serve(settings=""):
        client = serving(
            write_workspace(tmp_path_factory.mktemp("chain"), **CHAIN | {"settings": CHAIN["settings"] + settings})
        )
        client.nexus = client.tenants[SOLE_TENANT]
        return client

    return serve


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.engines)])
def stewarded(request, serving, tmp_path_factory):
    """A client that is signed in as the steward mina. `client.nexus` is the operator."""
    ledger = f"ledger: {request.getfixturevalue('postgres_url')}" if request.param == "postgres" else ""
    root = write_workspace(tmp_path_factory.mktemp("stewarded"), **FILES | {"settings": FILES["settings"] + ledger})
    (root / "competency_questions.yaml").write_text(SUITE)
    client = serving(root)
    client.nexus = client.tenants[SOLE_TENANT]
    client.headers.update(bearer(client.nexus.users.add("mina", "steward").token))
    return client
