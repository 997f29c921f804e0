"""`ask` and `chat`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from datanexus.cli.session import As, Batch, Json, Today, opened, print_json, run_batch
from datanexus.errors import InputError
from datanexus.messages import say

if TYPE_CHECKING:
    from datanexus.answer import Answer

Area = Annotated[str | None, typer.Option(help="The subject area whose tables and words come first.")]

app = typer.Typer()


@app.command()
def ask(
    context: typer.Context,
    question: Annotated[str | None, typer.Argument()] = None,
    today: Today = None,
    user: As = None,
    area: Area = None,
    batch: Batch = None,
    as_json: Json = False,
) -> None:
    """Answer a question. A batch line is {"question", "today"?, "previous"?: [earlier questions]}."""
    if (question is None) == (batch is None):
        raise InputError("cli.question_or_batch")
    with opened(context, user) as nexus:

        def reply(line: dict[str, Any]) -> dict[str, Any]:
            day = line.get("today") or today
            return nexus.ask(line["question"], day, previous=previous_of(line), area=area).to_json()

        if batch:
            run_batch(batch, ["question"], reply)
        else:
            finish(nexus.ask(question or "", today, area=area), as_json)


@app.command()
def chat(context: typer.Context, today: Today = None, user: As = None, area: Area = None) -> None:
    """Hold a conversation. Follow-ups build on what came before; a number picks an option; Ctrl-D ends it."""
    from datanexus.cli.showing import show

    with opened(context, user) as nexus:
        print(say("cli.welcome", nexus.stores.settings.language))
        conversation: str | None = None
        options: dict[str, str] = {}
        while (line := _prompt()) is not None:
            try:
                answer = nexus.ask(options.get(line, line), today, conversation=conversation, area=area)
            except InputError as error:
                print(error)
                continue
            show(answer)
            conversation, options = answer.conversation, {str(n): each for n, each in enumerate(answer.options, 1)}


def previous_of(line: dict[str, Any]) -> list[str]:
    previous = line.get("previous") or []
    if not isinstance(previous, list) or not all(isinstance(each, str) for each in previous):
        raise InputError("cli.bad_previous")
    return previous


def finish(answer: "Answer", as_json: bool) -> None:
    """Prints an Answer, and exits with 1 if the question went unanswered, or with 2 if the settings are why."""
    from datanexus.answer import BadInput
    from datanexus.cli.showing import show

    if as_json:
        print_json(answer.to_json())
    else:
        show(answer)
    if answer.status != "answered":
        raise typer.Exit(2 if isinstance(answer.reason, BadInput) else 1)


def _prompt() -> str | None:
    try:
        line = ""
        while not line:
            line = input("\n> ").strip()
    except (EOFError, KeyboardInterrupt):
        return None
    return None if line in ("exit", "quit") else line
