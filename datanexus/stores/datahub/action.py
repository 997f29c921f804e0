"""A DataHub Action that posts changes to DataNexus's webhook.

It imports nothing of DataNexus, so this one file can be copied to where `datahub actions` runs.
"""

import json
from typing import Any, Self

from datahub_actions.action.action import Action
from datahub_actions.event.event_envelope import EventEnvelope
from datahub_actions.pipeline.pipeline_context import PipelineContext
from requests import Session
from requests.adapters import HTTPAdapter
from urllib3 import Retry

EVENT_TYPE = "MetadataChangeLogEvent_v1"
TIMEOUT_SECONDS = 60
_COLUMN_ASPECTS = ("schemaMetadata", "editableSchemaMetadata", "glossaryTerms", "globalTags")
_SENT = ("entityType", "entityUrn", "changeType", "aspectName", "aspect", "created")


class PostChanges(Action):  # type: ignore[misc]
    def __init__(self, url: str, token: str) -> None:
        self._url = url
        self._session = Session()
        self._session.headers["Authorization"] = f"Bearer {token}"
        # The framework drops an event whose action fails, and a repeated event does no harm.
        retry = Retry(total=5, backoff_factor=1, status_forcelist=(409, 429, 502, 503, 504), allowed_methods=["POST"])
        self._session.mount(url, HTTPAdapter(max_retries=retry))

    @classmethod
    def create(cls, config_dict: dict[str, str], ctx: PipelineContext) -> Self:
        return cls(**config_dict)

    def act(self, event: EventEnvelope) -> None:
        if event.event_type == EVENT_TYPE and _concerns_the_glossary(change := json.loads(event.event.as_json())):
            body: dict[str, Any] = {"event_type": EVENT_TYPE, "event": {name: change.get(name) for name in _SENT}}
            self._session.post(self._url, json=body, timeout=TIMEOUT_SECONDS).raise_for_status()

    def close(self) -> None:
        self._session.close()


def _concerns_the_glossary(change: dict[str, Any]) -> bool:
    of_columns = change["entityType"] in ("dataset", "schemaField") and change.get("aspectName") in _COLUMN_ASPECTS
    return of_columns or change["entityType"] in ("glossaryTerm", "glossaryNode")
