from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from datanexus.stores.ledger import audit
from tests.serving import PATIENCE, eventually


@pytest.mark.parametrize(("faulty", "commits"), [(None, 1), (3, 7)])
def test_waiting_writes_share_a_commit_and_a_faulty_one_fails_alone(open_workspace, faulty, commits):
    ledger, begun, released, transactions = open_workspace().stores.ledger, Event(), Event(), {}

    def write(number):
        def work(tx):
            audit.record(tx, "vera", "test", str(number))
            if number == faulty:
                raise ValueError(number)
            transactions[number] = tx

        ledger.append(work)

    with ThreadPoolExecutor(9) as threads:
        threads.submit(ledger.append, lambda _: begun.set() or released.wait(PATIENCE))
        assert begun.wait(PATIENCE)
        writes = [threads.submit(write, number) for number in range(8)]
        eventually(lambda: len(ledger._group._waiting) == 8)
        released.set()
    assert [each.exception() is not None for each in writes] == [number == faulty for number in range(8)]
    assert len(set(transactions.values())) == commits
    with ledger.read() as tx:
        assert sorted(int(each.subject) for each in audit.entries(tx)) == [n for n in range(8) if n != faulty]
