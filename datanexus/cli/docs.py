"""`docs …`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from datanexus.cli.session import As, Batch, Json, opened, print_json, print_table, printable, progress, run_batch, tell
from datanexus.cli.triples import extract
from datanexus.errors import InputError
from datanexus.messages import say

EXCERPT_CHARACTERS = 300

app = typer.Typer()
docs = typer.Typer(help="Add documents, and search them.", no_args_is_help=True)
app.add_typer(docs, name="docs")


@docs.command()
def add(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(help="Files, or folders of them.")],
    collection: Annotated[str | None, typer.Option(help="The collection to put them in.")] = None,
    as_json: Json = False,
    user: As = None,
) -> None:
    """Add or update Markdown, text, PDF, DOCX, HWPX, HTML, CSV, xlsx, and 법제처 XML or JSON files.

    A file that cannot be read is named and skipped. The exit status is 2 only if none could be read.
    """
    with opened(context, user) as nexus:
        outcomes = nexus.docs.add(paths, collection, progress)
    read = [each for each in outcomes if each.status != "skipped"]
    if not outcomes:
        raise InputError("documents.no_files")
    if as_json:
        print_json(outcomes)
    elif read:
        print_table(("Document", "Status", "Passages"), ((each.document, each.status, each.passages) for each in read))
    for reason in filter(None, (each.reason for each in outcomes)):
        print(printable(say("documents.skipped", "en", reason=reason)), file=sys.stderr)
    for warning in (warning for each in outcomes for warning in each.warnings):
        print(printable(warning), file=sys.stderr)
    if not read:
        raise typer.Exit(2)


@docs.command("list")
def list_documents(context: typer.Context, as_json: Json = False, user: As = None) -> None:
    """List the documents."""
    with opened(context, user) as nexus:
        listed = nexus.docs.list()
    if as_json:
        return print_json(listed)
    rows = ((each.name, each.kind, each.collection, each.passages, each.added_at.date()) for each in listed)
    return print_table(("Document", "Kind", "Collection", "Passages", "Added"), rows)


@docs.command()
def remove(context: typer.Context, name: str, user: As = None) -> None:
    """Remove a document, its links, and the facts that were extracted from it."""
    with opened(context, user) as nexus:
        document = nexus.docs.remove(name)
    tell("documents.removed_document", name=printable(document.name), count=document.passages)


@docs.command()
def search(
    context: typer.Context,
    query: Annotated[str | None, typer.Argument()] = None,
    limit: Annotated[int, typer.Option("-k", help="How many passages.")] = 5,
    batch: Batch = None,
    as_json: Json = False,
    user: As = None,
) -> None:
    """Find passages, best first. A batch line is {"question"}."""
    if (query is None) == (batch is None):
        raise InputError("cli.question_or_batch")
    with opened(context, user) as nexus:
        if batch:
            return run_batch(batch, ["question"], lambda line: nexus.docs.search(line["question"], limit).to_json())
        found = nexus.docs.search(query or "", limit)
    if as_json:
        print_json(found.to_json())
    else:
        if found.citations:
            rows = ((each.document, each.locator, each.text[:EXCERPT_CHARACTERS]) for each in found.citations)
            print_table(("Document", "Locator", "Text"), rows)
        for note in found.notes:
            print(printable(note))
    if not found.citations:
        raise typer.Exit(1)
    return None


docs.command()(extract)
