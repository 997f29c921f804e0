"""Brings a ledger to this release's format. Alembic is imported only when there is something to migrate."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Column, MetaData, String, Table, func, insert, inspect, select

from datanexus.errors import InputError
from datanexus.stores import LEDGER_TABLES
from datanexus.stores.ledger.schema import Transaction, every_table

if TYPE_CHECKING:
    from alembic.config import Config

FORMAT = "0001"
"""The latest revision in `versions/`."""
_LOCK = 0x4E455855
_version = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))


def format_of(tx: Transaction) -> str | None:
    return tx.scalar(select(_version)) if inspect(tx).has_table(_version.name) else None


def migrate(tx: Transaction) -> None:
    """In the caller's transaction, so that a crash leaves the old format or the new."""
    if tx.dialect.name == "postgresql":
        # Processes that start together would each find the same work to do.
        tx.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    if (tables := set(inspect(tx).get_table_names())) and not tables >= {*LEDGER_TABLES}:
        raise InputError("ledger.not_its_own", tables=sorted(tables)[:5])
    found = format_of(tx)
    if found is None:
        every_table().create_all(tx)
        _version.create(tx)
        tx.execute(insert(_version).values(version_num=FORMAT))
    elif found > FORMAT:
        raise InputError("ledger.newer_format", found=found, known=FORMAT)
    elif found < FORMAT:
        from alembic.command import upgrade

        upgrade(configuration(tx), FORMAT)


def configuration(tx: Transaction) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": tx})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config
