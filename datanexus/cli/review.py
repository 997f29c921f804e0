"""`review …`: the stewards' queue."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from datanexus.cli.session import MAX_LISTED, As, Json, Limit, opened, print_json, print_table, progress, tell
from datanexus.ontology.proposal import ProposalKind

if TYPE_CHECKING:
    from datanexus.stores.ledger.queue import Item

Ids = Annotated[list[int], typer.Argument(metavar="ID…")]
Once = Annotated[bool, typer.Option("--once", help="Settle the waiting triples, but add no synonym.")]

app = typer.Typer()
review = typer.Typer(help="Work the stewards' queue.", no_args_is_help=True)
app.add_typer(review, name="review")


@review.command("list")
def list_items(
    context: typer.Context, kind: ProposalKind | None = None, limit: Limit = 50, as_json: Json = False, user: As = None
) -> None:
    """List the open items, those with most waiting on them first. With --json, one a line."""
    with opened(context, user) as nexus:
        items, backlog = nexus.review.items(kind, limit=limit), nexus.review.backlog()
    if as_json:
        for item in items:
            print_json(_flat(item))
        return
    if items:
        rows = ((i.id, i.proposal.kind, i.proposal.title, i.proposal.weight, _grounds(i)) for i in items)
        print_table(("id", "kind", "item", "waiting", "why"), rows)
    else:
        tell("review.empty")
    if backlog.drafts_decided:
        tell("review.draft_share", decided=backlog.drafts_decided, share=backlog.drafts_unchanged)


@review.command()
def approve(context: typer.Context, ids: Ids, once: Once = False, user: As = None) -> None:
    """Approve items. A doubtful name becomes a synonym of its best candidate."""
    _decide(context, user, ids, action="approve", once=once)


@review.command()
def remap(context: typer.Context, item_id: int, term: str, once: Once = False, user: As = None) -> None:
    """Say which term a doubtful name means, by id, URN or label."""
    _decide(context, user, [item_id], action="remap", term=term, once=once)


@review.command()
def create(
    context: typer.Context,
    item_id: int,
    label: Annotated[str | None, typer.Option(help="If not the name itself.")] = None,
    broader: Annotated[str | None, typer.Option(metavar="TERM")] = None,
    definition: str | None = None,
    user: As = None,
) -> None:
    """Make a new term of a doubtful name."""
    _decide(context, user, [item_id], action="create", text=label, term=broader, definition=definition)


@review.command()
def correct(context: typer.Context, item_id: int, text: str, user: As = None) -> None:
    """Approve a draft with other wording, or an answer with other SQL."""
    _decide(context, user, [item_id], action="correct", text=text)


@review.command()
def reject(context: typer.Context, ids: Ids, user: As = None) -> None:
    """Reject items, and the triples that wait on them."""
    _decide(context, user, ids, action="reject")


@review.command()
def undo(context: typer.Context, item_id: int, user: As = None) -> None:
    """Take a decision back, with the synonym and the facts that it added."""
    with opened(context, user) as nexus:
        nexus.review.undo(item_id)
    tell("review.undone", id=item_id)


@review.command()
def trail(context: typer.Context, item_id: Annotated[int | None, typer.Argument()] = None) -> None:
    """Show who decided what, and when."""
    with opened(context) as nexus:
        entries = nexus.review.trail(item_id)
    rows = ((f"{e.at:%Y-%m-%d %H:%M}", e.actor, e.action, e.subject, e.detail["title"]) for e in entries)
    print_table(("UTC", "steward", "decision", "id", "item"), rows)


@review.command()
def words(context: typer.Context, limit: Limit = 20) -> None:
    """List the unknown words that most often stopped a question or a triple."""
    with opened(context) as nexus:
        asked = [(each.word, each.count, "questions") for each in nexus.words.missing(limit)]
        submitted = [(name, count, "triples") for name, count in nexus.triples.candidate_terms(limit)]
    print_table(("word", "times", "in"), asked + submitted)


@review.command()
def teach(context: typer.Context, word: str, term: str, user: As = None) -> None:
    """Make a word a synonym of a term, and see how many questions that fixes."""
    with opened(context, user) as nexus:
        tell("review.taught", **vars(nexus.words.teach(word, term)))


@review.command()
def draft(
    context: typer.Context, limit: Annotated[int, typer.Option(min=1, max=MAX_LISTED, help="Terms to draft for.")] = 50
) -> None:
    """Have the model draft definitions, synonyms and translations for bare terms."""
    with opened(context) as nexus:
        tell("review.drafted", count=nexus.review.draft(limit, progress))


def _decide(context: typer.Context, user: str | None, ids: Sequence[int], **decision: Any) -> None:
    from datanexus.review.rulings import Decision

    with opened(context, user) as nexus:
        decided = nexus.review.decide([Decision(each, **decision) for each in dict.fromkeys(ids)])
    tell("review.decided", items=len(decided.items), released=decided.released)


def _flat(item: "Item") -> dict[str, Any]:
    return {"id": item.id, **vars(item.proposal), "opened_at": item.opened_at}


def _grounds(item: "Item") -> str:
    return "\n".join(filter(None, (item.proposal.detail.get("reason"), *item.proposal.evidence)))
