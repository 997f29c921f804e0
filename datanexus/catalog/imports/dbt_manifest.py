"""The parts of dbt's `semantic_manifest.json` that DataNexus reads."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from datanexus.errors import InputError
from datanexus.workspace.text import read_text


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class Element(Part):
    name: str = ""
    expr: str | None = None
    label: str | None = None
    description: str | None = None

    @property
    def sql(self) -> str:
        return self.expr or self.name


class Link(Element):
    type: str


class TimeParameters(Part):
    validity_params: dict[str, Any] | None = None


class Dimension(Element):
    type: str
    type_params: TimeParameters | None = None


class Window(Part):
    name: str
    window_choice: str = "min"
    window_groupings: list[str] | None = None


class Measure(Element):
    agg: str
    agg_time_dimension: str | None = None
    non_additive_dimension: Window | None = None
    semantic_model: str = ""


class Relation(Part):
    alias: str
    schema_name: str
    relation_name: str | None = None


class Model(Element):
    name: str = Field(min_length=1)
    node_relation: Relation
    defaults: dict[str, str | None] | None = None
    primary_entity: str | None = None
    entities: list[Link] = []
    dimensions: list[Dimension] = []
    measures: list[Measure] = []

    @property
    def time(self) -> str | None:
        return (self.defaults or {}).get("agg_time_dimension")

    @property
    def own_links(self) -> set[str | None]:
        return {self.primary_entity, *(each.name for each in self.entities if each.type != "foreign")}


class Condition(Part):
    where_sql_template: str


class Filter(Part):
    where_filters: list[Condition]


class Filtered(Element):
    filter: Filter | None = None

    @property
    def filters(self) -> list[str]:
        return [each.where_sql_template for each in self.filter.where_filters] if self.filter else []


class Input(Filtered):
    alias: str | None = None
    offset_window: Any = None
    offset_to_grain: Any = None
    fill_nulls_with: int | None = None


class Parameters(Part):
    measure: Input | None = None
    metric_aggregation_params: Measure | None = None
    numerator: Input | None = None
    denominator: Input | None = None
    expr: str | None = None
    metrics: list[Input] | None = None
    fill_nulls_with: int | None = None


class Metric(Filtered):
    name: str = Field(min_length=1)
    type: str
    type_params: Parameters


class Manifest(Part):
    semantic_models: list[Model]
    metrics: list[Metric] = []
    saved_queries: list[Element] = []


def read_manifest(path: Path) -> Manifest:
    try:
        return Manifest.model_validate_json(read_text(path))
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join(filter(None, (".".join(map(str, fault["loc"])), fault["msg"])))
        raise InputError("imports.not_a_manifest", file=path, cause=cause) from None
