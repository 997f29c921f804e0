"""`triples …` and `docs extract`."""

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from datanexus.cli.session import As, Json, Limit, opened, print_json, print_table, printable, progress, tell
from datanexus.messages import say

if TYPE_CHECKING:
    from datanexus.enforcer.triple_file import BadLine
    from datanexus.ontology.triple import Verdict

SHOWN = 50
DryRun = Annotated[bool, typer.Option("--dry-run", help="Judge, but change nothing.")]

app = typer.Typer()
triples = typer.Typer(help="Judge triples against the glossary, and look at the facts.", no_args_is_help=True)
app.add_typer(triples, name="triples")


@triples.command()
def submit(context: typer.Context, file: Path, dry_run: DryRun = False, as_json: Json = False, user: As = None) -> None:
    """Store, queue or reject each triple of a JSON Lines, CSV or xlsx file."""
    with opened(context, user) as nexus:
        _report(nexus.triples.submit_file(file, dry_run=dry_run), dry_run, as_json)


def extract(
    context: typer.Context,
    documents: Annotated[list[str] | None, typer.Argument(help="All of them, if none is named.")] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Extract triples from documents and send them through the enforcer."""
    with opened(context) as nexus:
        extraction = nexus.triples.extract(documents or (), dry_run=dry_run, track=progress)
    _report(extraction.verdicts, dry_run, as_json)
    if extraction.dropped and not as_json:
        tell("enforcer.unquoted", count=extraction.dropped)


@triples.command()
def facts(
    context: typer.Context,
    name: str,
    ended: Annotated[bool, typer.Option("--history", help="Also superseded and retracted facts.")] = False,
    as_json: Json = False,
    user: As = None,
) -> None:
    """List the facts about a term, a named row or an identifier."""
    with opened(context, user) as nexus:
        found, ontology = nexus.triples.facts(name, ended=ended), nexus.ontology
    if as_json:
        return print_json(found)
    verbs = {iri: term.label(ontology.settings.language) for iri, term in ontology.glossary.predicates.items()}
    columns = ("valid_from", "valid_to", "document", "approved_by", "state")
    rows = (
        (f.id, f.subject_label, verbs.get(f.predicate, f.predicate), f.object_label, *(getattr(f, c) for c in columns))
        for f in found
    )
    return print_table(("id", "subject", "predicate", "object", *columns), rows)


@triples.command()
def retract(context: typer.Context, fact_id: int, user: As = None) -> None:
    """Take a fact out of use. It stays in the history."""
    with opened(context, user) as nexus:
        nexus.triples.retract(fact_id)
    tell("enforcer.retracted", id=fact_id)


@triples.command()
def rejected(context: typer.Context, limit: Limit = SHOWN, as_json: Json = False) -> None:
    """List the latest rejected triples, with the reasons."""
    with opened(context) as nexus:
        found = nexus.triples.rejections(limit)
    if as_json:
        return print_json(found)
    return print_table(("triple", "reason"), ((each.triple, each.reason) for each in found))


def _report(results: "Iterable[Verdict | BadLine]", dry_run: bool, as_json: bool) -> None:
    from datanexus.enforcer.triple_file import BadLine

    tally: Counter[str] = Counter()
    shown: list[Verdict] = []
    for result in results:
        tally["bad" if isinstance(result, BadLine) else result.action] += 1
        if isinstance(result, BadLine):
            print(printable(say("enforcer.bad_line", "en", line=result.line, cause=result.error)), file=sys.stderr)
        elif as_json:
            print_json(result)
        elif len(shown) < SHOWN:
            shown.append(result)
    if not as_json:
        _summarise(shown, tally, dry_run)
    if tally["bad"]:
        raise typer.Exit(2)


def _summarise(shown: "list[Verdict]", tally: Counter[str], dry_run: bool) -> None:
    rows = ((each.subject, each.predicate, each.object, each.status, each.reason) for each in shown)
    if shown:
        print_table(("subject", "predicate", "object", "verdict", "reason"), rows)
    if tally.total() - tally["bad"] > SHOWN:
        tell("enforcer.more_verdicts", count=SHOWN)
    summary = "enforcer.dry_summary" if dry_run else "enforcer.summary"
    tell(summary, stored=tally["STORE"], queued=tally["QUEUE"], discarded=tally["DISCARD"])
