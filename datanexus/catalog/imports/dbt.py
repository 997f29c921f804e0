"""dbt's `semantic_manifest.json` as a draft."""

import re
from collections.abc import Iterator
from pathlib import Path

from sqlglot import exp

from datanexus.catalog.draft import Draft
from datanexus.catalog.drafting.labels import term_of
from datanexus.catalog.drafting.words import in_singular, tokens
from datanexus.catalog.imports import dbt_manifest as dbt
from datanexus.catalog.imports.measures import add_metric, add_part, formula, parsed, printed, readable
from datanexus.catalog.imports.sources import attribute_id, carrying, entity_on
from datanexus.errors import Refusal
from datanexus.messages import Message
from datanexus.ontology.bindings import Attribute, Metric, Relationship, Segment
from datanexus.settings import Settings
from datanexus.settings.warehouse import dialect_of

MAX_METRIC_DEPTH = 30
_AGGREGATES = {
    "sum": "SUM(x)",
    "sum_boolean": "SUM(CASE WHEN x THEN 1 ELSE 0 END)",
    "count": "COUNT(x)",
    "count_distinct": "COUNT(DISTINCT x)",
    "average": "AVG(x)",
    "min": "MIN(x)",
    "max": "MAX(x)",
}
_TEMPLATE = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)
_DIMENSION = re.compile(
    r"""\s*Dimension\(\s*(?:name\s*=\s*)?['"](\w+)['"]\s*(?:,\s*(?:entity_path\s*=\s*)?\[(.*)\]\s*)?\)\s*"""
)


def draft_dbt(path: Path, settings: Settings) -> Draft:
    return _Translation(dbt.read_manifest(path), settings).draft


