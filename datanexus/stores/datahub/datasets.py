"""The URNs of datasets and their fields, read by DataHub's SDK."""

from typing import NamedTuple

from datanexus.stores.datahub import entity_type, require_sdk


class Dataset(NamedTuple):
    urn: str
    platform: str
    name: str
    environment: str


def dataset_of(urn: str) -> Dataset | None:
    """The dataset that a URN names, or whose field it names."""
    kind = entity_type(urn)
    if kind not in ("dataset", "schemaField"):
        return None
    require_sdk()
    from datahub.metadata.urns import DatasetUrn, SchemaFieldUrn
    from datahub.utilities.urns.error import InvalidUrnError

    try:
        whole = SchemaFieldUrn.from_string(urn).parent if kind == "schemaField" else urn
        dataset = DatasetUrn.from_string(whole)
    except InvalidUrnError:
        return None
    return Dataset(whole, dataset.get_data_platform_urn().platform_name, dataset.name, dataset.env)


def field_urn(dataset: str, path: str) -> str:
    from datahub.metadata.urns import SchemaFieldUrn

    return SchemaFieldUrn(dataset, path).urn()


def field_path(urn: str) -> str:
    """Empty for a dataset's own URN."""
    from datahub.metadata.urns import SchemaFieldUrn

    return SchemaFieldUrn.from_string(urn).field_path if entity_type(urn) == "schemaField" else ""


def column_name(path: str) -> str:
    from datahub.utilities.urns.field_paths import get_simple_field_path_from_v2_field_path

    return get_simple_field_path_from_v2_field_path(path)
