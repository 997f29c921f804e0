"""What the server acknowledged outlives a full disk and a kill."""

import resource
import sys

import httpx
import pytest

from datanexus import Nexus
from tests.faults.load import asking, load_on, outcome, searching, submitting, uploading, workspace
from tests.serving import PATIENCE, bearer, eventually, server_process

WRITES = {"questions": asking("what is related to store?"), "facts": submitting, "documents": uploading}
ALL_OK = dict.fromkeys(WRITES, "ok")


def assert_nothing_lost(root, load):
    with Nexus.open(root) as nexus:
        asked = {each.subject for each in nexus.operations.audit(limit=10**6)}
        assert {f"answer:{each['id']}" for each in load.acknowledged["questions"].values()} <= asked
        sources = {fact.document for fact in nexus.triples.facts("store", limit=10**6)}
        assert {f"memo {number}" for number in load.acknowledged["facts"]} <= sources
        for number in load.acknowledged["documents"]:
            assert nexus.docs.search(f"topic{number}").citations[0].document == f"memo{number}"


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit another process.")
def test_a_full_disk(tmp_path):
    def allow(size):
        resource.prlimit(served.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    token = workspace(tmp_path)
    with server_process(tmp_path) as served, load_on(served, token, **WRITES, search=searching) as load:
        load.until(**ALL_OK)
        allow(0)
        load.until(**dict.fromkeys(WRITES, "ledger_failed"))
        large = {"file": ("large.md", "word " * 10**6)}
        assert (
            outcome(httpx.post(f"{served.url}/api/documents", files=large, headers=bearer(token), timeout=PATIENCE))
            == "disk_failed"
        )
        assert httpx.get(f"{served.url}/readyz", timeout=PATIENCE).status_code == 503
        allow(resource.RLIM_INFINITY)
        eventually(lambda: httpx.get(f"{served.url}/readyz", timeout=PATIENCE).is_success)
        load.until(**ALL_OK)
    assert not any({"internal", "own_fault"} & ended for ended in load.seen.values())
    assert_nothing_lost(tmp_path, load)


@pytest.mark.parametrize("ledger", ["sqlite", pytest.param("postgresql", marks=pytest.mark.engines)])
def test_a_kill(tmp_path, request, ledger):
    token = workspace(tmp_path, "" if ledger == "sqlite" else f"ledger: {request.getfixturevalue('postgres_url')}")
    with server_process(tmp_path) as served, load_on(served, token, **WRITES) as load:
        load.until(8, **ALL_OK)
        served.process.kill()
    assert_nothing_lost(tmp_path, load)
