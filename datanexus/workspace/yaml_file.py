"""A YAML file's content, with the line of each key."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from datanexus.errors import InputError, Problem, ProblemsError
from datanexus.messages import Message
from datanexus.workspace.text import read_text

M = TypeVar("M", bound=BaseModel)
MAX_DEPTH = 40
MAX_NODES = 5_000_000


@dataclass(frozen=True)
class YamlFile:
    name: str
    content: Any = field(default_factory=dict)
    lines: Mapping[tuple[str, ...], int] = field(default_factory=dict)

    def problem(self, path: Sequence[object], message: Message, suggestion: Message | None = None) -> Problem:
        """Placed at that path of keys and list positions, or as near to it as the file goes."""
        keys = tuple(map(str, path))
        line = next((self.lines[keys[:n]] for n in range(len(keys), 0, -1) if keys[:n] in self.lines), None)
        return Problem(message, self.name, line, suggestion)

    def parsed(self, model: type[M]) -> M:
        try:
            return model.model_validate(self.content)
        except ValidationError as error:
            raise ProblemsError(self._misfits(model, error)) from None

    def _misfits(self, model: type[BaseModel], error: ValidationError) -> Iterator[Problem]:
        for fault in error.errors():
            path = fault["loc"]
            place = ".".join(map(str, path)) or self.name
            if fault["type"] == "extra_forbidden":
                unknown = Message("workspace.unknown_key", {"key": place})
                yield self.problem(path, unknown, did_you_mean(str(path[-1]), _keys_at(model, path[:-1])))
            elif fault["type"] == "missing":
                yield self.problem(path, Message("workspace.missing_key", {"key": place}))
            elif fault["type"] == "model_type":
                keys = {"key": place, "known": _keys_at(model, path)}
                yield self.problem(path, Message("workspace.not_a_section", keys))
            else:
                yield self.problem(path, Message("workspace.bad_value", {"key": place, "cause": cause_of(fault)}))


def cause_of(fault: Mapping[str, Any]) -> str:
    """What pydantic found, without the names of Python's types, which a file's author never wrote."""
    said = re.sub("valid (?:tuple|frozenset|set|list)$", "list, as in [a, b]", fault["msg"])
    return said.removeprefix("Value error, ").replace("a valid dictionary", "`key: value` lines")


def did_you_mean(name: str, known: Sequence[str]) -> Message | None:
    from rapidfuzz import fuzz, process

    best = process.extractOne(name, known, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=55)
    return Message("workspace.did_you_mean", {"name": best[0]}) if best else None


class _Loader(yaml.CSafeLoader):
    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        """PyYAML lets a value such as 2026-13-45 raise an error that has no line."""
        try:
            return super().construct_object(node, deep)
        except (ValueError, KeyError, AttributeError) as error:
            raise yaml.MarkedYAMLError(problem=str(error), problem_mark=node.start_mark) from None


def read_yaml(path: Path, name: str | None = None) -> YamlFile:
    name = name or str(path)
    text = read_text(path)
    try:
        _refuse_oversize(text, name)
        loader = _Loader(text)
        root = loader.get_single_node()
        if root is None:
            return YamlFile(name)
        lines: dict[tuple[str, ...], int] = {}
        if repeated := list(_note_lines(root, (), lines, name)):
            raise ProblemsError(repeated)
        return YamlFile(name, loader.construct_document(root), lines)
    except yaml.YAMLError as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", None) or str(error)
        odd = mark and re.search("[\t\xa0\u3000]", "".join(text.splitlines()[max(mark.line - 1, 0) : mark.line + 1]))
        hint = Message("files.odd_space", {"code": f"U+{ord(odd[0]):04X}"}) if odd else None
        problem = Problem(Message("workspace.bad_yaml", {"cause": cause}), name, mark.line + 1 if mark else None, hint)
        raise ProblemsError([problem]) from None


def _refuse_oversize(text: str, name: str) -> None:
    """On the event stream, because composing recurses in C, and aliases can multiply a small file."""
    anchored: dict[str | None, tuple[int, int]] = {}
    open_at: list[tuple[str | None, int, int]] = []
    nodes = deepest = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        size, height = anchored.get(event.anchor, (1, 0)) if isinstance(event, yaml.AliasEvent) else (1, 0)
        nodes, deepest = nodes + size, max(deepest, len(open_at) + height)
        if isinstance(event, yaml.CollectionStartEvent):
            open_at.append((event.anchor, nodes, deepest))
            anchored[event.anchor], deepest = (MAX_NODES, 0), len(open_at)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start, outside = open_at.pop()
            anchored[anchor], deepest = (nodes - start, deepest - len(open_at)), max(deepest, outside)
        if deepest > MAX_DEPTH or nodes > MAX_NODES:
            raise InputError("files.yaml_too_deep", file=name, depth=MAX_DEPTH, nodes=MAX_NODES)


def _note_lines(node: Any, path: tuple[str, ...], lines: dict[tuple[str, ...], int], name: str) -> Iterator[Problem]:
    """Yields the keys that stand twice, of which YAML would silently keep the last."""
    if isinstance(node, yaml.MappingNode):
        children = [(str(key.value), key, value) for key, value in node.value]
    elif isinstance(node, yaml.SequenceNode):
        children = [(str(index), item, item) for index, item in enumerate(node.value)]
    else:
        return
    for key, marked, child in children:
        if (*path, key) in lines:
            yield Problem(Message("workspace.repeated_key", {"key": key}), name, marked.start_mark.line + 1)
            continue
        lines[*path, key] = marked.start_mark.line + 1
        yield from _note_lines(child, (*path, key), lines, name)


def _keys_at(model: type[BaseModel], path: Sequence[object]) -> list[str]:
    fields = {spec.alias or name: spec for name, spec in model.model_fields.items()}
    for index, step in enumerate(path):
        if step in fields and (inner := _model_in(fields[str(step)].annotation)):
            return _keys_at(inner, path[index + 1 :])
    return list(fields)


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
