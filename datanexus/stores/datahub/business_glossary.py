"""DataHub's business-glossary YAML, read by DataHub's own code, so that each term gets the URN it has there."""

from collections.abc import Iterator

from datahub.ingestion.api.common import PipelineContext
from datahub.ingestion.source.metadata import business_glossary as source
from datahub.metadata.schema_classes import MetadataChangeEventClass

from datanexus.stores.datahub import ASPECTS, Entities, entity_type


class BusinessGlossary(source.BusinessGlossaryConfig):
    """DataHub's ingestion demands owners, which some of its own examples lack and no answer needs."""

    owners: source.OwnersMultipleTypes = source.Owners()


def entities_in(glossary: BusinessGlossary, *, auto_id: bool) -> Entities:
    for term in _terms(glossary):
        # Only a server can tell a domain's URN from its name, and domains are not read.
        term.domain = None
    source.materialize_all_node_urns(glossary, auto_id)
    config = source.BusinessGlossarySourceConfig(file="", enable_auto_id=auto_id)
    records = source.get_mces(glossary, source.populate_path_vs_id(glossary), config, PipelineContext("datanexus"))
    snapshots = [each.proposedSnapshot for each in records if isinstance(each, MetadataChangeEventClass)]
    return {
        snapshot.urn: dict.fromkeys(ASPECTS[entity_type(snapshot.urn)])
        | {aspect.get_aspect_name(): aspect.to_obj() for aspect in snapshot.aspects}
        for snapshot in snapshots
    }


def _terms(parent: BusinessGlossary | source.GlossaryNodeConfig) -> Iterator[source.GlossaryTermConfig]:
    yield from parent.terms or ()
    for node in parent.nodes or ():
        yield from _terms(node)
