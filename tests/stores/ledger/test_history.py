"""The audit, page by page."""

import pytest

from datanexus import Nexus
from datanexus.stores.ledger import audit
from tests.workspaces import write_workspace


@pytest.mark.engines
def test_pages_hold_each_entry_of_one_moment_once_and_latest_first(tmp_path, postgres_url):
    with Nexus.open(write_workspace(tmp_path), ledger=postgres_url) as nexus:
        with nexus.stores.ledger.write() as tx:
            audit.record_all(tx, "query", "warehouse", [("ann", {"number": each}) for each in range(100)])
            # So that it sorts, as it does a table of which it wants much, and does not walk the index.
            tx.exec_driver_sql("ANALYZE")
        pages = [nexus.operations.audit("ann", 20, offset) for offset in range(0, 100, 20)]
    assert [each.detail["number"] for page in pages for each in page] == [*reversed(range(100))]
