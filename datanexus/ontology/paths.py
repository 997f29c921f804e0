"""The ways from one entity to another. Each step leads to a key, so no path multiplies rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from datanexus.errors import Refusal
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Relationship
from datanexus.ontology.plan import Field

Path = tuple[Relationship, ...]
Via = tuple[str, ...]
_Place = tuple[str, int]
"""An entity, and how much of a `via` was taken on the way to it."""

MAX_TIES = 8


@dataclass(frozen=True)
class Crossing:
    """A way over a bridge: `near` to one of its parents, back along `link` to the bridge, then `far`."""

    near: Path
    link: Relationship
    far: Path

    def __len__(self) -> int:
        return len(self.near) + len(self.far)


class AmbiguousPath(Refusal):
    """Several paths are equally short. Each of `choices`, as a `via`, picks one."""

    def __init__(self, source: str, target: str, paths: Iterable[Path]) -> None:
        self.source, self.target = source, target
        self.choices = tuple(via_of(path) for path in paths)
        spelled = [" → ".join(choice) for choice in self.choices]
        super().__init__("compiler.ambiguous_path", source=source, target=target, paths=spelled)


def via_of(path: Path) -> Via:
    return tuple(step.role or step.id for step in path)


class JoinPaths:
    def __init__(self, ontology: Ontology) -> None:
        self._bindings = ontology.bindings
        self._searched: dict[tuple[str, Via], dict[_Place, tuple[Path, ...]]] = {}

    def between(self, source: str, target: str, via: Via = ()) -> tuple[Path, ...]:
        """The shortest paths that take `via` in order. Several are a tie that no `default` breaks."""
        return self._from(source, via).get((target, len(via)), ())

    def one(self, source: str, target: str, via: Via = ()) -> Path:
        paths = self.between(source, target, via)
        if len(paths) > 1:
            raise AmbiguousPath(source, target, paths)
        if paths:
            return paths[0]
        if via and self.between(source, target):
            raise Refusal("compiler.no_role", source=source, target=target, roles=via)
        if self._meet(source, target):
            raise Refusal("compiler.fan_out", source=source, target=target)
        raise Refusal("compiler.no_path", source=source, target=target)

    def ancestors(self, source: str) -> Mapping[str, int]:
        """Every entity reached many-to-one, nearest first, with its distance."""
        return {entity: len(paths[0]) for (entity, _), paths in self._from(source, ()).items()}

    def crossing(self, source: str, target: str, via: Via = ()) -> Crossing | None:
        """The shortest way over one bridge, where no plain path exists."""
        if self.between(source, target, via):
            return None
        ways = [
            Crossing(near, link, far)
            for (anchor, taken), nears in self._from(source, via).items()
            for link in self._bindings.children.get(anchor, ())
            if self._bindings.entities[link.child].bridge
            for far in self.between(link.child, target, via[taken:])
            if far[:1] != (link,)
            for near in nears
        ]
        shortest = [way for way in ways if len(way) == min(map(len, ways))]
        if len(shortest) > 1:
            raise AmbiguousPath(source, target, [(*way.near, *way.far) for way in shortest])
        return shortest[0] if shortest else None

    def time_of(self, entity: str) -> Field | None:
        """The date that a period applies to: the entity's own, or else that of the nearest entity it leads to."""
        times = {name: self._bindings.entities[name].time for name in self.ancestors(entity)}
        paths = [path for name, time in times.items() if time for path in self.between(entity, name)]
        nearest = _preferred([path for path in paths if len(path) == len(paths[0])])
        if len(nearest) > 1:
            raise AmbiguousPath(entity, nearest[0][-1].parent, nearest)
        if not nearest:
            return None
        return Field(str(times[nearest[0][-1].parent if nearest[0] else entity]))

    def _meet(self, source: str, target: str) -> bool:
        """Whether the two are related at all: through a common parent, or a common child."""
        if not self.ancestors(source).keys().isdisjoint(self.ancestors(target)):
            return True
        return any({source, target} <= self.ancestors(name).keys() for name in self._bindings.entities)

    def _from(self, source: str, via: Via) -> dict[_Place, tuple[Path, ...]]:
        if (source, via) not in self._searched:
            self._searched[source, via] = self._search(source, via)
        return self._searched[source, via]

    def _search(self, source: str, via: Via) -> dict[_Place, tuple[Path, ...]]:
        found: dict[_Place, tuple[Path, ...]] = {}
        frontier: dict[_Place, tuple[Path, ...]] = {(source, 0): ((),)}
        while frontier:
            found |= frontier
            further: dict[_Place, list[Path]] = {}
            for (entity, taken), paths in frontier.items():
                for step in self._bindings.parents.get(entity, ()):
                    place = step.parent, taken + (taken < len(via) and via[taken] in (step.role, step.id))
                    if place not in found:
                        further.setdefault(place, []).extend((*path, step) for path in paths)
            frontier = {place: _preferred(paths) for place, paths in further.items()}
        return found


def _preferred(paths: list[Path]) -> tuple[Path, ...]:
    defaults = [sum(step.default for step in path) for path in paths]
    return tuple(path for path, count in zip(paths, defaults, strict=True) if count == max(defaults))[:MAX_TIES]
