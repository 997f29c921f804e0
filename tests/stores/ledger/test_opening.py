"""Opening a SQLite ledger."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest

from datanexus import Nexus
from datanexus.errors import InputError
from tests.workspaces import write_workspace


def test_a_new_ledger_that_another_process_is_creating_is_waited_for(tmp_path):
    with (
        Nexus.open(write_workspace(tmp_path), ledger="sqlite:///ledger.sqlite") as nexus,
        ThreadPoolExecutor() as threads,
        closing(sqlite3.connect(tmp_path / "ledger.sqlite")) as other,
    ):
        other.execute("BEGIN IMMEDIATE")
        opening = threads.submit(lambda: nexus.stores.ledger.revisions())
        wait([opening], 0.5)
        other.rollback()
        assert opening.result() == {}


def test_the_warehouses_file_under_another_spelling_is_left_untouched(tmp_path):
    root = write_workspace(tmp_path, data="CREATE TABLE sales (id INTEGER)")
    before = (root / "data.sqlite").read_bytes()
    with Nexus.open(root, ledger="sqlite+pysqlite:///data.sqlite") as nexus, pytest.raises(InputError):
        nexus.stores.ledger.revisions()
    assert (root / "data.sqlite").read_bytes() == before
