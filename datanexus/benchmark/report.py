"""What a gate found, in a form that every output is written from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

State = Literal["pass", "fail", "unmeasured", "ungated"]


@dataclass(frozen=True)
class Gate:
    limit: float
    ceiling: bool = False
    demanded: bool = False
    """Asked for by name, so a figure that could not be measured fails it."""

    def admits(self, value: float) -> bool:
        # A ceiling of 0 means "none", which is all that it can mean.
        return (value < self.limit or value == 0) if self.ceiling else value >= self.limit


@dataclass(frozen=True)
class Figure:
    name: str
    value: float | None
    count: int
    """How many things it was measured on."""
    is_share: bool = True
    gate: Gate | None = None

    @classmethod
    def mean(cls, name: str, values: Sequence[float], gate: Gate | None = None) -> "Figure":
        return cls(name, sum(values) / len(values) if values else None, len(values), gate=gate)

    @property
    def state(self) -> State:
        if self.value is None:
            return "fail" if self.gate and self.gate.demanded else "unmeasured"
        return "ungated" if self.gate is None else "pass" if self.gate.admits(self.value) else "fail"


@dataclass(frozen=True)
class Result:
    """Of one question."""

    id: str
    question: str
    verdict: str
    failures: tuple[str, ...] = ()
    kind: str | None = None
    seconds: float = 0.0


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: Sequence[Sequence[object]]
    plot: Literal["bars", "intervals", "scatter"] | None = None
    """Bars take label and value; intervals label, value, low and high; a scatter label, x, y and whether it leads."""


@dataclass(frozen=True)
class Report:
    title: str
    figures: tuple[Figure, ...] = ()
    results: tuple[Result, ...] = ()
    tables: tuple[Table, ...] = ()
    notes: tuple[str, ...] = ()
    about: Mapping[str, str] = field(default_factory=dict)

    @property
    def passed(self) -> bool:
        return all(figure.state != "fail" for figure in self.figures)
