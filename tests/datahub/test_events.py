import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread

import httpx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import datanexus.stores.datahub
from tests.datahub.double import TERM, change_log, info, models
from tests.glossary.shop import SHOP
from tests.serving import bearer, eventually, server_process

NET = TERM + "056bd25f"
HISTORY = [
    change_log(TERM + "a", info("첫 이름"), 1),
    change_log(TERM + "b", info("곧 지울 것"), 2),
    change_log(TERM + "a", models.GlossaryRelatedTermsClass(isRelatedTerms=[TERM + "Sales"]), 3),
    change_log(TERM + "a", info("둘째 이름", "정의"), 4),
    change_log(TERM + "b", None, 5),
    change_log(TERM + "a", models.StatusClass(removed=True), 6),
    change_log(TERM + "a", models.StatusClass(removed=False), 7),
]


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.permutations(HISTORY * 2))
def test_with_no_server_repeated_and_reordered_events_give_one_state(open_workspace, events):
    nexus = open_workspace(**SHOP)
    for event in events:
        nexus.glossary.receive([event])
    term = nexus.ontology.term("a")
    assert (term.labels, term.definition("ko")) == ((("둘째 이름", "ko", "pref"),), "정의")
    assert term.broader == (TERM + "Sales",)
    assert not nexus.ontology.glossary.get("b")


def test_with_a_server_a_stale_event_changes_nothing(hub, linked):
    nexus = linked()
    old, new = hub.put(NET, info("순매출", "옛 정의")), hub.put(NET, info("순매출", "새 정의"))
    for event in (new, old, change_log(NET, None, 99)):
        nexus.glossary.receive([event])
        assert nexus.ontology.term("NetSales").definition("ko") == "새 정의"


def test_entity_change_events_delete_and_other_entities_are_passed_over(open_workspace):
    nexus = open_workspace(**SHOP)
    nexus.glossary.receive(HISTORY[:1])
    deletion = {"category": "LIFECYCLE", "operation": "HARD_DELETE", "auditStamp": {"time": 9}}
    assert nexus.glossary.receive([deletion | {"entityUrn": "urn:li:tag:a"}]) is None
    assert nexus.glossary.receive([{"event": deletion | {"entityUrn": TERM + "a"}}]).removed == 1


def test_the_impact_of_an_event_is_shown_and_nothing_is_stored(open_workspace):
    nexus = open_workspace(**SHOP)
    found = nexus.glossary.impact_of_events(HISTORY[:1])
    assert (found.terms, found.strategy, found.score < 0.1) == ((TERM + "a",), "INCREMENTAL", True)
    assert nexus.glossary.unsaved() == nexus.glossary.jobs() == []


@contextmanager
def following(nexus):
    stop = Event()
    thread = Thread(target=nexus.glossary.follow, args=(stop,))
    thread.start()
    try:
        eventually(lambda: any(job.finished_at for job in nexus.glossary.jobs()))
        yield
    finally:
        stop.set()
        thread.join()


@pytest.mark.parametrize(
    ("more", "trigger"), [("poll_seconds: 0.05", "poll"), ("poll_seconds: null, full_sync_seconds: 0.1", "schedule")]
)
def test_changes_arrive_by_polling_and_by_periodic_sync(hub, linked, more, trigger):
    nexus = linked(more)
    with following(nexus):
        hub.put(NET, info("순매출", "새 정의"))
        eventually(lambda: nexus.ontology.term("NetSales").definition("ko") == "새 정의")
    assert [job.trigger for job in nexus.glossary.jobs() if job.added] == [trigger]


def test_following_outlasts_an_outage(hub, linked):
    hub.before_reply = lambda *_: 403
    nexus = linked("poll_seconds: 0.05, full_sync_seconds: 0.1")
    with following(nexus):
        hub.put(NET, info("순매출", "새 정의"))
        hub.before_reply = lambda *_: None
        eventually(lambda: nexus.ontology.term("NetSales").definition("ko") == "새 정의")


def test_the_webhook_wants_a_steward_and_its_event_reaches_the_next_answer(open_workspace):
    nexus, event = open_workspace(**SHOP), change_log(NET, info("순매출", "에누리까지 뺀 금액"), 1)
    steward, viewer = (bearer(nexus.users.add(role, role).token) for role in ("steward", "viewer"))
    with server_process(nexus.stores.root) as served, httpx.Client(base_url=served.url, timeout=60) as client:

        def post(body, headers):
            return client.post("/api/datahub/events", json=body, headers=headers)

        assert [post(event, each).status_code for each in ({}, viewer)] == [401, 403]
        assert post({"hello": 1}, steward).status_code == 400
        assert post(event, steward).json()["status"] == "succeeded"
        answer = client.post("/api/chat", json={"question": "순매출의 정의는?"}, headers=viewer).json()
    assert "에누리까지 뺀 금액" in answer["text"]


REPLAY = """
import json
from datahub_actions.event.event_envelope import EventEnvelope
from datahub_actions.event.event_registry import MetadataChangeLogEvent
from datahub_actions.pipeline.pipeline import Pipeline
from datahub_actions.source.event_source import EventSource

class Replay(EventSource):
    create = classmethod(lambda cls, config, context: cls())
    ack = close = lambda *_, **__: None
    def events(self):
        for line in open("events.jsonl"):
            yield EventEnvelope("MetadataChangeLogEvent_v1", MetadataChangeLogEvent.from_json(line), {})

if __name__ == "__main__":
    Pipeline.create(json.load(open("pipeline.json"))).run()
"""


@pytest.mark.actions
def test_the_action_runs_in_datahubs_own_framework(open_workspace, tmp_path):
    nexus = open_workspace(**SHOP)
    shutil.copy(Path(datanexus.stores.datahub.__file__).with_name("action.py"), tmp_path / "datanexus_action.py")
    events = [*HISTORY, change_log("urn:li:tag:pii", models.StatusClass(removed=False), 8)]
    (tmp_path / "events.jsonl").write_text("\n".join(map(json.dumps, events)))
    (tmp_path / "replay.py").write_text(REPLAY)
    with server_process(nexus.stores.root) as served:
        config = {"url": f"{served.url}/api/datahub/events", "token": nexus.users.add("datahub", "steward").token}
        pipeline = {
            "name": "datanexus",
            "source": {"type": "replay:Replay"},
            "action": {"type": "datanexus_action:PostChanges", "config": config},
            "options": {"failure_mode": "THROW", "failed_events_dir": str(tmp_path)},
        }
        (tmp_path / "pipeline.json").write_text(json.dumps(pipeline))
        python = Path(__file__).parents[2] / ".tools/datahub/bin/python"
        quiet = os.environ | {"DATAHUB_TELEMETRY_ENABLED": "false"}
        subprocess.run([python, "replay.py"], cwd=tmp_path, env=quiet, check=True, timeout=300)
    assert len(nexus.glossary.jobs()) == len(HISTORY)
    assert nexus.glossary.term("a").entry.label == "둘째 이름"
