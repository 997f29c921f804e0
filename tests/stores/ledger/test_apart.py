"""A ledger is never written into a warehouse, nor read as one."""

import pytest

from datanexus import Nexus
from datanexus.errors import InputError
from datanexus.stores import LEDGER_TABLES
from datanexus.stores.ledger.schema import every_table
from tests.engines import execute
from tests.workspaces import write_workspace


def faults(root, **settings):
    with Nexus.open(write_workspace(root, settings="language: en"), **settings) as nexus:
        return {part: fault.code for part, fault in nexus.operations.faults().items() if fault}


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.engines)])
def url(request, tmp_path):
    return f"sqlite:///{tmp_path}/one.sqlite" if request.param == "sqlite" else request.getfixturevalue("postgres_url")


def refusal(root, **settings):
    try:
        return next(iter(faults(root, **settings).values()))
    except InputError as error:
        return error.code


def test_a_ledger_has_the_tables_by_which_it_is_known():
    assert {*LEDGER_TABLES} <= every_table().tables.keys()


def test_one_database_is_not_both(url, tmp_path):
    assert refusal(tmp_path / "w", database=url, ledger=url) == "is_warehouse"


@pytest.mark.parametrize("table", ["users", "alembic_version"])
def test_a_ledger_is_not_made_among_other_tables(url, tmp_path, table):
    execute(url, f"CREATE TABLE {table} (version_num TEXT)")
    assert refusal(tmp_path / "w", ledger=url) == "not_its_own"
    assert execute(url, f"SELECT COUNT(*) FROM {table}") == [(0,)]


def test_another_tenants_ledger_is_no_warehouse(url, tmp_path):
    assert faults(tmp_path / "first", ledger=url) == {}
    assert faults(tmp_path / "second", database=url) == {"warehouse": "reads_a_ledger"}


@pytest.mark.engines
def test_an_account_with_no_rights_on_the_ledger_may_share_its_database(postgres_url, tmp_path):
    account = f"reader_{postgres_url[-12:]}"
    execute(postgres_url, f"CREATE ROLE {account} LOGIN PASSWORD 'reading'")
    reading = f"postgresql://{account}:reading@{postgres_url.partition('@')[2]}"
    assert faults(tmp_path / "w", ledger=postgres_url, database=reading) == {}
