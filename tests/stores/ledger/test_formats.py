import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from datanexus import Nexus
from datanexus.errors import InputError
from datanexus.stores.ledger.migrations import FORMAT, configuration, format_of
from datanexus.stores.ledger.schema import every_table
from tests.workspaces import write_workspace


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.engines)])
def url(request, tmp_path):
    return f"sqlite:///{tmp_path}/ledger" if request.param == "sqlite" else request.getfixturevalue("postgres_url")


def test_the_migrations_give_the_tables_that_the_code_declares(url, tmp_path):
    with create_engine(url).begin() as tx:
        command.upgrade(configuration(tx), "head")
        assert compare_metadata(MigrationContext.configure(tx), every_table()) == [], "run: python -m scripts.migration"
        assert format_of(tx) == FORMAT
    with Nexus.open(write_workspace(tmp_path), ledger=url) as nexus:
        nexus.users.add("mina", "viewer")
        assert nexus.users.get("mina").caller.role == "viewer"


def test_a_later_format_is_refused_untouched(url, tmp_path):
    with Nexus.open(write_workspace(tmp_path), ledger=url) as nexus, nexus.stores.ledger.write() as tx:
        tx.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with Nexus.open(tmp_path, ledger=url) as nexus, pytest.raises(InputError, match="format 9999"):
        nexus.users.add("mina", "viewer")
    with create_engine(url).connect() as tx:
        assert format_of(tx) == "9999"
