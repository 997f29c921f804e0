"""`sql`, `check`, `verify`, `verified` and `doctor`."""

from typing import Annotated, Any

import typer

from datanexus.cli.asking import finish, previous_of
from datanexus.cli.session import As, Batch, Json, Today, opened, print_json, print_table, printable, run_batch, tell
from datanexus.errors import InputError

app = typer.Typer()


@app.command()
def sql(
    context: typer.Context,
    query: Annotated[str, typer.Argument(help="One SELECT.")],
    user: As = None,
    as_json: Json = False,
) -> None:
    """Run semantic or plain SQL through the warehouse gate."""
    with opened(context, user) as nexus:
        finish(nexus.queries.sql(query), as_json)


@app.command()
def check(
    context: typer.Context,
    question: Annotated[str, typer.Argument(help="The question that the SQL should answer.")] = "",
    query: Annotated[str | None, typer.Option("--sql", help="The SQL to judge.")] = None,
    today: Today = None,
    user: As = None,
    batch: Batch = None,
    as_json: Json = False,
) -> None:
    """Judge SQL written elsewhere. A batch line is {"question", "sql", "today"?, "previous"?}."""
    if (query is None) == (batch is None):
        raise InputError("queries.sql_or_batch")
    with opened(context, user) as nexus:

        def reply(line: dict[str, Any]) -> Any:
            return nexus.queries.check(line["question"], line["sql"], line.get("today") or today, previous_of(line))

        if batch:
            run_batch(batch, ["question", "sql"], reply)
            return
        checked = nexus.queries.check(question, query or "", today)
    if as_json:
        print_json(checked)
    else:
        print(checked.verdict, *(printable(f"{each.rule}: {each.message}") for each in checked.findings), sep="\n")
    raise typer.Exit(1 if checked.verdict == "fail" else 0)


@app.command()
def verify(
    context: typer.Context,
    question: Annotated[str, typer.Argument(help="The question, as a user would ask it.")],
    query: Annotated[str, typer.Option("--sql", help="The SQL, plain or semantic, that answers it.")],
    force: Annotated[bool, typer.Option("--force", help="Record it even if a check fails. It must still run.")] = False,
    today: Today = None,
    user: As = None,
) -> None:
    """Record a verified question. It, and its variants with other values or periods, then need no model."""
    with opened(context, user) as nexus:
        nexus.queries.verify(question, query, today, force=force)
    tell("queries.recorded")


@app.command()
def verified(
    context: typer.Context,
    forget: Annotated[str | None, typer.Option(metavar="QUESTION", help="Remove this one first.")] = None,
    as_json: Json = False,
) -> None:
    """List the verified questions. Exits with 1 if a change to the ontology has put any out of use."""
    with opened(context) as nexus:
        if forget:
            nexus.queries.forget(forget)
        listed = nexus.queries.verified()
    if as_json:
        print_json(listed)
    else:
        rows = ((e.question, e.sql, e.verified_by, "\n".join(fault.message for fault in e.broken)) for e in listed)
        print_table(["Question", "SQL", "Verified by", "Out of use because"], rows)
    raise typer.Exit(1 if any(each.broken for each in listed) else 0)


@app.command()
def doctor(context: typer.Context, as_json: Json = False) -> None:
    """Try each configured service, and say what to fix. Exits with 1 if any fails."""
    from datanexus.server.oidc import SignIn

    with opened(context) as nexus:
        server = nexus.stores.settings.server
        sign_in = {"sign-in": SignIn(server.oidc, server.public_url or "", "doctor").start} if server.oidc else {}
        found = nexus.doctor.examine(sign_in)
    if as_json:
        print_json(found)
    else:
        print_table(["Part", "State"], ((each.part, each.fault or "ok") for each in found))
    raise typer.Exit(1 if any(each.fault for each in found) else 0)
