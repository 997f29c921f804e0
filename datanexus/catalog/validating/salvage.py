"""The well-formed part of the bindings, so that one misspelt key does not hide every other problem."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from pydantic import ValidationError

from datanexus.errors import Problem
from datanexus.ontology.bindings import Bindings
from datanexus.workspace.contents import bindings_in, noting
from datanexus.workspace.yaml_file import YamlFile


def salvaged(file: YamlFile, problems: list[Problem]) -> tuple[YamlFile, set[object]]:
    """Adds the file's misfits to `problems`. Also gives the keys that were dropped."""
    with noting(problems):
        bindings_in(file)
        return file, set()
    content, lines = deepcopy(file.content) if isinstance(file.content, dict) else {}, dict(file.lines)
    dropped: set[object] = set()
    while misfits := _misfits(content):
        # The last first, so that the positions of the others stay true.
        for path in sorted({_existing(content, each) for each in misfits}, key=_position, reverse=True):
            if path and _existing(content, path) == path:
                del _at(content, path[:-1])[path[-1]]
                lines = _shifted(lines, path)
                dropped.add(path[-1])
    return YamlFile(file.name, content, lines), dropped


def _misfits(content: dict[Any, Any]) -> list[tuple[Any, ...]]:
    try:
        Bindings.model_validate(content)
    except ValidationError as error:
        return [each["loc"] for each in error.errors()]
    return []


def _existing(content: Any, path: Sequence[Any]) -> tuple[Any, ...]:
    """As much of the path as the content has. Pydantic spells a key that is neither text nor a number as text."""
    if path and isinstance(content, dict):
        for key in (
            [path[0]] if path[0] in content else [each for each in content if path[0] in (str(each), repr(each))]
        ):
            return key, *_existing(content[key], path[1:])
    if path and isinstance(content, list) and isinstance(path[0], int) and path[0] < len(content):
        return path[0], *_existing(content[path[0]], path[1:])
    return ()


def _at(content: Any, path: Sequence[Any]) -> Any:
    return _at(content[path[0]], path[1:]) if path else content


def _position(path: tuple[Any, ...]) -> list[str]:
    return [str(step).zfill(9) for step in path]


def _shifted(lines: dict[tuple[str, ...], int], gone: tuple[Any, ...]) -> dict[tuple[str, ...], int]:
    """The relationships after one that is dropped keep their own lines."""
    if gone[:-1] != ("relationships",) or not isinstance(gone[1], int):
        return lines
    shifted = {}
    for path, line in lines.items():
        at = int(path[1]) if path[0] == "relationships" and len(path) > 1 else -1
        if at != gone[1]:
            shifted[(path[0], str(at - 1), *path[2:]) if at > gone[1] else path] = line
    return shifted
