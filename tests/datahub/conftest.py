import pytest

from tests.datahub.double import TOKEN, running
from tests.glossary.shop import SHOP


@pytest.fixture
def hub():
    with running() as hub:
        yield hub


@pytest.fixture
def linked(hub, open_workspace):
    """Opens the shop, or other files, with the double as its DataHub. Takes more of the `datahub` settings."""

    def link(more="", **files):
        settings = f"language: ko\ndatahub: {{url: '{hub.url}', token: {TOKEN}, {more}}}"
        return open_workspace(**(files or SHOP), settings=settings)

    return link
