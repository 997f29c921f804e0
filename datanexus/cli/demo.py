"""The demo."""

import os
import shlex
import sys
from dataclasses import replace
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from datanexus.cli.session import tell
from datanexus.cli.showing import show
from datanexus.messages import say

app = typer.Typer()


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to keep it.")] = Path("datanexus-demo"),
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    serve: Annotated[bool, typer.Option(help="Serve it on this machine afterwards.")] = True,
    browser: Annotated[bool, typer.Option(help="Open the chat page, signed in, when run in a terminal.")] = True,
) -> None:
    """Create the demo workspace, or bring its data up to today; answer a few questions; and serve it."""
    from datanexus.demo import create
    from datanexus.demo.opening import SAMPLES, fill_ledger, new_token
    from datanexus.nexus import Nexus

    create(folder)
    with Nexus.open(folder) as nexus:
        fill_ledger(nexus)
        tell("demo.created", folder=folder, today=nexus.stores.settings.today())
        for question in SAMPLES:
            print(f"\n> {question}")
            answer = nexus.ask(question)
            # The first shows all that an answer holds. More queries would push the token off the screen.
            show(answer if question == SAMPLES[0] else replace(answer, query=None, reading=None))
        print()
        tell("demo.ask_more", folder=shlex.quote(str(folder)))
        token = new_token(nexus) if serve else None
    if token:
        from datanexus.server import running

        def invite(address: str) -> None:
            # A browser never sends a fragment, so no log can come to hold the token.
            link = f"{address}/#token={token}"
            words = say("demo.invitation", "en", link=link, address=address, token=token, question=SAMPLES[0])
            print(f"\n{words}", flush=True)
            if browser and sys.stdout.isatty():
                _open(link)

        running.serve(folder, port=port, ready=invite, log_requests=False)


def _open(link: str) -> None:
    import webbrowser

    # Given a terminal, it would fall back on a text browser, which cannot run the page and would take the screen.
    os.environ.pop("TERM", None)
    # Some browsers' commands return only when their window closes.
    Thread(target=webbrowser.open, args=(link,), daemon=True).start()
