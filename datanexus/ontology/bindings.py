"""What each term means in the database. The shape is that of `bindings.yaml`; every key is a term's id."""

from collections.abc import Mapping
from datetime import date
from functools import cached_property
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from datanexus.errors import InputError

Scalar = str | int | float | bool


class Binding(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True, defer_build=True)


class Attribute(Binding):
    sql: str
    type: Literal["text", "number", "date"] = "text"
    unit: str | None = None
    aggregate: Literal["sum", "avg", "none"] | None = None
    format: Literal["%Y%m%d", "%Y%m"] | None = None
    codes: Mapping[str, str] = {}
    """Names of stored codes that have no term of their own."""
    personal: bool = False

    @model_validator(mode="before")
    @classmethod
    def _short_form(cls, given: Any) -> Any:
        return {"sql": given} if isinstance(given, str) else given


class Entity(Binding):
    table: str | None = None
    db_schema: str | None = Field(None, alias="schema")
    query: str | None = None
    """A SELECT that stands in for `table`."""
    key: tuple[str, ...] = ()
    name: str | None = None
    time: str | None = None
    where: str | None = None
    bridge: bool = False
    """Its rows only pair up its parents, many to many."""
    attributes: Mapping[str, Attribute] = {}


class Validity(Binding):
    """Picks the parent's row that was in force on the child's date. Each is a date attribute."""

    at: str
    start: str
    end: str
    end_inclusive: bool = True


class Relationship(Binding):
    child: str = Field(alias="from")
    parent: str = Field(alias="to")
    columns: tuple[str, ...]
    """The child's columns, matching those of the parent's key that `constants` and `valid` do not settle."""
    role: str | None = None
    default: bool = False
    constants: Mapping[str, Scalar] = {}
    """Columns of the parent that must hold a fixed value, such as a code group."""
    valid: Validity | None = None

    @property
    def id(self) -> str:
        return f"{self.child}({','.join(self.columns)})>{self.parent}"

    def __hash__(self) -> int:
        return hash((self.child, self.parent, self.columns, self.role))


class Segment(Binding):
    entity: str
    where: str
    time: str | None = None


class Value(Binding):
    attribute: str
    value: Scalar


class Metric(Binding):
    entity: str | None = None
    sql: str | None = None
    formula: str | None = None
    only: tuple[str, ...] = ()
    time: str | None = None
    over_time: Literal["last", "first", "average"] | None = None
    unit: str | None = None


class NamedPeriod(Binding):
    ranges: tuple[tuple[date, date], ...]
    """Each occurrence's first and last day."""


class Area(Binding):
    """A team's own entities, and its own meaning for words that several terms share."""

    entities: tuple[str, ...] = ()
    defaults: Mapping[str, str] = {}
    """The term that a label means here."""
    groups: tuple[str, ...] = ()
    """User groups whose questions start in this area."""


class Bindings(Binding):
    entities: Mapping[str, Entity] = {}
    relationships: tuple[Relationship, ...] = ()
    segments: Mapping[str, Segment] = {}
    values: Mapping[str, Value] = {}
    metrics: Mapping[str, Metric] = {}
    periods: Mapping[str, NamedPeriod] = {}
    areas: Mapping[str, Area] = {}

    @cached_property
    def attributes(self) -> Mapping[str, Attribute]:
        return {name: each for entity in self.entities.values() for name, each in entity.attributes.items()}

    @cached_property
    def entity_of(self) -> Mapping[str, str]:
        """The entity of each attribute."""
        return {name: owner for owner, entity in self.entities.items() for name in entity.attributes}

    @cached_property
    def roles(self) -> Mapping[str, Relationship]:
        return {each.role: each for each in self.relationships if each.role}

    @cached_property
    def parents(self) -> Mapping[str, list[Relationship]]:
        """The relationships that lead from each entity towards a key."""
        found: dict[str, list[Relationship]] = {name: [] for name in self.entities}
        for each in self.relationships:
            found.setdefault(each.child, []).append(each)
        return found

    @cached_property
    def children(self) -> Mapping[str, list[Relationship]]:
        found: dict[str, list[Relationship]] = {name: [] for name in self.entities}
        for each in self.relationships:
            found.setdefault(each.parent, []).append(each)
        return found

    @cached_property
    def kinds(self) -> Mapping[str, "Kind"]:
        """What each bound id is bound as."""
        sections: dict[Kind, Mapping[str, object]] = {
            "area": self.areas,
            "period": self.periods,
            "role": self.roles,
            "value": self.values,
            "segment": self.segments,
            "metric": self.metrics,
            "attribute": self.attributes,
            "entity": self.entities,
        }
        return {name: kind for kind, section in sections.items() for name in section}

    def home(self, term: str) -> str | None:
        """The entity whose rows a term is about. A formula has none."""
        match self.kinds.get(term):
            case "entity":
                return term
            case "attribute":
                return self.entity_of[term]
            case "value":
                return self.entity_of.get(self.values[term].attribute)
            case "segment":
                return self.segments[term].entity
            case "metric":
                return self.metrics[term].entity
            case "role":
                return self.roles[term].parent
        return None

    def join_columns(self, relationship: Relationship) -> tuple[tuple[str, str], ...]:
        """Each of the child's columns, with the column of the parent's key that it refers to."""
        settled = {column.casefold() for column in relationship.constants}
        if valid := relationship.valid:
            settled |= {self.attributes[name].sql.casefold() for name in (valid.start, valid.end)}
        key = [column for column in self.entities[relationship.parent].key if column.casefold() not in settled]
        if len(key) != len(relationship.columns):
            raise InputError("compiler.key_mismatch", relationship=relationship.id, columns=key)
        return tuple(zip(relationship.columns, key, strict=True))

    def shortcut(self, first: Relationship, second: Relationship) -> tuple[tuple[str, str], ...] | None:
        """Like `join_columns`, from a child to its grandparent, if the child's own columns say which row that is."""
        between = self.entities[first.parent]
        if between.where or between.query or first.constants or first.valid or second.valid:
            return None
        own = {key.casefold(): column for column, key in self.join_columns(first)}
        if not all(column.casefold() in own for column in second.columns):
            return None
        return tuple((own[column.casefold()], key) for column, key in self.join_columns(second))


Kind = Literal["entity", "attribute", "metric", "segment", "value", "role", "period", "area"]
