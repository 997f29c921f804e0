"""A table as the database's catalogue describes it."""

from dataclasses import dataclass
from typing import Literal

Storage = Literal["text", "number", "date", "boolean", "unknown", "opaque"]


@dataclass(frozen=True)
class Column:
    name: str
    storage: Storage
    comment: str = ""


@dataclass(frozen=True)
class ForeignKey:
    columns: tuple[str, ...]
    table: str
    referred: tuple[str, ...] = ()
    schema: str | None = None


@dataclass(frozen=True)
class Table:
    name: str
    schema: str | None = None
    columns: tuple[Column, ...] = ()
    primary_key: tuple[str, ...] = ()
    foreign_keys: tuple[ForeignKey, ...] = ()
    comment: str = ""
    is_view: bool = False

    @property
    def title(self) -> str:
        return f"{self.schema}.{self.name}" if self.schema else self.name
