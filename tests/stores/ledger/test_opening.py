"""Processes that start together on a new ledger."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

from datanexus import Nexus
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
