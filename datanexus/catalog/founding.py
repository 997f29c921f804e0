"""Creates a workspace's files."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from pydantic import SecretStr
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from datanexus.catalog.draft import Draft, as_yaml
from datanexus.catalog.drafting.balances import add_balances
from datanexus.catalog.drafting.codes import code_lists, label_codes
from datanexus.catalog.drafting.entities import draft_tables
from datanexus.catalog.drafting.survey import Progress, Scope, copies_among, survey
from datanexus.errors import InputError
from datanexus.messages import Language, Message
from datanexus.settings import Settings
from datanexus.settings.warehouse import dialect_of
from datanexus.skos.writing import turtle
from datanexus.stores import Stores
from datanexus.stores.warehouse.inspection import Inspection
from datanexus.workspace.contents import BINDINGS
from datanexus.workspace.ignoring import keep_out_of_git
from datanexus.workspace.replacing import write_file
from datanexus.workspace.settings_file import SETTINGS

GLOSSARY = "ontology/glossary.ttl"
MAX_NAMED = 20
URL_VARIABLE = "DATANEXUS_DATABASE"
_SECRET_OPTION = re.compile(r"pass|pwd|secret|token|credential|odbc_connect|key$", re.IGNORECASE)


@dataclass(frozen=True)
class Founded:
    entities: int
    attributes: int
    relationships: int
    notes: tuple[Message, ...]


def found(root: Path, database: str | None, language: Language, scope: Scope, progress: Progress = iter) -> Founded:
    """Writes nothing unless the whole draft succeeds, and never over a file."""
    if taken := [name for name in (SETTINGS, GLOSSARY, BINDINGS) if (root / name).exists()]:
        raise InputError("onboarding.files_exist", folder=root, files=taken)
    settings: dict[str, Any] = {"language": language}
    draft = Draft()
    if database:
        stores = Stores(Path.cwd(), Settings(language=language, database=SecretStr(database)))
        try:
            draft = draft_database(stores, scope, progress)
        finally:
            stores.close()
        settings["database"] = url_to_keep(database, root)
        if URL_VARIABLE in settings["database"]:
            draft.notes.append(Message("onboarding.set_variable", {"name": URL_VARIABLE}))
    files = {
        GLOSSARY: turtle(draft.terms.values()),
        BINDINGS: _yaml(as_yaml(draft.bindings)),
        SETTINGS: _yaml(settings, False),
    }
    keep_out_of_git(root)
    for name, text in files.items():
        write_file(root / name, text.encode())
    return Founded(len(draft.entities), len(draft.bindings.attributes), len(draft.relationships), tuple(draft.notes))


def is_founded(root: Path) -> bool:
    return (root / SETTINGS).exists()


def require_same_database(given: str | None, stores: Stores) -> None:
    own = stores.settings.database
    if given and (not own or own.get_secret_value() not in (given, url_to_keep(given, stores.root))):
        raise InputError("onboarding.other_database", folder=stores.root)


def draft_database(stores: Stores, scope: Scope, progress: Progress = iter) -> Draft:
    inspection = Inspection(stores.warehouse)
    tables = scope.chosen(inspection)
    if not tables and (scope.tables or any(scope.schemas)):
        raise InputError("onboarding.no_tables", chosen=[*scope.schemas, *scope.tables])
    copies = copies_among(tables, scope)
    surveyed, skipped = survey([each for each in tables if each not in copies], inspection, scope.sample_rows, progress)
    opaque = [f"{t.table.title}.{c.name}" for t in surveyed for c in t.table.columns if c.name not in t.fields]
    for key, names in {"onboarding.copies": [t.title for t in copies], "onboarding.opaque_columns": opaque}.items():
        skipped += [Message(key, {"count": len(names), "names": names[:MAX_NAMED]})] if names else []
    draft = draft_tables(surveyed, stores.settings.language, stores.warehouse.dialect)
    label_codes(draft, surveyed, code_lists(surveyed), stores.warehouse.dialect)
    add_balances(draft, surveyed)
    draft.notes[:0] = skipped
    return draft


def url_to_keep(database: str, root: Path) -> str:
    """As the settings file should have it: with no secret, and a file's path as seen from the workspace."""
    try:
        url = make_url(database)
    except (ArgumentError, ValueError):
        raise InputError("warehouse.bad_url") from None
    if url.password or any(map(_SECRET_OPTION.search, url.query)):
        return f"${{{URL_VARIABLE}}}"
    if dialect_of(SecretStr(database)) not in ("sqlite", "duckdb") or not url.database:
        return database
    file = Path(url.database.removeprefix("file:"))
    if file.is_absolute() and not file.resolve().is_relative_to(root.resolve()):
        return database
    return url.set(database=Path(os.path.relpath(file.resolve(), root.resolve())).as_posix()).render_as_string()


def _yaml(content: object, flow: bool | None = None) -> str:
    return yaml.dump(content, Dumper=_Dumper, allow_unicode=True, sort_keys=False, default_flow_style=flow, width=120)


class _Dumper(yaml.SafeDumper):
    """Keeps an entity's attributes one to a line, even when all are in the short form."""

    def represent_dict(self, data: Any) -> yaml.MappingNode:
        node = super().represent_dict(data)
        node.flow_style = self.default_flow_style is None and ("sql" in data or "from" in data)
        return node


_Dumper.add_representer(dict, _Dumper.represent_dict)
