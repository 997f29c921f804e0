"""What every command shares: the workspace, the flags, and the ways to print."""

import atexit
import gc
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from datanexus.errors import InputError, NexusError, Problem, disk_fault
from datanexus.messages import say

if TYPE_CHECKING:
    from datanexus.nexus import Nexus

SHOWN_OF_A_KIND = 20
MAX_LISTED = 10_000_000
T = TypeVar("T")
Workspace = Annotated[Path, typer.Option("--workspace", "-w", help="The workspace's folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
As = Annotated[str | None, typer.Option("--as", metavar="USER", help="Act with this user's role and data policies.")]
Limit = Annotated[int, typer.Option(min=1, max=MAX_LISTED, help="The most to list.")]
Batch = Annotated[Path | None, typer.Option(help="Read JSON Lines and print one JSON line for each.")]
Today = Annotated[str | None, typer.Option(metavar="DATE", help="The day that relative dates are read against.")]


def program() -> typer.Typer:
    return typer.Typer(
        add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )


def workspace(context: typer.Context) -> Path:
    return Path(context.find_root().params["workspace"])


@contextmanager
def opened(context: typer.Context, user: str | None = None) -> Iterator["Nexus"]:
    from datanexus.nexus import Nexus

    with Nexus.open(workspace(context)) as nexus:
        yield nexus.acting_as(user) if user else nexus


def tell(key: str, /, **params: object) -> None:
    print(say(key, "en", **params))


def print_json(value: Any) -> None:
    """One line. Takes dataclasses, dates and models as well as plain values."""
    from pydantic_core import to_json

    print(to_json(value, inf_nan_mode="null").decode())


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table()
    for name in header:
        table.add_column(Text(name), overflow="fold")
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(str(cell))) for cell in row))
    Console().print(table)


def print_problems(problems: Sequence[Problem]) -> None:
    """Every error, and the first few warnings of each kind."""
    shown: Counter[str] = Counter()
    for each in problems:
        shown[each.message.key] += each.severity == "warning"
        if shown[each.message.key] <= SHOWN_OF_A_KIND or each.severity == "error":
            print(printable(say(f"validation.{each.severity}", "en", problem=each.text())))
    if hidden := sum(max(0, count - SHOWN_OF_A_KIND) for count in shown.values()):
        tell("validation.more_warnings", count=hidden)


def progress(work: Sequence[T]) -> Iterable[T]:
    """Shows a bar on a terminal, and nothing elsewhere."""
    from rich.console import Console
    from rich.progress import track

    return track(work, "", console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())


def printable(text: str) -> str:
    """Without the control characters by which stored text could drive the terminal."""
    return text.translate(_CONTROLS)


_CONTROLS = dict.fromkeys(code for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t")


def run_batch(path: Path, required: Sequence[str], reply: Callable[[dict[str, Any]], Any]) -> None:
    """A bad line gets an error line in its place, the rest go on, and the exit status is 2."""
    from datanexus.workspace.days import in_one_order
    from datanexus.workspace.json_lines import json_records
    from datanexus.workspace.text import read_text

    failed = False
    lines = dict(json_records(read_text(path)))
    for number, record in zip(lines, in_one_order([*lines.values()], "today"), strict=True):
        try:
            print_json(reply(_request(record, required)))
        except NexusError as error:
            failed = True
            print_json({"error": {"code": error.code, "message": error.text(), "line": number}})
            print(f"{path}:{number}: {error}", file=sys.stderr)
    if failed:
        raise typer.Exit(2)


def _request(request: object, required: Sequence[str]) -> dict[str, Any]:
    if isinstance(request, InputError):
        raise request
    if not isinstance(request, dict) or not all(isinstance(request.get(key), str) for key in required):
        raise InputError("cli.missing_fields", fields=list(required))
    return request


def run(app: typer.Typer) -> None:
    """Runs a command line, giving each kind of error its exit status."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    # Starting up makes many objects and no garbage, and nothing need be collected on the way out.
    gc.set_threshold(200_000, 20, 20)
    atexit.register(gc.freeze)
    # Pydantic would read the metadata of every installed package, in search of plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    try:
        app()
    except NexusError as error:
        print(printable(error.text()), file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
    except OSError as error:
        if not (named := disk_fault(error)):
            raise
        sys.exit(named.text())
