"""A newcomer's mistakes each get a message that names the cause, and the exit status for bad input."""

import subprocess
import sys

import pytest

from datanexus import Nexus
from datanexus.errors import InputError, ServiceError
from tests.workspaces import write_workspace

SHOP = {
    "glossary": ':Order a skos:Concept ; skos:prefLabel "order"@en .',
    "bindings": "entities: {Order: {table: orders, key: [id]}}",
    "data": "CREATE TABLE orders (id INTEGER PRIMARY KEY);",
}


def test_the_version_is_shown(cli):
    assert cli("--version").stdout.startswith("datanexus 0.")


def test_a_gate_outside_a_workspace_says_so(tmp_path):
    command = [sys.executable, "-m", "datanexus.cq", "-w", tmp_path, "validate"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert (done.returncode, "has no datanexus.yaml" in done.stderr) == (2, True)


def test_a_question_that_a_bad_setting_stops_exits_as_bad_input(cli, tmp_path):
    (write_workspace(tmp_path, **SHOP) / "data.sqlite").unlink()
    done = cli("-w", tmp_path, "ask", "how many orders")
    assert (done.returncode, "data.sqlite does not exist" in done.stdout) == (2, True)


def test_a_value_in_place_of_a_section_lists_its_keys(open_workspace):
    with pytest.raises(InputError, match=r"datanexus.yaml:2: model must hold .* url, name"):
        open_workspace(settings="language: en\nmodel: some-name")


@pytest.mark.parametrize(
    ("ledger", "kind", "said"),
    [
        ("sqlite:///./data.sqlite", InputError, "name the same database"),
        ("sqlite:///datanexus.yaml", ServiceError, "not a database"),
        ("postgresql://user@host:port/name", InputError, "must be sqlite"),
        ("postgresql://", InputError, r"datanexus\[postgresql\]"),
    ],
)
def test_a_bad_ledger_is_named_and_the_warehouse_is_untouched(tmp_path, monkeypatch, ledger, kind, said):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    before = (write_workspace(tmp_path, **SHOP) / "data.sqlite").read_bytes()
    with Nexus.open(tmp_path, ledger=ledger) as nexus, pytest.raises(kind, match=said):
        nexus.users.add("mina", "viewer")
    assert (tmp_path / "data.sqlite").read_bytes() == before


def test_committing_the_demo_leaves_out_its_ledger(stocked_root):
    assert "state/" in (stocked_root / ".gitignore").read_text("utf-8").split()
