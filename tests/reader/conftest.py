import pytest

from datanexus import Nexus
from tests.reader.library import FILES, TODAY
from tests.workspaces import write_workspace


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    with Nexus.open(write_workspace(tmp_path_factory.mktemp("library"), **FILES)) as nexus:
        yield nexus


@pytest.fixture(scope="session")
def ask(library):
    """`A >> B` asks B after A."""

    def run(text, **options):
        *previous, question = text.split(" >> ")
        return library.ask(question, TODAY, previous=previous, **options)

    return run
