import pytest
from typer.testing import CliRunner

from datanexus.cli import app
from tests.glossary.shop import SHOP


@pytest.fixture
def shop(open_workspace):
    return open_workspace(**SHOP)


@pytest.fixture
def command(shop):
    """Runs a command on the shop, in this process."""
    return lambda *args: CliRunner().invoke(app, ["-w", str(shop.stores.root), *map(str, args)], catch_exceptions=False)
