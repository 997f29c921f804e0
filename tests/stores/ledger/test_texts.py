"""Text that a ledger cannot hold as it stands."""

import json
import sys
from random import Random
from string import ascii_lowercase

import pytest
from typer.testing import CliRunner

from datanexus import Nexus
from datanexus.cli import app
from datanexus.errors import InputError
from tests.nl2sql.shop import SHOP
from tests.workspaces import write_workspace

NOT_UTF8 = "안".encode("cp949").decode(errors="surrogateescape")
LONG = "".join(Random(0).choices(ascii_lowercase, k=3500))
"""More than PostgreSQL can index, even compressed."""


def test_an_argument_that_is_not_utf8_gets_a_clear_error(open_workspace):
    nexus = open_workspace()
    for use in (lambda: nexus.ask("sales", area=NOT_UTF8), lambda: nexus.operations.audit(NOT_UTF8)):
        with pytest.raises(InputError, match="UTF-8"):
            use()
    assert nexus.ask("sales").status == "refused"


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems allow no such name.")
def test_a_file_whose_name_is_not_utf8_is_skipped_and_the_rest_are_added(tmp_path):
    (folder := tmp_path / "unzipped").mkdir()
    for name in (NOT_UTF8, "rules"):
        (folder / f"{name}.md").write_text("# Returns\n\nGoods come back within a week.\n")
    command = ["-w", str(write_workspace(tmp_path)), "docs", "add", str(folder), "--json"]
    outcomes = json.loads(CliRunner().invoke(app, command, catch_exceptions=False).stdout)
    assert sorted((each["status"], "??.md" in (each["reason"] or "")) for each in outcomes) == [
        ("added", False),
        ("skipped", True),
    ]


@pytest.mark.engines
def test_postgresql_takes_a_very_long_word_and_refuses_a_nul(tmp_path, postgres_url, scripted_model):
    scripted_model.say("SELECT MEASURE(NetSales) FROM semantic")
    root = write_workspace(tmp_path, **SHOP, settings=f"language: en\n{scripted_model.settings()}")
    with Nexus.open(root, ledger=postgres_url) as nexus:
        assert nexus.ask(f"net sales {LONG}").trust == "model"
        assert len(nexus.review.items("answer")) == 1
        nexus.queries.verify(f"net sales {LONG}", "SELECT MEASURE(NetSales) FROM semantic")
        assert nexus.ask(f"net sales {LONG}").trust == "verified"
        with pytest.raises(InputError, match="NUL"):
            nexus.operations.audit("a\0")
