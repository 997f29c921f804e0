"""What the compiler gives back."""

from dataclasses import dataclass
from typing import Literal

from sqlglot import ErrorLevel, UnsupportedError, exp

from datanexus.errors import Refusal
from datanexus.ontology.plan import Field, Measure


@dataclass(frozen=True)
class Output:
    """One column of the result."""

    name: str
    of: Field | Measure
    kind: Literal["group", "time", "measure"]
    attribute: str | None = None
    """The attribute whose stored values it shows."""
    unit: str | None = None
    grain: str | None = None


@dataclass(frozen=True, eq=False)
class Compiled:
    tree: exp.Query
    dialect: str
    columns: tuple[Output, ...]
    terms: tuple[str, ...]
    """Every id that it rests on, those that the plan only implies included."""
    attributes: frozenset[str]
    times: tuple[str, ...]
    """The date attributes that periods and time buckets were applied to."""
    overlapping: bool
    """It groups over a bridge, so a fact may stand in several groups and their sum means nothing."""

    @property
    def sql(self) -> str:
        try:
            return self.tree.sql(self.dialect, pretty=True, unsupported_level=ErrorLevel.RAISE)
        except UnsupportedError as error:
            raise Refusal("compiler.unsupported", dialect=self.dialect, cause=str(error)) from error
