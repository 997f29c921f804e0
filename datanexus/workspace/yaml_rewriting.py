"""Changes a YAML file that a person keeps, leaving alone every line that the change does not concern."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from textwrap import indent
from typing import Any, NamedTuple

import yaml
from yaml.representer import SafeRepresenter


class _Splice(NamedTuple):
    start: int
    stop: int
    text: str = ""
    """What replaces those lines. Their comments stay, unless there is nothing."""


def rewritten(text: str, wanted: Any) -> str:
    lines = [line + "\n" for line in text.removesuffix("\n").split("\n")] if text else []
    root, old = yaml.compose(text, yaml.CSafeLoader), yaml.load(text, yaml.CSafeLoader)
    if _opens(root, old, wanted):
        changed, ends = lines.copy(), _line_ends(root)
        for _, splice in sorted(enumerate(_splices(root, old, wanted)), key=lambda x: (x[1].start, x[0]), reverse=True):
            comments = _comments(lines, ends, splice.start, splice.stop) if splice.text else []
            changed[splice.start : splice.stop] = [*comments, splice.text]
        if _reads_as("".join(changed), wanted):
            return "".join(changed)
    # Anchors, or flow style throughout: the content is written afresh, under the comments.
    return "".join([*_comments(lines, _line_ends(root), 0, len(lines)), _block(wanted, 0)])


def _opens(node: Any, old: Any, new: Any) -> bool:
    """Whether the change can be made inside this node, entry by entry."""
    return isinstance(node, yaml.CollectionNode) and not node.flow_style and type(old) is type(new) and bool(new)


def _splices(node: Any, old: Any, new: Any) -> Iterator[_Splice]:
    return _in_mapping(node, old, new) if isinstance(node, yaml.MappingNode) else _in_list(node, old, new)


def _in_mapping(node: Any, old: dict[Any, Any], new: dict[Any, Any]) -> Iterator[_Splice]:
    column = node.value[0][0].start_mark.column
    for (key, value), name in zip(node.value, old, strict=False):
        lines = key.start_mark.line, max(key.start_mark.line, _last_line(value)) + 1
        if name not in new:
            yield _Splice(*lines)
        elif old[name] != new[name] and _opens(value, old[name], new[name]):
            yield from _splices(value, old[name], new[name])
        elif old[name] != new[name]:
            on_one_line = bool(old[name]) and getattr(value, "flow_style", True)
            yield _Splice(*lines, _block({name: new[name]}, column, flow=on_one_line))
    if added := {name: value for name, value in new.items() if name not in old}:
        yield _Splice(_last_line(node) + 1, _last_line(node) + 1, _block(added, column))


def _in_list(node: Any, old: list[Any], new: list[Any]) -> Iterator[_Splice]:
    column, flow = node.start_mark.column, bool(getattr(node.value[0], "flow_style", False))
    spans = [(item.start_mark.line, _last_line(item) + 1) for item in node.value]
    matcher = SequenceMatcher(None, [repr(each) for each in old], [repr(each) for each in new], autojunk=False)
    for action, first, stop, new_first, new_stop in matcher.get_opcodes():
        if action != "equal":
            added = _block(new[new_first:new_stop], column, flow=flow) if new_stop > new_first else ""
            after = spans[first - 1][1] if first else spans[0][0]
            yield _Splice(*(spans[first] if stop > first else (after, after)), added)
            yield from (_Splice(*span) for span in spans[first + 1 : stop])


def _last_line(node: Any) -> int:
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return max(map(_last_line, last)) if isinstance(last, tuple) else _last_line(last)
    return int(node.end_mark.line - (node.end_mark.column == 0))


def _line_ends(root: Any) -> dict[int, int]:
    """The column at which content ends on each line: a # before it is part of a value."""
    ends: dict[int, int] = {}
    nodes = [root] if root else []
    for node in nodes:
        if isinstance(node, yaml.ScalarNode):
            ends |= dict.fromkeys(range(node.start_mark.line, node.end_mark.line), 10**9)
            ends[node.end_mark.line] = max(ends.get(node.end_mark.line, 0), node.end_mark.column)
        else:
            nodes += [part for item in node.value for part in (item if isinstance(item, tuple) else [item])]
    return ends


def _comments(lines: list[str], ends: dict[int, int], start: int, stop: int) -> list[str]:
    found = ((lines[at], lines[at][ends.get(at, 0) :].partition("#")) for at in range(start, stop))
    return [" " * (len(line) - len(line.lstrip())) + mark + comment for line, (_, mark, comment) in found if mark]


class _Representer(SafeRepresenter):
    def represent_sequence(self, tag: str, sequence: Any, flow_style: bool | None = None) -> yaml.SequenceNode:
        """The entries of a list are written alike, whether or not one holds only plain values."""
        node = super().represent_sequence(tag, sequence, flow_style)
        for entry in (each for each in node.value if isinstance(each, yaml.MappingNode)):
            entry.flow_style = bool(self.default_flow_style)
        return node


def _block(content: Any, column: int, *, flow: bool = False) -> str:
    style: Any = flow or None
    node = _Representer(default_flow_style=style, sort_keys=False).represent_data(content)
    if isinstance(node, yaml.CollectionNode):
        node.flow_style = False
    return indent(yaml.serialize(node, Dumper=yaml.SafeDumper, allow_unicode=True, width=10**6), " " * column)


def _reads_as(text: str, wanted: Any) -> bool:
    try:
        return bool(yaml.load(text, yaml.CSafeLoader) == wanted)
    except yaml.YAMLError:
        return False
