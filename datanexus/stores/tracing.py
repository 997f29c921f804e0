"""Each question as an OpenTelemetry trace. The SDK is not even imported until someone listens."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from datanexus.errors import NexusError
from datanexus.settings.tracing import TracingSettings

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import SpanProcessor, TracerProvider
    from opentelemetry.trace import Tracer

    from datanexus.stores import Stores

EXPORT_SECONDS = 5
_TRACER: ContextVar["Tracer | None"] = ContextVar("tracer", default=None)


@contextmanager
def span(name: str, **attributes: Any) -> Iterator[dict[str, Any]]:
    """A step of the question in hand; add to the attributes as it goes. Never put in rows, passages or a prompt.

    Opik shows `input` and `output` as such, and takes a span with `gen_ai.*` attributes for a model call.
    """
    tracer = _TRACER.get()
    if tracer is None:
        yield attributes
        return
    from opentelemetry.trace import StatusCode

    # An error's message may quote stored values, so only its code is sent.
    with tracer.start_as_current_span(name, record_exception=False, set_status_on_exception=False) as current:
        try:
            yield attributes
        except Exception as error:
            current.set_status(StatusCode.ERROR, error.code if isinstance(error, NexusError) else type(error).__name__)
            raise
        finally:
            current.set_attributes({key: value for key, value in attributes.items() if value is not None})


class Tracing:
    """One for each workspace, so that a tenant's traces go only to its own endpoint."""

    def __init__(self, stores: "Stores") -> None:
        self._provider: TracerProvider | None = None
        self._tracer: Tracer | None = None
        for endpoint, headers in destinations(stores.settings.tracing or TracingSettings()):
            from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
            from opentelemetry.sdk.trace.export import BatchSpanProcessor

            self.listen(BatchSpanProcessor(OTLPSpanExporter(endpoint, headers=headers, timeout=EXPORT_SECONDS)))

    def listen(self, processor: "SpanProcessor") -> None:
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider

        if self._provider is None:
            self._provider = TracerProvider(resource=Resource({"service.name": "datanexus"}), shutdown_on_exit=False)
            self._tracer = self._provider.get_tracer("datanexus")
        self._provider.add_span_processor(processor)

    @contextmanager
    def trace(self, name: str, **attributes: Any) -> Iterator[dict[str, Any]]:
        token = _TRACER.set(self._tracer)
        try:
            with span(name, **attributes) as recorded:
                yield recorded
        finally:
            _TRACER.reset(token)

    def close(self) -> None:
        if self._provider:
            self._provider.shutdown()


def destinations(settings: TracingSettings) -> Iterator[tuple[str, dict[str, str]]]:
    if settings.endpoint:
        yield str(settings.endpoint), {name: value.get_secret_value() for name, value in settings.headers.items()}
    if opik := settings.opik:
        key = {"Authorization": opik.api_key.get_secret_value()} if opik.api_key else {}
        headers = {"projectName": opik.project, "Comet-Workspace": opik.workspace, **key}
        yield f"{str(opik.url).rstrip('/')}/v1/private/otel/v1/traces", headers
