"""`INSERT … ON CONFLICT`, which SQLite and PostgreSQL spell alike but SQLAlchemy keeps apart."""

from importlib import import_module
from typing import TYPE_CHECKING

from sqlalchemy import Table

from datanexus.stores.ledger.schema import Transaction

if TYPE_CHECKING:
    from sqlalchemy.dialects.sqlite import Insert


def upsert(tx: Transaction, table: Table) -> "Insert":
    statement: Insert = import_module(f"sqlalchemy.dialects.{tx.dialect.name}").insert(table)
    return statement
