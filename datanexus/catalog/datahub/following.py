"""Follows DataHub while a server runs: polls for events, and now and then reads everything, in case one was lost."""

import logging
from threading import Event
from time import monotonic

from datanexus.catalog.datahub.syncing import sync_changes, sync_server
from datanexus.errors import NexusError
from datanexus.settings.datahub import DataHubSettings
from datanexus.stores import Stores
from datanexus.stores.datahub.server import DataHubServer

RETRY_SECONDS = 30.0
log = logging.getLogger(__name__)


def follow(stores: Stores, settings: DataHubSettings, stop: Event) -> None:
    """The first poll comes before the first full sync, so that no change falls between them."""
    offset: str | None = None
    next_poll = monotonic() if settings.poll_seconds else float("inf")
    next_sync, retry = monotonic(), min(RETRY_SECONDS, settings.full_sync_seconds)
    while not stop.wait(max(0, min(next_poll, next_sync) - monotonic())):
        if settings.poll_seconds and monotonic() >= next_poll:
            try:
                next_poll = monotonic() + settings.poll_seconds
                offset = _poll(stores, offset)
            except NexusError as error:
                log.warning("%s", error)
                next_poll = monotonic() + retry
        if monotonic() >= next_sync:
            try:
                sync_server(stores, "schedule")
                next_sync = monotonic() + settings.full_sync_seconds
            except NexusError as error:
                log.warning("%s", error)
                next_sync = monotonic() + retry


def _poll(stores: Stores, offset: str | None) -> str | None:
    changes, following = stores.shared(DataHubServer).poll(offset)
    if changes:
        sync_changes(stores, "poll", changes)
    return following
