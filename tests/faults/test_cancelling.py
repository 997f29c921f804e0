"""A question that nobody waits for any more stops, wherever it is."""

import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event, Timer

import httpx
import pytest

from datanexus import Nexus
from tests import neo4j_server
from tests.cypher.asking import concepts, write_template
from tests.cypher.test_own_templates import template
from tests.faults.load import outcome, tracebacks, workspace
from tests.models import Endpoint, Reply
from tests.serving import PATIENCE, bearer, server_process
from tests.workspaces import write_workspace

FOR_THE_MODEL = "the sum of squares of refund amount"


@pytest.fixture
def silent_model():
    """Takes calls and says nothing."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE)
        yield listener, Endpoint(f"http://127.0.0.1:{listener.getsockname()[1]}/v1", "silent").settings(timeout=600)


def soon():
    Timer(1, (cancel := Event()).set).start()
    return cancel


def test_a_silent_model_is_hung_up_on(tmp_path, silent_model):
    listener, settings = silent_model
    workspace(tmp_path, settings)
    with Nexus.open(tmp_path) as nexus, ThreadPoolExecutor() as threads:
        asked = threads.submit(nexus.ask, FOR_THE_MODEL, cancel=(cancel := Event()))
        with listener.accept()[0] as call:
            call.settimeout(PATIENCE)
            assert call.recv(4) == b"POST"
            cancel.set()
            while call.recv(65536):
                pass
        assert asked.result(PATIENCE).reason.code == "cancelled"


def test_a_model_that_falls_silent_is_not_waited_for(tmp_path, scripted_model):
    workspace(tmp_path, scripted_model.settings(timeout=PATIENCE))
    with Nexus.open(tmp_path) as nexus:
        cancel = Event()
        scripted_model.otherwise = lambda _: Timer(0.3, cancel.set).start() or Reply("SELECT 1", delay=2 * PATIENCE)
        stopped = nexus.ask(FOR_THE_MODEL, cancel=cancel)
        assert stopped.reason.code == "cancelled" and stopped.elapsed_ms < PATIENCE * 1000


def test_a_silent_model_does_not_outlast_the_grace_of_a_shutdown(tmp_path, silent_model):
    listener, settings = silent_model
    token = workspace(tmp_path, settings + "server: {grace_seconds: 0}", base="language: en\n")
    with server_process(tmp_path) as served, ThreadPoolExecutor() as threads:
        request = {"json": {"question": FOR_THE_MODEL}, "headers": bearer(token), "timeout": PATIENCE}
        asked = threads.submit(httpx.post, f"{served.url}/api/chat", **request)
        with listener.accept()[0]:
            served.process.send_signal(signal.SIGTERM)
            assert served.process.wait(PATIENCE) == 0
        assert (asked.result().status_code, outcome(asked.result()), tracebacks(served)) == (503, "stopping", [])


@pytest.mark.parametrize("engine", ["embedded", pytest.param("neo4j", marks=pytest.mark.engines)])
def test_a_graph_query_is_stopped(tmp_path, tmp_path_factory, engine):
    root = write_workspace(tmp_path, glossary=concepts("Top", *(f"N{n} Top" for n in range(400))))
    write_template(root, template("MATCH (a), (b), (c), (d) WHERE a.iri + b.iri + c.iri + d.iri = $top RETURN a"))
    with ExitStack() as stack:
        server = engine == "neo4j" and stack.enter_context(neo4j_server.Launched(tmp_path_factory.mktemp("neo4j")))
        nexus = stack.enter_context(Nexus.open(root, graph=server.section() if server else None))
        assert len(nexus.ask("What is under Top?").rows) == 400
        stopped = nexus.ask("leaves of Top", cancel=soon())
        # The deadline would end it too, but only after 30 s.
        assert stopped.reason.code == "cancelled" and stopped.elapsed_ms < 25_000
        assert len(nexus.ask("What is under Top?").rows) == 400


def test_a_model_that_dies_in_the_middle_of_its_reply_is_named(tmp_path, silent_model):
    listener, settings = silent_model
    workspace(tmp_path, settings)
    with Nexus.open(tmp_path) as nexus, ThreadPoolExecutor() as threads:
        asked = threads.submit(nexus.ask, FOR_THE_MODEL, cancel=Event())
        with listener.accept()[0] as call:
            call.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nContent-Length: 999\r\n\r\ndata: {")
            call.shutdown(socket.SHUT_WR)
            assert asked.result(PATIENCE).reason.code == "model_unreachable"
