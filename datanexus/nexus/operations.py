"""Keeping a workspace running: readiness, retention, backup and restore."""

import shutil
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from pydantic import SecretStr

from datanexus.errors import InputError, NexusError
from datanexus.messages import Language
from datanexus.nexus.desk import Desk
from datanexus.stores import Stores
from datanexus.stores.ledger import audit, copying, history, questions, users
from datanexus.stores.ledger.history import Event
from datanexus.stores.ledger.schema import now
from datanexus.workspace.live import LiveOntology

WARMED_STARTERS = 8
_ON_FIRST_USE = ("datanexus.cypher.answering", "datanexus.router.truth.figures", "datanexus.router.truth.statements")
_FOR_THE_MODEL = (
    "datanexus.stores.model.line",
    "openai.resources.chat.chat",
    "datanexus.nl2sql.answering",
    "datanexus.nl2sql.writer",
)


class OperationsDesk(Desk):
    def faults(self) -> dict[str, NexusError | None]:
        """For each part that answers depend on, what is wrong with it now."""
        self.caller.require("admin")
        probes: dict[str, Callable[[], object]] = {
            "ledger": lambda: self.stores.ledger.probe(),
            "ontology": lambda: self.ontology,
        }
        if self.stores.settings.database:
            probes["warehouse"] = self.stores.warehouse.ping
        return {part: _fault(probe) for part, probe in probes.items()}

    def warm_up(self) -> None:
        """For a server: loads the ontology, its indexes and the engines, which the first questions would wait for."""
        self.caller.require("admin")
        from datanexus import router
        from datanexus.reader.suggestions import starters
        from datanexus.stores.graph import Graph

        # Imported while others are asking, these would stall them all: the model's for seconds.
        for module in (*_ON_FIRST_USE, *(_FOR_THE_MODEL if self.stores.model else ())):
            import_module(module)
        self.stores.shared(LiveOntology).hold_across_restarts()
        ontology = self.ontology
        ontology.glossary.labelled(""), ontology.glossary.narrower("")
        router.classify(self.question("warm up"), ontology, self.stores)
        for language in get_args(Language):
            starters(replace(self.question(""), language=language), ontology, self.stores, WARMED_STARTERS)
        if "graph" in ontology.settings.sources:
            self.stores.shared(Graph).catch_up(ontology)

    def audit(self, actor: str | None = None, limit: int = 100, offset: int = 0) -> list[Event]:
        """Questions, queries and decisions together, latest first."""
        self.caller.require("admin")
        with self.stores.ledger.read() as tx:
            return history.latest(tx, actor, limit, offset)

    def expire(self) -> None:
        """Deletes what has outlived the audit's retention, and tokens past their end."""
        self.caller.require("admin")
        before = now() - timedelta(self.stores.settings.server.audit_days)
        with self.stores.ledger.write() as tx:
            audit.forget(tx, before)
            questions.forget(tx, before)
            users.forget_expired(tx)

    def backup(self, file: str | Path) -> int:
        """Writes the ledger as it is at one moment to a new SQLite file, and gives the number of rows."""
        self.caller.require("admin")
        file = Path(file).resolve()
        if file.exists():
            raise InputError("operations.backup_exists", file=file)
        try:
            with TemporaryDirectory(dir=file.parent, prefix=".backup-") as folder:
                draft = Path(folder) / "ledger.sqlite"
                with closing(self._stores_on(draft)) as backup:
                    rows = copying.copy(self.stores.ledger, backup.ledger)
                draft.chmod(0o600)
                draft.replace(file)
        except OSError as error:
            raise InputError("files.unwritable", file=file, cause=error.strerror) from None
        return rows

    def restore(self, file: str | Path, *, replace: bool = False) -> int:
        """Fills the ledger from a backup, all or nothing. One that is not empty is kept unless `replace` is set."""
        self.caller.require("admin")
        copying.check_backup(Path(file))
        if not replace and not copying.is_empty(self.stores.ledger):
            raise InputError("operations.ledger_in_use")
        with TemporaryDirectory() as folder:
            # Opening a ledger brings its tables up to date, which must not change the backup.
            draft = Path(shutil.copyfile(file, Path(folder) / "ledger.sqlite"))
            with closing(self._stores_on(draft)) as backup:
                rows = copying.copy(backup.ledger, self.stores.ledger)
        shutil.rmtree(self.stores.cache)
        with self.stores.ledger.write() as tx:
            audit.record(tx, self.caller.name, "ledger.restore", "ledger", file=Path(file).name, rows=rows)
        return rows

    def _stores_on(self, ledger: Path) -> Stores:
        settings = self.stores.settings.model_copy(update={"ledger": SecretStr(f"sqlite:///{ledger.name}")})
        return Stores(ledger.parent, settings)


def _fault(probe: Callable[[], object]) -> NexusError | None:
    try:
        probe()
    except NexusError as error:
        return error
    return None
