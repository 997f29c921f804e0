"""What Alembic runs: the migrations, on the connection that it was handed."""

from alembic import context

from datanexus.stores.ledger.schema import every_table

context.configure(context.config.attributes["connection"], target_metadata=every_table(), render_as_batch=True)
context.run_migrations()
