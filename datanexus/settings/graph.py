"""An outside graph database."""

from typing import Annotated, Self

from pydantic import AnyUrl, Field, SecretStr, UrlConstraints, model_validator

from datanexus.settings.section import Section

_SCHEMES = [scheme + security for scheme in ("bolt", "neo4j") for security in ("", "+s", "+ssc")]


class GraphSettings(Section):
    url: Annotated[AnyUrl, UrlConstraints(allowed_schemes=_SCHEMES, host_required=True, default_port=7687)] = Field(
        description="Neo4j 5.26 or DozerDB, such as `neo4j+s://graph.example.com`. The graph is embedded without it."
    )
    user: str = Field("neo4j", description="A user who may write, and create constraints.")
    password: SecretStr | None = Field(None, description="The password, as `${NAME}`.")
    database: str = Field("neo4j", description="A database that no other workspace uses. It must exist.")
    timeout: float = Field(30, gt=0, description="Seconds after which a graph query is cancelled.")

    @model_validator(mode="after")
    def _url_holds_no_secret(self) -> Self:
        if self.url.username or self.url.password:
            raise ValueError("give the user and password as their own keys, not in the url")
        return self

    @property
    def place(self) -> tuple[str | None, int | None, str]:
        """Equal for two workspaces that would write over each other."""
        return self.url.host, self.url.port, self.database.lower()
