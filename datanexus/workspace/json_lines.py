"""Records in JSON Lines, or in one JSON array."""

import json
import re
from collections.abc import Iterator
from typing import Any

from datanexus.errors import InputError

_ARRAY = re.compile(r'\s*\[\s*[{\]"]')


def json_records(text: str) -> Iterator[tuple[int, Any]]:
    """Each with its line, or its place in the array. A line that is not JSON comes as its error, and the rest go on."""
    if _ARRAY.match(text):
        whole = _parsed(text)
        yield from enumerate(whole if isinstance(whole, list) else [whole], 1)
        return
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if line.strip():
            yield number, _parsed(line)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        return InputError("cli.bad_json", cause=error)
