"""Commands that set a workspace up, and check it."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from datanexus.cli.session import tell

app = typer.Typer()


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    database: Annotated[str | None, typer.Option(metavar="URL")] = None,
    language: Annotated[Literal["ko", "en"], typer.Option()] = "ko",
) -> None:
    """Create a workspace, with a glossary and bindings drafted from the database."""
    from datanexus.catalog.drafting.survey import Scope
    from datanexus.catalog.founding import found

    made = found(folder, database, language, Scope())
    tell("onboarding.founded", folder=folder, **vars(made))
