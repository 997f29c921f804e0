"""How the server signs users in, and what it accepts."""

from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator, model_validator

from datanexus.settings.section import Section


class OidcSettings(Section):
    issuer: str = Field(description="The provider's issuer URL. It must be https, unless it is on this machine.")
    client_id: str = Field(description="The client registered with the provider.")
    client_secret: SecretStr | None = Field(None, description="The client's secret. Leave it out for a public client.")
    scopes: tuple[str, ...] = Field(("openid", "profile", "email"), description="The scopes to ask for.")
    name_claim: str = Field("email", description="The ID token's claim that names a new user.")
    groups_claim: str = Field("groups", description="The ID token's claim that lists the user's groups.")
    attribute_claims: tuple[str, ...] = Field((), description="Claims that become user attributes, for data policies.")
    roles: dict[Literal["viewer", "steward", "admin"], tuple[str, ...]] = Field(
        description="The groups that get each role; '*' is everyone. The highest wins. A user with none is refused."
    )

    @field_validator("issuer")
    @classmethod
    def _encrypted(cls, issuer: str) -> str:
        url = urlsplit(issuer)
        if url.scheme != "https" and (url.scheme != "http" or url.hostname not in ("localhost", "127.0.0.1", "::1")):
            raise ValueError("it must be an https URL")
        return issuer


class ServerSettings(Section):
    public_url: str | None = Field(
        None, pattern=r"^https?://[^/]+/?$", description="Scheme and host at which browsers reach the server."
    )
    oidc: OidcSettings | None = None
    session_hours: float = Field(12, gt=0, description="How long a browser stays signed in.")
    requests_per_minute: int = Field(1200, ge=1, description="The most requests from one user to one process.")
    max_request_kb: int = Field(1024, ge=1, description="The largest JSON body, and the largest body from a viewer.")
    max_upload_mb: int = Field(100, ge=1, description="The largest upload from a steward or an admin.")
    max_model_questions: int = Field(
        32, ge=1, description="The most questions in one process that wait for the model. More are refused as busy."
    )
    grace_seconds: int = Field(
        25, ge=0, description="How long a stopping server lets requests finish. Keep it under your orchestrator's wait."
    )
    audit_days: int = Field(365, ge=1, description="How long questions, queries and decisions stay in the audit.")
    metrics_token: SecretStr | None = Field(
        None, min_length=16, description="A bearer token that opens only /metrics, which otherwise needs an admin's."
    )

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if self.oidc and not self.public_url:
            raise ValueError("`oidc` needs `public_url`, to which the provider sends users back")
        return self
