"""Drafts the ledger's next migration from the change to its tables: `python -m scripts.migration "What changed."`."""

import sys

from alembic import command
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine

from datanexus.stores.ledger.migrations import configuration

if __name__ == "__main__":
    with create_engine("sqlite://").begin() as tx:
        config = configuration(tx)
        command.upgrade(config, "head")
        number = int(ScriptDirectory.from_config(config).get_current_head() or 0) + 1
        command.revision(config, sys.argv[1], autogenerate=True, rev_id=f"{number:04}")
