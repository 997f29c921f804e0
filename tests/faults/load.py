"""Users who keep calling a real server while something is done to it."""

import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from threading import Event

import httpx

from datanexus import Nexus
from tests.serving import PATIENCE, bearer, eventually
from tests.stores.warehouse.chain import CHAIN
from tests.workspaces import write_workspace

USERS_OF_A_KIND = 2
SETTINGS = "language: en\nwarehouse: {cache_seconds: 0}\nserver: {requests_per_minute: 1000000}\n"


def workspace(root, settings="", base=SETTINGS, **files):
    """The chain of stores, and an admin's token."""
    with Nexus.open(write_workspace(root, **CHAIN | {"settings": base + settings} | files)) as nexus:
        return nexus.users.add("ada", "admin").token


def asking(question):
    return lambda client, _: client.post("/api/chat", json={"question": question})


def submitting(client, number):
    triple = {"subject": "store", "predicate": "RelatedTo", "object": "refund", "document": f"memo {number}"}
    return client.post("/api/triples", json={"triples": [triple]})


def uploading(client, number):
    return client.post("/api/documents", files={"file": (f"memo{number}.md", f"# memo{number}\n\nOn topic{number}.")})


def searching(client, _):
    return client.post("/api/chat", json={"question": "what do the documents say on topic0?"})


def fault(response):
    body = response.json()
    return isinstance(body, dict) and (body.get("error") or body.get("reason"))


def outcome(response):
    """`ok`, or the code of the error or refusal."""
    return found["code"] if (found := fault(response)) else "ok"


class Load:
    def __init__(self):
        self.outcomes, self.acknowledged, self.messages = defaultdict(list), defaultdict(dict), set()

    def call(self, kind, act, client, number):
        try:
            response = act(client, number)
        except (httpx.NetworkError, httpx.RemoteProtocolError):
            return self.outcomes[kind].append("gone")
        if (ended := outcome(response)) == "ok":
            self.acknowledged[kind][number] = response.json()
        else:
            self.messages.add(fault(response)["message"])
        return self.outcomes[kind].append(ended)

    def until(self, times=USERS_OF_A_KIND + 1, **wanted):
        """Waits until each kind of call has ended so, several times in a row, from now on."""
        before = {kind: len(self.outcomes[kind]) for kind in wanted}
        try:
            eventually(lambda: all(self.outcomes[k][before[k] :][-times:] == [v] * times for k, v in wanted.items()))
        except AssertionError:
            raise AssertionError((wanted, self.seen, self.messages)) from None

    @property
    def seen(self):
        return {kind: set(ended) for kind, ended in self.outcomes.items()}


@contextmanager
def load_on(served, token, pause=0.02, **kinds):
    load, done, numbers = Load(), Event(), count()

    def user(kind):
        with httpx.Client(base_url=served.url, headers=bearer(token), timeout=PATIENCE) as client:
            while not done.wait(pause):
                load.call(kind, kinds[kind], client, next(numbers))

    with ThreadPoolExecutor(len(kinds) * USERS_OF_A_KIND) as threads:
        users = [threads.submit(user, kind) for kind in kinds for _ in range(USERS_OF_A_KIND)]
        try:
            yield load
        finally:
            done.set()
    for each in users:
        each.result()
    assert not (found := tracebacks(served)), found[0]


def tracebacks(served):
    lines = [line for line in served.log.read_text().splitlines() if "Traceback" in line]
    return [json.loads(line)["traceback"] if line.startswith("{") else line for line in lines]
