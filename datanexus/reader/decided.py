"""A plan, with the words that it was read from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from datanexus.compiler.compiled import Compiled
from datanexus.ontology.plan import AllOf, Condition, Has, Not, Plan
from datanexus.reader.parts import Part, Thing
from datanexus.reader.scene import Scene
from datanexus.reader.senses import Choice

N = TypeVar("N")


@dataclass(frozen=True)
class Decided:
    plan: Plan
    compiled: Compiled
    scene: Scene
    choice: Choice
    parts: Sequence[Part]

    @cached_property
    def things(self) -> list[Thing]:
        return [each for each in self.parts if isinstance(each, Thing)]

    @cached_property
    def nodes(self) -> list[object]:
        """Every measure, field, condition and inner plan."""
        nodes: list[object] = [self.plan]
        for node in nodes:
            for value in vars(node).values():
                if value and not isinstance(value, str):
                    held = value if isinstance(value, tuple) else (value,)
                    nodes += [each for each in held if hasattr(each, "__dataclass_fields__")]
        return nodes

    def all(self, kind: type[N]) -> list[N]:
        return [each for each in self.nodes if isinstance(each, kind)]

    def has(self, *kinds: type) -> bool:
        return any(isinstance(each, kinds) for each in self.nodes)

    @cached_property
    def named(self) -> set[str]:
        """The terms that its nouns and verbs may stand for."""
        return {sense.term for each in self.scene.tokens if each.kind in ("term", "verb") for sense in each.meaning}

    @cached_property
    def child_tests(self) -> list[Has]:
        return list(_child_tests(self.plan.conditions))

    @property
    def subjects(self) -> list[str]:
        """The entities whose rows are measured or listed."""
        measured = [home for each in self.plan.measures for home in self.scene.meanings.homes(each)]
        return measured or [*filter(None, [self.plan.entity])]

    @property
    def shown(self) -> set[str | None]:
        """The entities that the answer has a column of."""
        return {self.scene.home(each) for each in self.plan.groups}


def _child_tests(conditions: Sequence[Condition]) -> Iterator[Has]:
    for condition in conditions:
        if isinstance(condition, Has):
            yield condition
        elif isinstance(condition, Not | AllOf):
            yield from _child_tests([condition.condition] if isinstance(condition, Not) else condition.conditions)
