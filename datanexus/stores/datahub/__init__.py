"""DataHub's server and files, through its SDK. Entities pass as plain JSON, so fields that the SDK lacks survive."""

import os
from importlib.util import find_spec
from typing import Any

from datanexus.errors import InputError

# The SDK reads this when it is first imported, and reports its use unless told not to.
os.environ["DATAHUB_TELEMETRY_ENABLED"] = "false"

Aspects = dict[str, Any]
"""By name. None stands for an aspect that the entity is known not to have."""
Entities = dict[str, Aspects]
"""By URN."""

TERM_INFO, NODE_INFO = "glossaryTermInfo", "glossaryNodeInfo"
ASPECTS = {
    "glossaryTerm": (TERM_INFO, "glossaryRelatedTerms", "deprecation", "ownership", "status"),
    "glossaryNode": (NODE_INFO, "ownership", "status"),
    "dataset": ("schemaMetadata", "editableSchemaMetadata", "glossaryTerms", "status"),
    "schemaField": ("glossaryTerms", "globalTags"),
}
"""What DataNexus reads of each type of entity."""


def entity_type(urn: str) -> str:
    return urn.removeprefix("urn:li:").partition(":")[0]


def require_sdk() -> None:
    if not find_spec("datahub"):
        raise InputError("datahub.no_sdk")
