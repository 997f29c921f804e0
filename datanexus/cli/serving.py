"""Serving, backup and restore."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from datanexus.cli.session import As, Json, Limit, opened, print_json, print_table, tell, workspace
from datanexus.errors import InputError
from datanexus.messages import say

app = typer.Typer()


@app.command()
def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 lets other machines in.")] = "127.0.0.1",
    tenant: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=DIR", help="Serve this workspace under /t/NAME. Repeat it for each tenant."),
    ] = None,
) -> None:
    """Serve the workspace over HTTP. Every caller needs a token from `user add`, or an OIDC sign-in."""
    from datanexus.server import running

    pairs = [given.partition("=") for given in tenant or ()]
    tenants = {name: Path(folder) for name, _, folder in pairs if folder}
    if len(tenants) != len(pairs):
        raise InputError("operations.tenant_form")
    running.serve(tenants or workspace(context), host, port, ready=_announce)


@app.command()
def mcp(context: typer.Context, user: As = None) -> None:
    """Serve MCP over standard input and output, as the holder of DATANEXUS_TOKEN or as the user that --as names."""
    token = os.environ.get("DATANEXUS_TOKEN", "").strip()
    if not (user or token):
        raise InputError("server.agent_unnamed")
    from datanexus.server.agents import stdio

    stdio.serve(workspace(context), user, token)


@app.command()
def audit(
    context: typer.Context,
    user: Annotated[str | None, typer.Option(help="Only what this user did.")] = None,
    limit: Limit = 50,
    as_json: Json = False,
) -> None:
    """Show who asked, queried and decided what, latest first."""
    with opened(context) as nexus:
        events = nexus.operations.audit(user, limit)
    if as_json:
        print_json(events)
        return
    rows = [
        (f"{each.at:%F %T}", each.actor, each.action, each.subject, json.dumps(each.detail, ensure_ascii=False))
        for each in events
    ]
    print_table(("UTC", "user", "action", "subject", "detail"), rows)


@app.command()
def backup(context: typer.Context, file: Annotated[Path, typer.Argument(help="The file to create.")]) -> None:
    """Copy the ledger to one file, while it is in use: users, facts, edits, documents, conversations and the audit."""
    with opened(context) as nexus:
        tell("operations.backed_up", rows=nexus.operations.backup(file), file=file)


@app.command()
def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A file that `backup` wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Discard what the ledger holds now.")] = False,
) -> None:
    """Fill the ledger from a backup, of SQLite or PostgreSQL alike. Stop the servers first."""
    with opened(context) as nexus:
        tell("operations.restored", rows=nexus.operations.restore(file, replace=replace), file=file)


def _announce(url: str) -> None:
    print(say("server.listening", "en", url=url), flush=True)
