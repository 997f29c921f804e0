"""The command line. Each module's `app` holds one topic's commands, and imports the engines only when one runs."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from datanexus.cli import (
    asking,
    demo,
    docs,
    engines,
    glossary,
    onboarding,
    queries,
    review,
    serving,
    templates,
    triples,
    users,
)
from datanexus.cli.session import Workspace, program, run

app = program()
for topic in (demo, onboarding, asking, queries, templates, glossary, triples, review, docs, users, engines, serving):
    app.add_typer(topic.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"datanexus {version('datanexus')}")
        raise typer.Exit


@app.callback()
def datanexus(
    workspace: Workspace = Path(),
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Ask about a company's data, terms and documents. DataNexus is right, or says that it cannot answer."""


def main() -> None:
    words = sys.argv[3:] if sys.argv[1:2] in (["-w"], ["--workspace"]) else sys.argv[1:]
    if words[:1] == ["ask"]:
        # Typer builds every command before it runs one, and a question should not wait for sixty others.
        app.registered_groups = [each for each in app.registered_groups if each.typer_instance is asking.app]
    run(app)
