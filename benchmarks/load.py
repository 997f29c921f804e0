"""Users on `POST /api/chat`, each asking once a second: `python -m benchmarks.load [--seconds 60] [--users 200]`.

The server runs on the demo with default settings, and every question is written to its ledger. In the second half,
further users keep questions waiting on a stand-in model that takes ten seconds. Times count from the moment at which
a question was due, so a server that falls behind cannot hide it. No answer is kept, but the server does keep recent
questions' plans, and results for 30 seconds: the table counts the answers whose rows came from that cache.
"""

import argparse
import asyncio
import json
import random
from dataclasses import dataclass
from datetime import date, timedelta
from importlib import import_module
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import aiohttp
import uvloop
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.demo_questions import ABOUT_DATA, ABOUT_TERMS
from benchmarks.timing import percentile, report
from datanexus import Nexus
from datanexus.demo import create
from tests.models import Reply, scripted
from tests.serving import bearer, server_process

MODEL_USERS = 20
MODEL_SECONDS = 10
FOR_THE_MODEL = "지역별 순매출의 왜도와 첨도는?"
QUESTIONS = [*ABOUT_DATA, *ABOUT_TERMS]

dice = random.Random(7)


@dataclass(frozen=True)
class Sample:
    due: float
    first_ms: float
    whole_ms: float
    answer: dict[str, Any]


async def ask(http: aiohttp.ClientSession, token: str, question: str, due: float, today: str | None = None) -> Sample:
    first, answer = float("inf"), {}
    try:
        headers = bearer(token) | {"Accept": "text/event-stream"}
        async with http.post("/api/chat", json={"question": question, "today": today}, headers=headers) as response:
            await response.content.readline()
            first = perf_counter()
            answer = json.loads((await response.content.read()).rpartition(b"\ndata: ")[2])
    except (aiohttp.ClientError, TimeoutError, ValueError):
        pass
    return Sample(due, (first - due) * 1000, (perf_counter() - due) * 1000, answer)


async def user(http: aiohttp.ClientSession, token: str, start: float, seconds: int, days: int) -> list[Sample]:
    samples, offset = [], dice.random()
    for due in (start + offset + second for second in range(seconds)):
        await asyncio.sleep(due - perf_counter())
        today = date.today() - timedelta(dice.randrange(days))
        samples.append(await ask(http, token, dice.choice(QUESTIONS), due, today.isoformat()))
    return samples


async def model_user(http: aiohttp.ClientSession, token: str, start: float) -> None:
    await asyncio.sleep(start + dice.random() * 2 - perf_counter())
    while True:
        await asyncio.gather(ask(http, token, FOR_THE_MODEL, perf_counter()), asyncio.sleep(1))


async def process(http: aiohttp.ClientSession, admin: str) -> dict[str, float]:
    async with http.get("/metrics", headers=bearer(admin)) as response:
        families = text_string_to_metric_families(await response.text())
    return {sample.name: sample.value for family in families for sample in family.samples}


async def run(url: str, admin: str, tokens: list[str], seconds: int, days: int) -> None:
    async with aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0)) as http:
        for question in QUESTIONS:
            assert (await ask(http, admin, question, 0)).answer.get("status") == "answered", question
        before, start = await process(http, admin), perf_counter()
        half = start + seconds / 2
        waiting = [asyncio.create_task(model_user(http, token, half)) for token in tokens[:MODEL_USERS]]
        by_user = await asyncio.gather(*(user(http, token, start, seconds, days) for token in tokens[MODEL_USERS:]))
        after = await process(http, admin)
        for task in waiting:
            task.cancel()
    samples = [sample for each in by_user for sample in each]
    rows = [
        row("alone", [each for each in samples if each.due < half]),
        row("beside a slow model", [each for each in samples if each.due >= half]),
        row("all", samples),
    ]
    report(("", "asked", "errors", "cached", "median ms", "P95 ms", "first event P95 ms"), rows)
    cpu = 1000 * (after["process_cpu_seconds_total"] - before["process_cpu_seconds_total"]) / len(samples)
    memory, held = after["process_resident_memory_bytes"] / 2**20, after["datanexus_questions_in_progress"]
    report(
        ("distinct questions", "server CPU ms each", "server MB", "on the model"),
        [(len(QUESTIONS), cpu, memory, int(held))],
    )


def row(name: str, samples: list[Sample]) -> tuple[object, ...]:
    whole, first = [each.whole_ms for each in samples], [each.first_ms for each in samples]
    errors = sum(each.answer.get("status") != "answered" for each in samples)
    cached = sum(each.answer.get("cache_age") is not None for each in samples)
    return name, len(samples), errors, cached, percentile(whole, 50), percentile(whole, 95), percentile(first, 95)


def slow_model(line: Connection) -> None:
    """It has a process of its own, where its work does not hold up the clients that are being timed."""
    with scripted() as model:
        import_module("openai.types.chat")
        model.otherwise = lambda _: Reply("No.", delay=MODEL_SECONDS)
        line.send(model.settings())
        line.recv()


def main(users: int, seconds: int, days: int, settings: str) -> None:
    ours, theirs = Pipe()
    Process(target=slow_model, args=(theirs,), daemon=True).start()
    with TemporaryDirectory() as scratch:
        create(root := Path(scratch))
        with (root / "datanexus.yaml").open("a", encoding="utf-8") as file:
            file.write(ours.recv() + settings)
        with Nexus.open(root) as nexus:
            admin = nexus.users.add("admin", "admin").token
            tokens = [nexus.users.add(f"user{number}").token for number in range(MODEL_USERS + users)]
        with server_process(root) as served:
            uvloop.run(run(served.url, admin, tokens, seconds, days))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--days", type=int, default=1, help="Ask as of so many days, which makes repeats rarer.")
    parser.add_argument("--settings", default="", help="More settings, such as 'warehouse: {cache_seconds: 0}'.")
    main(**vars(parser.parse_args()))
