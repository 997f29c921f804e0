"""Limits on queries to the warehouse."""

from pydantic import Field, SecretStr

from datanexus.settings.section import Section

_DIALECTS = {"postgresql": "postgres", "mariadb": "mysql", "mssql": "tsql", "awsathena": "athena"}


class WarehouseSettings(Section):
    deadline_seconds: float = Field(30, gt=0, description="A query that runs longer is cancelled in the database.")
    max_rows: int = Field(10_000, ge=1, description="The most rows in an answer. A longer one is marked `truncated`.")
    max_queries: int = Field(8, ge=1, description="The most queries that one process runs at once. Others wait.")
    cache_seconds: float = Field(
        30,
        ge=0,
        description="The longest that a result is reused. Such an answer shows its age. 0 turns the cache off.",
    )
    refresh_seconds: float = Field(
        300, gt=0, description="How often the values that questions are matched to are read again from a server."
    )
    key_check_seconds: float = Field(
        0,
        ge=0,
        description="How long a key that a server does not enforce is trusted after it was found unique. "
        "0 checks it with every query that joins to it.",
    )
    functions: frozenset[str] = Field(
        frozenset(), description="Functions that SQL may call beside the built-in list. Name only ones that just read."
    )


def dialect_of(database: SecretStr | None) -> str:
    """sqlglot's name for the warehouse's SQL."""
    backend = database.get_secret_value().partition(":")[0].partition("+")[0].lower() if database else "sqlite"
    return _DIALECTS.get(backend, backend)
