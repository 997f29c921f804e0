"""Terms and bindings from what a team already has, and how sound and complete the workspace is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from datanexus.catalog import coverage
from datanexus.catalog.draft import Draft
from datanexus.catalog.drafting.survey import Progress, Scope, bound_schemas
from datanexus.catalog.founding import draft_database
from datanexus.catalog.imports import proposing
from datanexus.catalog.imports.columns import column_proposals
from datanexus.catalog.imports.dbt import draft_dbt
from datanexus.catalog.imports.dictionary import draft_dictionary
from datanexus.catalog.imports.habits import draft_habits
from datanexus.catalog.imports.merging import Merging, Source
from datanexus.catalog.imports.osi import draft_osi
from datanexus.catalog.imports.osi_export import Exported, export_osi
from datanexus.catalog.imports.questions import question_proposals
from datanexus.catalog.imports.saved_queries import read_queries
from datanexus.catalog.imports.usage import usages
from datanexus.catalog.validating import validate
from datanexus.catalog.validating.data import schema_faults
from datanexus.errors import Problem
from datanexus.messages import Message
from datanexus.nexus.desk import Desk, several
from datanexus.nexus.review import ReviewDesk
from datanexus.ontology.proposal import Proposal
from datanexus.settings.warehouse import dialect_of
from datanexus.stores.ledger import queue
from datanexus.stores.ledger.queue import Item
from datanexus.stores.warehouse.inspection import Inspection
from datanexus.workspace.live import LiveOntology
from datanexus.workspace.parse_cache import collector_paused


@dataclass(frozen=True)
class Imported:
    items: tuple[Item, ...]
    """The proposals that now wait in the stewards' queue."""
    notes: tuple[Message, ...]
    """What was left out, each by name."""
    problems: tuple[Problem, ...] = ()
    """Bindings that the database no longer bears out."""


class ImportDesk(Desk):
    """Whatever reads the database here does so past the data policies, and so needs an admin."""

    def validate(self, *, database: bool = True, progress: Progress = iter) -> list[Problem]:
        self.caller.require("admin" if database else "steward")
        return validate(self.stores, database=database, progress=progress)

    def coverage(self) -> coverage.Coverage:
        self.caller.require("admin")
        ontology = self.ontology
        scope = Scope(bound_schemas(ontology.bindings))
        return coverage.coverage(ontology, scope.chosen(self._inspection()) if self.stores.settings.database else [])

    def drift(self, scope: Scope | None = None, progress: Progress = iter) -> Imported:
        """Proposes the tables and columns that are new, and reports those that are gone or changed."""
        self.caller.require("admin")
        snapshot, scope = self.stores.shared(LiveOntology).snapshot(), scope or Scope()
        scope = replace(scope, schemas=scope.schemas or bound_schemas(snapshot.ontology.bindings))
        draft = draft_database(self.stores, scope, progress)
        draft.notes = [each for each in draft.notes if each.key == "onboarding.skipped_table"]
        faults = schema_faults(snapshot.ontology, self._inspection(), progress)
        problems = tuple(each.placed(snapshot.contents.bindings) for each in faults)
        return replace(self._merged(draft, "database"), problems=problems)

    def dictionary(self, files: Iterable[str | Path], progress: Progress = iter) -> Imported:
        """Table definitions, standard words and common codes, in one file or several."""
        self.caller.require("admin")
        with collector_paused():
            draft = draft_dictionary([*map(Path, several(files))], self.ontology, self._inspection(), progress)
            return self._merged(draft, "dictionary")

    def queries(self, path: str | Path, progress: Progress = iter) -> Imported:
        """A folder of SQL files, or a query log. No query is run."""
        self.caller.require("steward")
        ontology = self.ontology
        notes: list[Message] = []
        saved = read_queries(Path(path), dialect_of(ontology.settings.database), notes)
        draft = draft_habits([use for query in progress(saved) for use in usages(query, ontology)], ontology)
        draft.notes[:0] = notes
        return self._merged(draft, "queries", list(question_proposals(saved, ontology, draft.notes)))

    def dbt(self, manifest: str | Path) -> Imported:
        self.caller.require("steward")
        return self._merged(draft_dbt(Path(manifest), self.stores.settings), "dbt")

    def osi(self, file: str | Path) -> Imported:
        self.caller.require("steward")
        return self._merged(draft_osi(Path(file), self.stores.settings), "osi")

    def match(self) -> Imported:
        """Matches the glossary's unbound terms to columns, by name."""
        self.caller.require("steward")
        return self._queued(column_proposals((), self.ontology), [])

    def export_osi(self) -> Exported:
        self.caller.require("steward")
        return export_osi(self.ontology, self.stores.root.name)

    def waiting(self, source: str | None = None) -> list[Item]:
        """The open proposals of one source, or of all, each after those that it needs."""
        self.caller.require("steward")
        with self.stores.ledger.read() as tx:
            items = sorted(queue.listed(tx, "binding", "open"), key=lambda item: item.id)
        return [item for item in items if source in (None, proposing.subject_of(item.proposal).partition(":")[0])]

    def accept(self, items: Iterable[Item]) -> int:
        """All of them or none."""
        return len(ReviewDesk(self.stores, self.caller).approve([item.id for item in items]).items)

    def _inspection(self) -> Inspection:
        return Inspection(self.stores.warehouse)

    def _merged(self, draft: Draft, source: Source, more: Sequence[Proposal] = ()) -> Imported:
        merging = Merging(draft, self.ontology, source, proposing.reserved_ids(self.waiting()))
        return self._queued([*merging.proposals(), *more], draft.notes)

    def _queued(self, proposals: Sequence[Proposal], notes: list[Message]) -> Imported:
        sound = proposing.loadable(proposals, self.stores.shared(LiveOntology), notes)
        with self.stores.ledger.write() as tx:
            items = proposing.enqueue(tx, sound, self.caller.name)
        return Imported(tuple(items), tuple(notes))
