"""Copies one ledger over another, SQLite and PostgreSQL alike."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Table, delete, exists, func, insert, select

from datanexus.errors import InputError
from datanexus.stores.ledger import revisions
from datanexus.stores.ledger.schema import Transaction, every_table

if TYPE_CHECKING:
    from datanexus.stores.ledger import Ledger

ROWS_AT_ONCE = 200


def copy(source: "Ledger", target: "Ledger") -> int:
    tables = every_table().sorted_tables
    with source.read() as reading, target.write() as writing:
        _hold_still(reading)
        before = revisions.current(writing)
        for table in reversed(tables):
            writing.execute(delete(table))
        rows = sum(_copy_table(table, reading, writing) for table in tables)
        _move_past(writing, before)
    return rows


def is_empty(ledger: "Ledger") -> bool:
    with ledger.read() as tx:
        return not any(tx.scalar(select(exists().select_from(table))) for table in every_table().sorted_tables)


def check_backup(file: Path) -> None:
    try:
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro&immutable=1", uri=True)) as backup:
            backup.execute("SELECT topic, number FROM revisions")
            (verdict,) = backup.execute("PRAGMA quick_check").fetchone()
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise InputError("operations.not_a_backup", file=file, cause=verdict)


def identity(ledger: "Ledger") -> object:
    """Equal for two ledgers that are one, however their URLs spell it."""
    with ledger.read() as tx:
        if tx.dialect.name == "sqlite":
            status = Path(ledger.url.database or "").stat()
            return status.st_dev, status.st_ino
        return tx.execute(select(func.pg_postmaster_start_time(), func.current_database(), func.current_schema())).one()


def _hold_still(tx: Transaction) -> None:
    """Every table is read as of one moment, while writers go on."""
    tx.exec_driver_sql("BEGIN" if tx.dialect.name == "sqlite" else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")


def _copy_table(table: Table, reading: Transaction, writing: Transaction) -> int:
    rows = 0
    ordered = select(table).order_by(*table.primary_key).execution_options(yield_per=ROWS_AT_ONCE)
    for batch in reading.execute(ordered).mappings().partitions():
        writing.execute(insert(table), [dict(row) for row in batch])
        rows += len(batch)
    if (number := table.autoincrement_column) is not None and writing.dialect.name == "postgresql":
        sequence = func.pg_get_serial_sequence(table.name, number.name)
        writing.execute(select(func.setval(sequence, func.coalesce(func.max(number), 0) + 1, False)))
    return rows


def _move_past(tx: Transaction, before: dict[str, int]) -> None:
    """No revision number comes round again, so nothing that was derived from the old contents passes for current."""
    copied = revisions.current(tx)
    for topic, old in before.items():
        revisions.put(tx, topic, max(old, copied.get(topic, 0)) + 1)
