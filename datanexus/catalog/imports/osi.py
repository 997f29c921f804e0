"""An Apache Ossie semantic model as a draft."""

from collections import Counter
from functools import partial
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field
from sqlglot import exp

from datanexus.catalog.draft import Draft
from datanexus.catalog.drafting.labels import term_of
from datanexus.catalog.drafting.words import Name, in_singular, split, tokens
from datanexus.catalog.imports.measures import add_metric, metric_of, parsed, printed, readable
from datanexus.catalog.imports.sources import attribute_id, carrying, entity_on
from datanexus.errors import Refusal
from datanexus.messages import Message
from datanexus.ontology.bindings import Attribute, Metric, Relationship
from datanexus.settings import Settings
from datanexus.settings.warehouse import dialect_of
from datanexus.workspace.yaml_file import read_yaml

_DIALECTS = {"ANSI_SQL": "", "SNOWFLAKE": "snowflake", "DATABRICKS": "databricks", "BIGQUERY": "bigquery"}
_TYPES = dict.fromkeys(("Integer", "Decimal", "Float"), "number") | dict.fromkeys(
    ("Date", "DateTime", "DateTimeTz"), "date"
)


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class _Context(_Part):
    synonyms: list[str] = []


class _Extension(_Part):
    vendor_name: str


class _Named(_Part):
    name: str
    description: str = ""
    ai_context: _Context | str = ""
    custom_extensions: list[_Extension] = []

    @property
    def names(self) -> list[str]:
        return [readable(self.name), *(self.ai_context.synonyms if isinstance(self.ai_context, _Context) else ())]


class _Spelling(_Part):
    dialect: str
    expression: str


class _Expression(_Part):
    dialects: list[_Spelling]


class _Computed(_Named):
    expression: _Expression
    datatype: str = ""
    dimension: dict[str, bool] = {}


class _Dataset(_Named):
    source: str
    primary_key: list[str] = []
    unique_keys: list[list[str]] = []
    fields: list[_Computed] = []


class _Relationship(_Named):
    child: str = Field(alias="from")
    parent: str = Field(alias="to")
    from_columns: list[str]
    to_columns: list[str]


class _Model(_Named):
    datasets: list[_Dataset]
    relationships: list[_Relationship] = []
    metrics: list[_Computed] = []


class _File(_Part):
    semantic_model: list[_Model]


def draft_osi(path: Path, settings: Settings) -> Draft:
    draft = Draft()
    for model in read_yaml(path).parsed(_File).semantic_model:
        _Translation(model, draft, settings).add_all()
    return draft


