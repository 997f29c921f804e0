"""Trying each configured service, to say what to fix."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from datanexus.errors import NexusError, ServiceError
from datanexus.nexus.desk import Desk
from datanexus.nexus.operations import OperationsDesk
from datanexus.settings.tracing import TracingSettings
from datanexus.stores.model import Meter, user
from datanexus.stores.tracing import EXPORT_SECONDS, destinations

Probe = Callable[[], object]


@dataclass(frozen=True)
class Diagnosis:
    part: str
    fault: str | None
    """What is wrong and how to mend it. None if it works."""


class DoctorDesk(Desk):
    def examine(self, more: Mapping[str, Probe] | None = None) -> list[Diagnosis]:
        """Each service gets one real request, so the model's costs a few tokens. `more` are a door's own probes."""
        faults = OperationsDesk(self.stores, self.caller).faults()
        # The others are recorded in the ledger or built from the ontology, and would only repeat their fault.
        if not (faults["ledger"] or faults["ontology"]):
            for part, probe in {**self._probes(), **(more or {})}.items():
                faults[part] = None
                try:
                    probe()
                except NexusError as error:
                    faults[part] = error
        return [Diagnosis(part, fault.text() if fault else None) for part, fault in faults.items()]

    def _probes(self) -> dict[str, Probe]:
        settings, meter = self.stores.settings, Meter("doctor", self.caller.name)
        probes: dict[str, Probe] = {"graph": self._graph}
        if model := self.stores.model:
            probes["model"] = lambda: model.chat([user("Reply with the word OK and nothing else.")], meter)
            if model.settings.embedding:
                probes["embedding"] = lambda: model.embed(["OK"], meter)
        if settings.datahub and settings.datahub.url:
            probes["datahub"] = self._datahub
        if settings.tracing:
            probes["tracing"] = partial(_trace_nothing, settings.tracing)
        return probes

    def _graph(self) -> None:
        from datanexus.stores.graph import Graph

        self.stores.shared(Graph).read("RETURN 1 AS one", {}, self.ontology, 1)

    def _datahub(self) -> None:
        from datanexus.stores.datahub.server import DataHubServer

        self.stores.shared(DataHubServer).urns("glossaryNode")


def _trace_nothing(settings: TracingSettings) -> None:
    """An empty body is an OTLP request with no spans. The exporter itself only logs its failures."""
    import httpx

    for url, headers in destinations(settings):
        try:
            sent = {**headers, "Content-Type": "application/x-protobuf"}
            httpx.post(url, headers=sent, timeout=EXPORT_SECONDS).raise_for_status()
        except httpx.HTTPError as error:
            cause = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else type(error).__name__
            raise ServiceError("queries.tracing_failed", cause=cause) from None
