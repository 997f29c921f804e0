from threading import Event
from types import SimpleNamespace

from datanexus.server import chores


def test_a_task_that_meets_an_unforeseen_fault_is_logged_and_run_again(monkeypatch, caplog):
    monkeypatch.setattr(chores, "RETRY_SECONDS", 0)
    faults, done = [KeyError("unforeseen")], Event()

    def expire():
        if faults:
            raise faults.pop()
        done.set()

    operator = SimpleNamespace(stores=SimpleNamespace(settings=SimpleNamespace(datahub=None)))
    with chores.chores_running(SimpleNamespace(name="a", operator=operator, operations=SimpleNamespace(expire=expire))):
        assert done.wait(120)
    assert "unforeseen" in caplog.text