class _Translation:
    def __init__(self, model: _Model, draft: Draft, settings: Settings) -> None:
        self._model, self._draft, self._settings = model, draft, settings
        self._dialect = dialect_of(settings.database)
        self._entities: dict[str, str] = {}
        self._fields: dict[tuple[str, str], str] = {}
        self._pairs = Counter((each.child, each.parent) for each in model.relationships)

    def add_all(self) -> None:
        model, notes = self._model, self._draft.notes
        for dataset in model.datasets:
            with carrying(notes, dataset.name):
                self._add_entity(dataset)
        for relationship in model.relationships:
            with carrying(notes, relationship.name):
                self._add_relationship(relationship)
        for metric in model.metrics:
            with carrying(notes, metric.name):
                bound = metric_of(self._tree(metric), self._draft, self._aggregate)
                add_metric(self._draft, bound, metric.names, [_evidence(metric)], metric.description)
        fields = [field for dataset in model.datasets for field in dataset.fields]
        for each in (model, *model.datasets, *fields, *model.relationships, *model.metrics):
            for extension in each.custom_extensions:
                cause = Message("imports.extension", {"vendor": extension.vendor_name})
                notes.append(Message("imports.left_out", {"name": f"{each.name}.custom_extensions", "cause": cause}))

    def _add_entity(self, dataset: _Dataset) -> None:
        entity, words = entity_on(dataset.source, self._settings, ""), in_singular(tokens(dataset.name))
        term = term_of(self._draft.new_id(words), dataset.names, dataset.description)
        self._entities[dataset.name.lower()] = self._draft.add(term, _evidence(dataset))
        attributes, times = {}, []
        for field in dataset.fields:
            with carrying(self._draft.notes, f"{dataset.name}.{field.name}"):
                attribute = self._attribute(field)
                named = term_of(attribute_id(self._draft, term.id, tokens(field.name)), field.names, field.description)
                attributes[self._draft.add(named, _evidence(dataset))] = attribute
                self._fields[term.id, field.name.lower()] = named.id
                times += [named.id] if attribute.type == "date" and field.dimension.get("is_time", True) else []
        referred = (each.to_columns for each in self._model.relationships if each.parent == dataset.name)
        key = dataset.primary_key or next(iter([*dataset.unique_keys, *referred]), [])
        known = {"key": tuple(key), "attributes": attributes, "time": times[0] if len(times) == 1 else None}
        self._draft.entities[term.id] = entity.model_copy(update=known)

    def _attribute(self, field: _Computed) -> Attribute:
        """`is_time` also marks years and names of months, which are not dates."""
        tree = self._tree(field)
        for column in tree.find_all(exp.Column):
            if not column.find_ancestor(exp.Select):
                column.set("table", None)
        if tree.find(exp.AggFunc, exp.Window) and not tree.find(exp.Select):
            raise Refusal("imports.not_a_row_value")
        dated = field.dimension.get("is_time") and Name(split(field.name) or ("",)).head in ("date", "timestamp", "at")
        kind = _TYPES.get(field.datatype, "date" if dated and not field.datatype else "text")
        traits = {"type": kind, "aggregate": "none" if kind == "number" else None}
        return Attribute.model_validate({"sql": printed(tree, self._dialect), **traits})

    def _add_relationship(self, given: _Relationship) -> None:
        child, parent = self._entity(given.child), self._entity(given.parent)
        referring = dict(zip(map(str.lower, given.to_columns), given.from_columns, strict=False))
        key = [column.lower() for column in self._draft.entities[parent].key]
        if referring.keys() != set(key) or len(given.from_columns) != len(key):
            raise Refusal("imports.not_the_key", name=given.parent)
        role = None
        if self._pairs[given.child, given.parent] > 1 or child == parent:
            role = self._draft.add(term_of(self._draft.new_id(tokens(given.name)), given.names))
        made = Relationship.model_validate(
            {"from": child, "to": parent, "columns": [referring[c] for c in key], "role": role}
        )
        self._draft.relationships.append(made)
        self._draft.evidence[made.id].append(_evidence(given))

    def _aggregate(self, tree: exp.Expr) -> Metric:
        """It belongs to the dataset from which all the others that it reads are reached."""
        owners = {self._owner(column) for column in tree.find_all(exp.Column)} or set(self._entities.values())
        homes = [home for home in owners if all(self._draft.has_one_path(home, other) for other in owners)]
        if len(homes) != 1 or (len(owners) > 1 and not tree.find(exp.Column)):
            raise Refusal("imports.no_one_table", sql=tree.sql())
        return Metric(entity=homes[0], sql=printed(tree.transform(partial(self._read_from, homes[0])), self._dialect))

    def _read_from(self, home: str, node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.Column):
            return node
        owner = self._owner(node)
        attribute = self._fields.get((owner, node.name.lower()))
        if owner != home and attribute is None:
            raise Refusal("imports.unknown_part", name=node.sql())
        if owner != home and attribute:
            return exp.column(attribute, owner, quoted=False)
        own = parsed(self._draft.entities[home].attributes[attribute].sql, self._dialect) if attribute else None
        return exp.Column(this=node.this) if own is None else own if isinstance(own, exp.Column) else exp.paren(own)

    def _owner(self, column: exp.Column) -> str:
        if column.table:
            return self._entity(column.table)
        owners = [each for each in self._entities.values() if (each, column.name.lower()) in self._fields]
        if len(owners or self._entities) != 1:
            raise Refusal("imports.no_one_table", sql=column.sql())
        return (owners or [*self._entities.values()])[0]

    def _entity(self, dataset: str) -> str:
        if dataset.lower() not in self._entities:
            raise Refusal("imports.unknown_part", name=dataset)
        return self._entities[dataset.lower()]

    def _tree(self, computed: _Computed) -> exp.Expr:
        offered = computed.expression.dialects
        usable = {_DIALECTS[each.dialect]: each.expression for each in offered if each.dialect in _DIALECTS}
        dialect = next((each for each in (self._dialect, "", *usable) if each in usable), None)
        if dialect is None:
            raise Refusal("imports.other_dialect", cause=[each.dialect for each in offered])
        return parsed(usable[dialect], dialect)


def _evidence(part: _Named) -> Message:
    return Message("imports.from_osi", {"name": part.name})
