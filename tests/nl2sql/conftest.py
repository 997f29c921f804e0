import pytest

from datanexus import Nexus
from tests.nl2sql.shop import SHOP
from tests.workspaces import write_workspace


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """Shared, and with no model."""
    with Nexus.open(write_workspace(tmp_path_factory.mktemp("shop"), **SHOP, settings="language: en")) as nexus:
        yield nexus


@pytest.fixture
def with_model(open_workspace, scripted_model):
    """Takes more settings as text, and more of the model's as keywords."""
    return lambda settings="", **model: open_workspace(
        **SHOP, settings=f"language: en\n{scripted_model.settings(**model)}{settings}"
    )
