"""A DataHub server."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import TYPE_CHECKING, Any

from datanexus.errors import InputError, ServiceError
from datanexus.ontology.glossary import reachable
from datanexus.stores.batching import batches
from datanexus.stores.datahub import ASPECTS, Entities, entity_type, require_sdk
from datanexus.stores.datahub.changes import AspectChange

if TYPE_CHECKING:
    from datanexus.stores import Stores

PAGE = 1000
BATCH = 200
RETRIES = 2
TOPIC = "MetadataChangeLog_Versioned_v1"


class DataHubServer:
    def __init__(self, stores: "Stores") -> None:
        settings = stores.settings.datahub
        if not (settings and settings.url):
            raise InputError("datahub.no_server")
        require_sdk()
        from datahub.ingestion.graph.client import DataHubGraph
        from datahub.ingestion.graph.config import DatahubClientConfig

        self._settings = settings
        self._url = str(settings.url).rstrip("/")
        token = settings.token.get_secret_value() if settings.token else None
        config = DatahubClientConfig(
            server=self._url, token=token, timeout_sec=settings.timeout_seconds, retry_max_times=RETRIES
        )
        self._graph = DataHubGraph(config)

    def urns(self, *types: str) -> list[str]:
        """From the search index, which can lag and leave out entities: absence here proves nothing."""
        platform = self._settings.platform if "dataset" in types else None
        with _faults_named():
            return list(
                self._graph.get_urns_by_filter(
                    entity_types=types, platform=platform, batch_size=PAGE, skip_cache=True, sort_by="urn"
                )
            )

    def entities(self, urns: Iterable[str]) -> Entities:
        """From the primary store. One that does not exist has None for every aspect."""
        found: Entities = {}
        for kind, group in groupby(sorted(set(urns)), entity_type):
            names, wanted = ASPECTS[kind], list(group)
            found |= {urn: dict.fromkeys(names) for urn in wanted}
            for batch in batches(wanted, BATCH):
                body = [{"urn": urn, **{name: {} for name in names}} for urn in batch]
                # Not the SDK's `get_entities`, which drops an aspect that it cannot parse as if it were deleted.
                with _faults_named():
                    for entity in self._request("POST", f"/openapi/v3/entity/{kind}/batchGet", json=body):
                        found[entity["urn"]].update({name: entity[name]["value"] for name in names if entity.get(name)})
        return found

    def write(self, aspects: Sequence[tuple[str, str, Any]]) -> None:
        """Replaces each aspect, given as URN, name and value."""
        from datahub.metadata.schema_classes import GenericAspectClass, MetadataChangeProposalClass

        proposals = [
            MetadataChangeProposalClass(
                entityType=entity_type(urn),
                changeType="UPSERT",
                entityUrn=urn,
                aspectName=name,
                aspect=GenericAspectClass(json.dumps(value).encode(), "application/json"),
            )
            for urn, name, value in aspects
        ]
        with _faults_named():
            self._graph.emit_mcps(proposals)

    def poll(self, offset: str | None) -> tuple[list[AspectChange], str | None]:
        """What has changed after that offset (with none, from now on), and the offset to ask with next."""
        query = {"topic": TOPIC, "offsetId": offset, "limit": PAGE, "pollTimeoutSeconds": 1}
        with _faults_named():
            page = self._request("GET", "/openapi/v1/events/poll", params=query)
            events = [json.loads(event["value"]) for event in page.get("events") or ()]
            changes = [AspectChange(each.get("entityUrn") or "", None) for each in events if _concerns_us(each)]
            return changes, page.get("offsetId") or offset

    def close(self) -> None:
        self._graph.close()

    def _request(self, method: str, path: str, **request: Any) -> Any:
        reply = self._graph.session.request(method, self._url + path, timeout=self._settings.timeout_seconds, **request)
        reply.raise_for_status()
        return reply.json()


def _concerns_us(event: dict[str, Any]) -> bool:
    kind = entity_type(event.get("entityUrn") or "")
    return kind in ASPECTS and event.get("aspectName") in (None, f"{kind}Key", *ASPECTS[kind])


@contextmanager
def _faults_named() -> Iterator[None]:
    """The SDK's own messages are not passed on: they can hold the address and the request's headers."""
    from datahub.configuration.common import GraphError, OperationalError
    from requests import RequestException

    try:
        yield
    except (GraphError, OperationalError, RequestException, KeyError, TypeError, ValueError) as error:
        raise _fault(error) from None


def _fault(error: BaseException) -> ServiceError:
    """The SDK wraps a failed request in errors of several kinds, depending on the reply's body."""
    from requests import HTTPError, JSONDecodeError, RequestException

    causes = [error, *reachable(error, lambda each: filter(None, [each.__context__]))]
    replies = [each.response for each in causes if isinstance(each, HTTPError)]
    if status := next((reply.status_code for reply in replies if reply is not None), None):
        return ServiceError("datahub.denied" if status in (401, 403) else "datahub.failed", status=status)
    lost = [each for each in causes if isinstance(each, RequestException) and not isinstance(each, JSONDecodeError)]
    return ServiceError("datahub.unreachable" if lost else "datahub.bad_reply", cause=type([*lost, error][0]).__name__)
