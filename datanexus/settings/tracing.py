"""Where traces are sent."""

from pydantic import Field, HttpUrl, SecretStr

from datanexus.settings.section import Section


class OpikSettings(Section):
    url: HttpUrl = Field(description="Opik's API, such as `http://localhost:5173/api`.")
    project: str = Field("datanexus", description="The project that traces and experiments go to.")
    workspace: str = Field("default", description="The Opik workspace.")
    api_key: SecretStr | None = Field(None, description="The key, as `${NAME}`. A self-hosted Opik needs none.")


class TracingSettings(Section):
    endpoint: HttpUrl | None = Field(None, description="An OTLP/HTTP traces URL, ending in `/v1/traces`.")
    headers: dict[str, SecretStr] = Field(default_factory=dict, description="Headers to send there.")
    opik: OpikSettings | None = None
