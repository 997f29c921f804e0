"""A rule looks at neighbouring parts and, if they belong together, gives what they mean."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from datanexus.reader.parts import Part
from datanexus.reader.scene import Scene

Made = Part | Sequence[Part] | None
"""One part for the whole stretch, or several that keep their own places, or None if the rule does not apply."""
Pattern = tuple[frozenset[str], ...]
_COMMON = frozenset({"figure", "thing", "trait", "filter", "when"})


@dataclass(frozen=True)
class Rule:
    join: Callable[..., Made]
    patterns: tuple[tuple[Pattern, bool], ...]
    cues: frozenset[str]
    """It cannot apply unless a part of one of these kinds is there."""

    def apply(self, scene: Scene, present: set[str]) -> bool:
        """Applies it from left to right, also to what it has just made, and tells whether it did anything."""
        applied = False
        for pattern, mirrored in self.patterns:
            if any(map(present.isdisjoint, pattern)):
                continue
            at = 0
            while at + len(pattern) <= len(scene.parts):
                window = scene.parts[at : at + len(pattern)]
                fits = not any(kinds.isdisjoint(part.kinds) for kinds, part in zip(pattern, window, strict=True))
                made = self.join(scene, *(reversed(window) if mirrored else window)) if fits else None
                if isinstance(made, Part):
                    made = [made.at(*window)]
                if made is not None:
                    scene.parts[at : at + len(pattern)] = made
                    applied = True
                at += 1 if made is None or len(made) >= len(pattern) else 0
        return applied


def rule(*patterns: str, mirrored: str = "") -> Callable[[Callable[..., Any]], Rule]:
    """A pattern names a kind of part or a word's tag for each place, with `|` between alternatives.

    The parts that match `mirrored` are passed from right to left, so one function serves both word orders.
    """
    written = [*((each, False) for each in patterns), *([(mirrored, True)] if mirrored else [])]
    parsed = tuple((tuple(frozenset(place.split("|")) for place in each.split()), back) for each, back in written)
    rarest = (min(pattern, key=lambda place: len(place & _COMMON)) for pattern, _ in parsed)
    cues = frozenset[str]().union(*rarest)
    return lambda join: Rule(join, parsed, cues)


def in_order(*parts: Part) -> list[Part]:
    return sorted(parts, key=lambda part: part.start)
