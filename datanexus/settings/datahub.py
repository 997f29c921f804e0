"""The DataHub server that the glossary follows."""

from pydantic import Field, HttpUrl, SecretStr

from datanexus.settings.section import Section


class DataHubSettings(Section):
    url: HttpUrl | None = Field(
        None, description="The metadata service, such as http://datahub-gms:8080, or the frontend's /api/gms."
    )
    token: SecretStr | None = Field(None, description="A personal access token.")
    node: str | None = Field(None, description="Follow only this glossary node, by name or URN, and what is under it.")
    platform: str | None = Field(
        None, description="Take column links only from this platform's datasets, such as postgres."
    )
    environment: str = Field("PROD", description="Take column links only from this environment's datasets.")
    personal_tags: tuple[str, ...] = Field(
        ("PII", "personal data", "personal information", "개인정보", "민감정보", "고유식별정보"),
        description="A column is personal data if it has one of these tags, or a term that is or stands under one.",
    )
    poll_seconds: float | None = Field(
        1, gt=0, description="How often a running server asks DataHub for changes. null leaves it to the webhook."
    )
    full_sync_seconds: float = Field(3600, gt=0, description="How often a running server reads the whole glossary.")
    timeout_seconds: float = Field(30, gt=0, description="How long to wait for each reply.")