class _Translation:
    def __init__(self, manifest: dbt.Manifest, settings: Settings) -> None:
        self.draft, self._settings, self._dialect = Draft(), settings, dialect_of(settings.database)
        self._models = {model.name: model for model in manifest.semantic_models}
        self._metrics = {metric.name: metric for metric in manifest.metrics}
        self._measures = {each.name: (model, each) for model in manifest.semantic_models for each in model.measures}
        self._entities: dict[str, str] = {}
        self._dimensions: dict[tuple[str, str], str] = {}
        self._links: dict[tuple[str, str], list[str]] = {}
        self._added: dict[str, str] = {}
        for model in manifest.semantic_models:
            with carrying(self.draft.notes, model.name):
                self._add_entity(model)
        for name in self._entities:
            self._add_relationships(self._models[name])
        for name in self._metrics:
            with carrying(self.draft.notes, name):
                self._named_metric(name, 0)
        saved = Message("imports.saved_query")
        self.draft.notes += [
            Message("imports.left_out", {"name": each.name, "cause": saved}) for each in manifest.saved_queries
        ]

    def _add_entity(self, model: dbt.Model) -> None:
        relation = model.node_relation
        entity = entity_on(
            relation.relation_name or f"{relation.schema_name}.{relation.alias}", self._settings, self._dialect
        )
        if any(each.type_params and each.type_params.validity_params for each in model.dimensions):
            raise Refusal("imports.slowly_changing")
        key = next((each for kind in ("primary", "unique") for each in model.entities if each.type == kind), None)
        columns = (key.sql,) if key and self._is_column(key.sql) else ()
        words, evidence = in_singular(tokens(model.name)), Message("imports.from_dbt", {"name": model.name})
        term = term_of(self.draft.new_id(words), [model.label or "", " ".join(words)], model.description or "")
        self._entities[model.name] = self.draft.add(term, evidence)
        attributes = {}
        for each in model.dimensions:
            with carrying(self.draft.notes, f"{model.name}.{each.name}"):
                attribute = Attribute(sql=self._sql(each.sql), type="date" if each.type == "time" else "text")
                names = [each.label or "", readable(each.name)]
                named = term_of(attribute_id(self.draft, term.id, tokens(each.name)), names, each.description or "")
                attributes[self.draft.add(named, evidence)] = attribute
                self._dimensions[model.name, each.name] = named.id
        time = self._dimensions.get((model.name, model.time or ""))
        self.draft.entities[term.id] = entity.model_copy(
            update={"key": columns, "time": time, "attributes": attributes}
        )

    def _add_relationships(self, model: dbt.Model) -> None:
        for link in model.entities:
            for parent, key in self._keyed_by(link.name, model):
                with carrying(self.draft.notes, f"{model.name}.{link.name}"):
                    child, target = self._entities[model.name], self._entities[parent]
                    if not self._is_column(link.sql) or self.draft.entities[target].key != (key,):
                        raise Refusal("imports.not_the_key", name=parent)
                    made = Relationship.model_validate({"from": child, "to": target, "columns": [link.sql]})
                    self.draft.relationships.append(made)
                    self.draft.evidence[made.id].append(Message("imports.from_dbt", {"name": link.name}))
                    self._links.setdefault((model.name, link.name), []).append(parent)

    def _keyed_by(self, link: str, child: dbt.Model) -> Iterator[tuple[str, str]]:
        for name in (each for each in self._entities if each != child.name):
            for each in self._models[name].entities:
                if each.name == link and each.type in ("primary", "unique"):
                    yield name, each.sql

    def _named_metric(self, name: str, depth: int) -> str:
        if name not in self._added:
            bound, metric = self._bound(name, [], depth), self._metrics[name]
            evidence = [Message("imports.from_dbt", {"name": name})]
            self._added[name] = add_metric(
                self.draft, bound, [readable(name), metric.label or ""], evidence, metric.description or ""
            )
        return self._added[name]

    def _bound(self, name: str, filters: list[str], depth: int) -> Metric:
        if name not in self._metrics or depth > MAX_METRIC_DEPTH:
            raise Refusal("imports.unknown_part", name=name)
        metric = self._metrics[name]
        params, filters = metric.type_params, [*filters, *metric.filters]

        def part(source: dbt.Input) -> str:
            if source.offset_window or source.offset_to_grain:
                raise Refusal("imports.offset")
            if filters or source.filters:
                return add_part(self.draft, self._bound(source.name, [*filters, *source.filters], depth + 1))
            return self._named_metric(source.name, depth + 1)

        if metric.type == "simple":
            return self._simple(name, params, filters)
        if metric.type == "ratio" and params.numerator and params.denominator:
            return Metric(formula=f"{part(params.numerator)} / {part(params.denominator)}")
        if metric.type != "derived":
            raise Refusal("imports.metric_type", type=metric.type)
        inputs = {(each.alias or each.name).lower(): each for each in params.metrics or ()}

        def named(node: exp.Expr) -> str:
            if not isinstance(node, exp.Column) or node.name.lower() not in inputs:
                raise Refusal("imports.not_arithmetic", sql=node.sql())
            return part(inputs[node.name.lower()])

        return Metric(formula=formula(parsed(params.expr or "", self._dialect), named))

    def _simple(self, name: str, params: dbt.Parameters, filters: list[str]) -> Metric:
        model, measure = self._measure(name, params)
        if measure.agg not in _AGGREGATES:
            raise Refusal("imports.metric_type", type=measure.agg)
        if (params.measure or params).fill_nulls_with not in (
            None,
            *([0] if measure.agg.startswith(("sum", "count")) else []),
        ):
            raise Refusal("imports.metric_type", type="fill_nulls_with")
        filters = [*filters, *(params.measure.filters if params.measure else ())]
        row = parsed(measure.sql, self._dialect)
        tree = parsed(_AGGREGATES[measure.agg], self._dialect).transform(
            lambda n: row if isinstance(n, exp.Column) else n
        )
        time, window = measure.agg_time_dimension or model.time or "", measure.non_additive_dimension
        if window and (window.window_groupings or window.name != time or filters):
            raise Refusal("imports.metric_type", type="non_additive_dimension")
        return Metric(
            entity=self._entities[model.name],
            sql=printed(tree, self._dialect),
            only=tuple(dict.fromkeys(self._segment(model, each) for each in filters)),
            time=self._dimensions.get((model.name, time)),
            over_time=None if window is None else "last" if window.window_choice == "max" else "first",
        )

    def _measure(self, name: str, params: dbt.Parameters) -> tuple[dbt.Model, dbt.Measure]:
        """Newer manifests put the aggregation in the metric itself."""
        found = self._measures.get(params.measure.name) if params.measure else None
        if (own := params.metric_aggregation_params) and own.semantic_model in self._models and not found:
            found = self._models[own.semantic_model], own.model_copy(update={"expr": params.expr or own.expr or name})
        if found is None or found[0].name not in self._entities:
            raise Refusal("imports.unknown_part", name=params.measure.name if params.measure else name)
        return found

    def _segment(self, model: dbt.Model, template: str) -> str:
        where = self._sql(_TEMPLATE.sub(lambda found: self._dimension(model, found[1]), template))
        segment = Segment(entity=self._entities[model.name], where=where)
        known = next((name for name, each in self.draft.segments.items() if each == segment), None)
        if known is None:
            label = f"{readable(model.name)} where {where}"
            known = self.draft.add(
                term_of(self.draft.new_id(tokens(label)[:10]), [label]),
                Message("imports.from_dbt", {"name": template.strip()}),
            )
            self.draft.segments[known] = segment
        return known

    def _dimension(self, model: dbt.Model, call: str) -> str:
        """A dimension of the model itself as its SQL, and a parent's as `Entity.Attribute`."""
        found = _DIMENSION.fullmatch(call)
        if not found:
            raise Refusal("imports.unknown_filter", filter=call.strip())
        path: list[str] = re.findall(r"\w+", found[2] or "") + str(found[1]).split("__")
        *links, name = path
        if len(links) <= 1 and (model.name, name) in self._dimensions and set(links) <= model.own_links:
            own = self.draft.entities[self._entities[model.name]].attributes
            return f"({own[self._dimensions[model.name, name]].sql})"
        reached = [model.name]
        for link in links:
            reached = [parent for child in reached for parent in self._links.get((child, link), ())]
        owners = [each for each in reached if (each, name) in self._dimensions]
        if len(owners) != 1 or not self.draft.has_one_path(
            self._entities[model.name], self._entities[owners[0]], len(links)
        ):
            raise Refusal("imports.unknown_filter", filter=call.strip())
        return f"{self._entities[owners[0]]}.{self._dimensions[owners[0], name]}"

    def _sql(self, sql: str) -> str:
        return printed(parsed(sql, self._dialect), self._dialect)

    def _is_column(self, sql: str) -> bool:
        return isinstance(parsed(sql, self._dialect), exp.Column)
