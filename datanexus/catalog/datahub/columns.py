"""What DataHub says of the bound tables' columns: their terms, their descriptions, and which hold personal data."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from datanexus.catalog.datahub.terms import IriOf
from datanexus.catalog.imports.bound import Bound
from datanexus.ontology import Ontology
from datanexus.ontology.edits import PutBinding
from datanexus.ontology.glossary import fold
from datanexus.ontology.proposal import Proposal
from datanexus.settings.datahub import DataHubSettings
from datanexus.stores.datahub import Aspects, Entities
from datanexus.stores.datahub.datasets import column_name, dataset_of, field_path, field_urn
from datanexus.stores.datahub.server import DataHubServer

Said = list[Mapping[str, Any]]
"""The records that describe one column. The last one's description is the one that DataHub shows."""


@dataclass(frozen=True)
class _Column:
    table: str
    entity: str
    name: str
    """Empty for the table itself."""
    description: str
    terms: tuple[str, ...]
    tags: tuple[str, ...]


def dataset_entities(server: DataHubServer, urns: Iterable[str], ontology: Ontology) -> Entities:
    """The bound tables among those datasets and fields, each with all its fields."""
    datasets = server.entities(dataset.urn for urn in urns if _entity(urn, ontology) and (dataset := dataset_of(urn)))
    fields = [field_urn(urn, each["fieldPath"]) for urn, aspects in datasets.items() for each in _fields(aspects)]
    return datasets | server.entities(fields)


def read_columns(entities: Entities, ontology: Ontology, iri_of: IriOf) -> tuple[list[PutBinding], list[Proposal]]:
    """Marking a column as personal only hides more, so it waits for no steward. The rest is proposed."""
    if not (columns := list(_columns(entities, ontology, iri_of))):
        return [], []
    from datanexus.catalog.imports.columns import ColumnNote, column_proposals

    bound, settings = ontology.derived(Bound), ontology.settings.datahub or DataHubSettings()
    personal = [
        PutBinding(("entities", each.entity, "attributes", attribute, "personal"), True)
        for each in columns
        if each.name and _is_personal(each, ontology, settings)
        if (attribute := bound.column(each.entity, each.name)) and not ontology.bindings.attributes[attribute].personal
    ]
    notes = [ColumnNote(each.table, each.name, each.description, each.terms) for each in columns]
    return personal, column_proposals(notes, ontology)


def _entity(urn: str, ontology: Ontology) -> str | None:
    dataset, settings = dataset_of(urn), ontology.settings.datahub or DataHubSettings()
    if not dataset or dataset.environment != settings.environment or settings.platform not in (None, dataset.platform):
        return None
    *schemas, table = dataset.name.split(".")
    return ontology.derived(Bound).entity(table, schemas[-1] if schemas else None)


def _fields(aspects: Aspects) -> Said:
    ingested = (aspects.get("schemaMetadata") or {}).get("fields") or []
    return [*ingested, *((aspects.get("editableSchemaMetadata") or {}).get("editableSchemaFieldInfo") or [])]


def _columns(entities: Entities, ontology: Ontology, iri_of: IriOf) -> Iterator[_Column]:
    """DataHub keeps a column's links in three places; they are the union."""
    said: dict[tuple[str, str, str], Said] = defaultdict(list)
    for urn, aspects in entities.items():
        removed = (aspects.get("status") or {}).get("removed")
        if (dataset := dataset_of(urn)) and not removed and (entity := _entity(urn, ontology)):
            for record in (*_fields(aspects), {**aspects, "fieldPath": field_path(urn)}):
                said[dataset.name, entity, column_name(record["fieldPath"])].append(record)
    for place, records in said.items():
        descriptions = [each["description"] for each in records if each.get("description")]
        terms = [iri_of(x["urn"]) for each in records for x in (each.get("glossaryTerms") or {}).get("terms") or ()]
        tags = [x["tag"] for each in records for x in (each.get("globalTags") or {}).get("tags") or ()]
        if descriptions or terms or tags:
            yield _Column(*place, "".join(descriptions[-1:]), tuple(dict.fromkeys(terms)), tuple(tags))


def _is_personal(column: _Column, ontology: Ontology, settings: DataHubSettings) -> bool:
    terms = (ontology.term(each) for iri in column.terms for each in (iri, *ontology.glossary.ancestors(iri)))
    names = [
        *(tag.removeprefix("urn:li:tag:") for tag in column.tags),
        *(x.text for term in terms for x in term.labels),
    ]
    return not {*map(fold, settings.personal_tags)}.isdisjoint(map(fold, names))
