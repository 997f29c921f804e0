from contextlib import ExitStack

import pytest

from datanexus import Nexus
from datanexus.catalog.drafting.survey import Scope
from datanexus.catalog.founding import found
from tests.onboarding.club import CLUB, run_script


@pytest.fixture
def drafted(tmp_path_factory):
    """Runs `init` on a new SQLite database, and gives the open workspace."""
    with ExitStack() as stack:

        def draft(script, language="en", **scope):
            root = tmp_path_factory.mktemp("drafted")
            run_script(root, script)
            found(root, f"sqlite:///{root}/data.sqlite", language, Scope(**scope))
            return stack.enter_context(Nexus.open(root))

        yield draft


@pytest.fixture
def club(drafted):
    return drafted(CLUB, "ko")
