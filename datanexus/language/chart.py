"""A chart: every way in which neighbouring spans combine, with none thrown away."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from datanexus.language.text import Text


class Edge(NamedTuple):
    """A span of a text's key."""

    start: int
    end: int
    value: Any


class Chart:
    def __init__(self, text: Text) -> None:
        self.text = text
        self._edges: dict[str, list[Edge]] = defaultdict(list)

    def __getitem__(self, kind: str) -> list[Edge]:
        return self._edges.get(kind, [])

    def add(self, kind: str, start: int, end: int, value: Any = None) -> None:
        self._edges[kind].append(Edge(start, end, value))

    def remove(self, kind: str, start: int, end: int) -> None:
        self._edges[kind] = [each for each in self[kind] if (each.start, each.end) != (start, end)]

    def matches(self, pattern: re.Pattern[str]) -> Iterator[tuple[int, int, re.Match[str]]]:
        """The pattern's matches in the text as typed, with their key offsets."""
        for match in pattern.finditer(self.text.raw):
            start = next((at for at, offset in self.text.starts.items() if offset == match.start()), None)
            end = next((at for at, offset in self.text.ends.items() if offset == match.end()), None)
            if start is not None and end is not None:
                yield start, end, match

    def combine(self, kinds: tuple[str, ...], into: str, build: Callable[..., Any]) -> None:
        """Adds an edge for each run of those kinds from whose values `build` makes something."""
        for kind in kinds:
            if kind not in self._edges:
                return
        runs = [(edge.start, edge.end, [edge.value]) for edge in self._edges[kinds[0]]]
        for kind in kinds[1:]:
            runs = [
                (start, edge.end, [*values, edge.value])
                for start, end, values in runs
                for edge in self._edges[kind]
                if edge.start == end
            ]
        for start, end, values in runs:
            if (made := build(*values)) is not None and (start, end, made) not in self._edges[into]:
                self.add(into, start, end, made)
