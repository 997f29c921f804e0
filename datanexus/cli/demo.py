"""The demo."""

import shlex
from dataclasses import replace
from pathlib import Path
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
            print(f"\n{say('demo.invitation', 'en', address=address, token=token, question=SAMPLES[0])}", flush=True)

        running.serve(folder, port=port, ready=invite, log_requests=False)
