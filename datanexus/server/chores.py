"""What runs in the background while a workspace is served."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from datanexus.errors import NexusError
from datanexus.server.tenant import Tenant

REPEAT_SECONDS = 3600
RETRY_SECONDS = 30
STOP_SECONDS = 5

log = logging.getLogger(__name__)


@contextmanager
def chores_running(tenant: Tenant) -> Iterator[None]:
    stop = Event()
    chores: list[Callable[[], object]] = [tenant.operations.expire]
    if tenant.operator.stores.settings.datahub:
        chores.append(lambda: tenant.operator.glossary.follow(stop))
    threads = [Thread(target=_repeat, args=(chore, tenant.name, stop), daemon=True) for chore in chores]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join(STOP_SECONDS)


def _repeat(chore: Callable[[], object], tenant: str, stop: Event) -> None:
    pause = 0
    while not stop.wait(pause):
        try:
            chore()
            pause = REPEAT_SECONDS
        except NexusError as error:
            log.warning("%s", error, extra={"fields": {"tenant": tenant}})
            pause = RETRY_SECONDS
        except Exception:
            # Else the glossary would stop following DataHub until a restart.
            log.exception("A background task failed.", extra={"fields": {"tenant": tenant}})
            pause = RETRY_SECONDS
