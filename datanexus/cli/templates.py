"""Cypher templates."""

from typing import Annotated

import typer

from datanexus.cli.session import As, Json, opened, print_json, print_table, printable, tell
from datanexus.cli.showing import show
from datanexus.errors import InputError

app = typer.Typer()
templates = typer.Typer()
app.add_typer(templates, name="templates")


@templates.callback(invoke_without_command=True)
def listing(context: typer.Context, json: Json = False) -> None:
    """List, run and check the Cypher templates."""
    if context.invoked_subcommand:
        return
    with opened(context) as nexus:
        listed = nexus.templates.list()
    if json:
        print_json(listed)
    else:
        rows = ((each.id, ", ".join(each.parameters), each.example, each.file or "built in") for each in listed)
        print_table(("id", "parameters", "example", "file"), rows)


@templates.command()
def run(
    context: typer.Context,
    template_id: Annotated[str, typer.Argument(metavar="ID")],
    pairs: Annotated[list[str] | None, typer.Argument(metavar="NAME=VALUE...")] = None,
    json: Json = False,
    user: As = None,
) -> None:
    """Run a template with these parameters."""
    if stray := [pair for pair in pairs or () if "=" not in pair]:
        raise InputError("templates.bad_pair", found=stray[0])
    with opened(context, user) as nexus:
        answer = nexus.templates.run(template_id, dict(pair.split("=", 1) for pair in pairs or ()))
    if json:
        print_json(answer.to_json())
    else:
        show(answer)


@templates.command()
def check(context: typer.Context) -> None:
    """Say why a template's file is left out, and run the examples of the workspace's own."""
    with opened(context) as nexus:
        if problems := nexus.templates.check():
            print(printable("\n".join(problem.text() for problem in problems)))
            raise typer.Exit(1)
        tell("templates.sound", count=len(nexus.templates.list()))
