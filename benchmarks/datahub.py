"""How long an edit in DataHub takes to show in a running server's answers, in a workspace that holds a thesaurus.

Run as `python -m benchmarks.datahub THESAURUS.ttl`. DataHub is the tests' double.
"""

import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import sleep

import httpx

from benchmarks.timing import milliseconds, report
from datanexus import Nexus
from tests.datahub.double import TERM, TOKEN, info, running
from tests.glossary.shop import SHOP
from tests.serving import bearer, server_process
from tests.workspaces import write_workspace

EVENTS = 6
START_SECONDS = 5
"""For what a server loads in the background when it starts."""


def delays(thesaurus: Path, root: Path, *, polling: bool) -> list[float]:
    numbers = count()
    with running() as hub:
        link = f"datahub: {{url: '{hub.url}', token: {TOKEN}}}" if polling else "datahub: {}"
        with Nexus.open(write_workspace(root, **SHOP, settings=f"language: ko\n{link}")) as nexus:
            nexus.glossary.import_file(thesaurus)
            nexus.glossary.save()
            headers = bearer(nexus.users.add("datahub", "steward").token)
        with server_process(root) as served, httpx.Client(base_url=served.url, headers=headers, timeout=60) as client:

            def definition() -> str:
                return str(client.post("/api/chat", json={"question": "순매출의 정의는?"}).json()["text"])

            def edit() -> None:
                text = f"정의 {next(numbers)}번"
                event = hub.put(TERM + "056bd25f", info("순매출", text))
                if not polling:
                    client.post("/api/datahub/events", json=event).raise_for_status()
                while text not in definition():
                    sleep(0.05)

            definition()
            sleep(START_SECONDS)
            return milliseconds(edit, EVENTS)


def rows(thesaurus: Path, folder: Path) -> Iterator[tuple[str, float, float, float]]:
    for way in ("webhook", "polling"):
        first, *later = delays(thesaurus, folder / way, polling=way == "polling")
        yield way, first, median(later), max(later)


def main(file: str) -> None:
    with TemporaryDirectory() as folder:
        report(("edit to answer", "first, ms", "later, median ms", "worst ms"), rows(Path(file), Path(folder)))


if __name__ == "__main__":
    main(*sys.argv[1:])
