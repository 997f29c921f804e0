"""Writes the command and settings references from the code: `python -m scripts.reference`."""

from collections.abc import Iterator
from importlib import import_module
from inspect import cleandoc
from pathlib import Path
from typing import Any, get_args

import typer
from pydantic import BaseModel, SecretStr
from pydantic.fields import FieldInfo
from pydantic_core import to_json

from datanexus.cli import app
from datanexus.settings import Settings

DOCS = Path(__file__).parents[1] / "docs"
GATES = ("router", "skos", "cq", "benchmark")
COMMANDS = """\
# Commands

This page is generated from `--help` by `make reference`.

`-w WORKSPACE` goes before the command's name, and defaults to the current folder. The exit status is 0 when done,
1 when a check failed or a question went unanswered, and 2 on bad input or settings. `--batch FILE` reads JSON Lines
and prints one JSON line for each, in the same order; a bad line gets an error line in its place.
`datanexus --version` prints the version.
"""
SETTINGS = """\
# Settings

This page is generated from the code by `make reference`.

The settings are in `datanexus.yaml`. Only `language` is required. `${NAME}` reads the environment, so that no secret
stands in the file. `[]` marks an item of a list.

| Key | Default | Meaning |
|---|---|---|"""


def programs() -> dict[str, Any]:
    """Each program's tree of commands, by the words that start it."""
    gates = {f"python -m datanexus.{gate}": import_module(f"datanexus.{gate}.__main__").app for gate in GATES}
    return {name: typer.main.get_command(each) for name, each in ({"datanexus": app} | gates).items()}


def pages() -> dict[Path, str]:
    commands = (line for name, each in programs().items() for line in _command(name, each))
    return {
        DOCS / "commands.md": "\n".join((COMMANDS, *commands)),
        DOCS / "settings.md": "\n".join((SETTINGS, *_section("", Settings), "")),
    }


def _command(name: str, command: Any) -> Iterator[str]:
    if subcommands := getattr(command, "commands", None):
        for word, each in subcommands.items():
            yield from _command(f"{name} {word}", each)
        return
    options = [each for each in command.params if each.param_type_name == "option"]
    arguments = [_argument(each) for each in command.params if each not in options]
    yield from (f"## `{' '.join((name, *arguments))}`", "", cleandoc(command.help), "")
    for each in options:
        default = "" if each.default in (None, False, ()) else f" Default: `{each.default}`."
        yield f"- `{', '.join(each.opts + each.secondary_opts)}`: {each.help or ''}{default}".rstrip(": ")
    yield from [""] if options else []


def _argument(parameter: Any) -> str:
    word = parameter.name.upper() + ("…" if parameter.nargs == -1 else "")
    return word if parameter.required else f"[{word}]"


def _section(prefix: str, model: type[BaseModel]) -> Iterator[str]:
    for name, field in model.model_fields.items():
        inner = next((t for t in (field.annotation, *get_args(field.annotation)) if _is_model(t)), None)
        if field.description:
            yield f"| `{prefix}{name}` | {_default(field)} | {field.description} |"
        elif inner is None:
            raise ValueError(f"The setting {prefix}{name} has no description.")
        if inner and name != "judge":
            yield from _section(f"{prefix}{name}{'[]' if ... in get_args(field.annotation) else ''}.", inner)


def _is_model(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    value = value.get_secret_value() if isinstance(value, SecretStr) else value
    if value in (None, (), {}, frozenset()) or isinstance(value, BaseModel):
        return ""
    value = sorted(value) if isinstance(value, frozenset) else value
    return f"`{value if isinstance(value, str) else to_json(value).decode()}`"


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
