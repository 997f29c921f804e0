"""Arguments as programs and people really give them."""

import pytest
from typer.testing import CliRunner

from datanexus.cli import app


def test_one_group_needs_no_list(open_workspace):
    users = open_workspace().users
    users.add("ann", groups="field")
    assert (users.get("ann").groups, users.change("ann", groups="office").groups) == (("field",), ("office",))


def test_one_path_needs_no_list(open_workspace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "rules.md").write_text("# Rules\n\nGoods come back within a week.\n")
    nexus = open_workspace()
    [added] = nexus.docs.add("notes")
    assert (added.status, nexus.triples.extract(added.document).verdicts) == ("added", ())


def test_one_earlier_question_needs_no_list(demo):
    one, listed = (demo.ask("지역별로", previous=each) for each in ("총매출", ["총매출"]))
    assert one.rows == listed.rows != []


@pytest.mark.parametrize(
    "command", ["review list", "review words", "review draft", "triples rejected", "glossary jobs"]
)
def test_a_limit_out_of_range_is_named(command, tmp_path):
    for limit in (-1, 2**63):
        result = CliRunner().invoke(app, ["-w", str(tmp_path), *command.split(), "--limit", str(limit)])
        assert (result.exit_code, "--limit" in result.output) == (2, True)
