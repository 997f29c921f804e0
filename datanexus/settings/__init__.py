"""`datanexus.yaml` as an immutable value. Each field's description is its line in the reference."""

from datetime import date, datetime
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import Field, SecretStr

from datanexus.messages import Language
from datanexus.settings.datahub import DataHubSettings
from datanexus.settings.documents import DocumentSettings
from datanexus.settings.graph import GraphSettings
from datanexus.settings.model import ModelSettings
from datanexus.settings.policies import Policy
from datanexus.settings.section import Section
from datanexus.settings.server import ServerSettings
from datanexus.settings.tracing import TracingSettings
from datanexus.settings.warehouse import WarehouseSettings

Source = Literal["graph", "ontology", "documents", "joining"]


class Settings(Section):
    language: Language = Field(description="Language of preferred labels. A reply follows the question's language.")
    timezone: ZoneInfo | None = Field(None, description="Decides what 'today' is. The machine's zone if left out.")
    fiscal_year_start: int = Field(1, ge=1, le=12, description="The month in which the fiscal year starts.")
    database: SecretStr | None = Field(
        None, description="The warehouse, as a SQLAlchemy URL. A file path is relative to the workspace."
    )
    ledger: SecretStr = Field(
        SecretStr("sqlite:///state/ledger.sqlite"), description="The ledger, as a SQLite or PostgreSQL URL."
    )
    sources: frozenset[Source] = Field(
        frozenset({"graph", "ontology", "documents", "joining"}),
        description="The knowledge sources in use, and whether several may be joined in one answer.",
    )
    warehouse: WarehouseSettings = Field(default_factory=WarehouseSettings)
    policies: tuple[Policy, ...] = ()
    server: ServerSettings = Field(default_factory=ServerSettings)
    documents: DocumentSettings = Field(default_factory=DocumentSettings)
    graph: GraphSettings | None = None
    model: ModelSettings | None = None
    judge: ModelSettings | None = Field(None, description="A model that rates answers in benchmarks. Keys as `model`.")
    datahub: DataHubSettings | None = None
    tracing: TracingSettings | None = None

    def today(self) -> date:
        return datetime.now(self.timezone).date()
