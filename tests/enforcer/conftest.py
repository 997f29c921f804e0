import pytest

from datanexus import Nexus
from tests.enforcer.shop import FILES
from tests.workspaces import write_workspace


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.engines)])
def shop(request, tmp_path_factory):
    ledger = {"ledger": request.getfixturevalue("postgres_url")} if request.param == "postgres" else {}
    with Nexus.open(write_workspace(tmp_path_factory.mktemp("w"), **FILES), **ledger) as nexus:
        yield nexus
