"""Records in JSON Lines, or in one JSON array."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from datanexus.errors import InputError
from datanexus.workspace.text import read_text

_ARRAY = re.compile(r'\s*\[\s*[{\]"]')
_NOT_SPACE = re.compile(r"\S")


def json_records(text: str) -> Iterator[tuple[int, Any]]:
    """Each with its line, or its place in the array. A line that is not JSON comes as its error, and the rest go on."""
    if _ARRAY.match(text):
        whole = _parsed(text)
        yield from enumerate(whole if isinstance(whole, list) else [whole], 1)
        return
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if line.strip():
            yield number, _parsed(line)


def json_values(path: Path) -> list[Any]:
    """The values of a file, one after another and however they are indented. An array gives its items."""
    text, decoder, values = read_text(path), json.JSONDecoder(), []
    start = _NOT_SPACE.search(text)
    try:
        while start:
            value, end = decoder.raw_decode(text, start.start())
            values += value if isinstance(value, list) else [value]
            start = _NOT_SPACE.search(text, end)
    except (ValueError, RecursionError) as error:
        raise InputError("files.bad_json", file=path, cause=error) from None
    return values


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        return InputError("cli.bad_json", cause=error)
