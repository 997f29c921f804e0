"""The glossary: browsing, editing, import and export, impact and saving."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from datanexus.catalog import browsing, history
from datanexus.catalog.breakage import breakage, tried
from datanexus.catalog.browsing import Article, Branch, Entry, Neighbourhood
from datanexus.catalog.datahub.syncing import edits_for
from datanexus.catalog.editing import Draft, drafted, refuse_shapes, refuse_subqueries
from datanexus.catalog.exchange.exporting import exported
from datanexus.catalog.exchange.importing import ImportConflict, plan_import
from datanexus.catalog.history import EditRecord, Unsaved
from datanexus.catalog.impact import Impact, Under, critical_failures, impact, vet
from datanexus.catalog.revision import contents_at
from datanexus.errors import AccessError, ConflictError, NotFoundError, Problem, ProblemsError
from datanexus.messages import Language
from datanexus.nexus.asking import AskingDesk
from datanexus.nexus.datahub import DataHubDesk
from datanexus.ontology import Ontology
from datanexus.ontology.edits import Edit, PutVerified
from datanexus.review.clearance import Clearance
from datanexus.review.teaching import named_term
from datanexus.skos.coverage import Coverage, coverage
from datanexus.stores.datahub.changes import changes_in
from datanexus.stores.ledger import audit, edits, queue
from datanexus.stores.warehouse.loosening import require_no_looser
from datanexus.workspace import saving
from datanexus.workspace.assembly import draft
from datanexus.workspace.contents import read_contents
from datanexus.workspace.glossary_rules import glossary_problems
from datanexus.workspace.live import LiveOntology, Snapshot
from datanexus.workspace.parse_cache import collector_paused
from datanexus.workspace.text import read_bytes


@dataclass(frozen=True)
class Imported:
    source: str
    """`save` writes it to `ontology/<source>.ttl`."""
    terms: int
    edits: int
    conflicts: tuple[ImportConflict, ...]
    warnings: tuple[Problem, ...]


class GlossaryDesk(DataHubDesk):
    def search(self, text: str, language: Language | None = None, limit: int = 20) -> list[Entry]:
        return browsing.search(self.question(text).text, self.ontology, self._language(language), limit)

    def tree(
        self, name: str | None = None, language: Language | None = None, limit: int = 200, offset: int = 0
    ) -> Branch:
        """The terms directly under that one, or those under none."""
        ontology = self.ontology
        parent = named_term(name, ontology) if name else None
        return browsing.branch(parent, ontology, self._language(language), limit, offset)

    def neighbourhood(
        self, name: str, language: Language | None = None, depth: int = 1, limit: int = 60
    ) -> Neighbourhood:
        ontology = self.ontology
        return browsing.neighbourhood(named_term(name, ontology), ontology, self._language(language), depth, limit)

    def term(self, name: str, language: Language | None = None) -> Article:
        """A viewer gets it without its bindings, which name columns that a policy may hide."""
        state = self.stores.shared(LiveOntology).snapshot()
        found = browsing.article(named_term(name, state.ontology), state, self._language(language))
        return replace(found, binding=None, relationships={}) if self.caller.role == "viewer" else found

    def history(self, name: str, limit: int = 50) -> list[EditRecord]:
        """The edits made while running, latest first. Those made in the files are in git."""
        term = named_term(name, self._state().ontology)
        with self.stores.ledger.read() as tx:
            recorded = edits.history(tx, {term.iri, term.id}, limit + 1)
        return list(history.records(recorded[::-1], self.ontology))[::-1][:limit]

    def preview(self, drafts: Sequence[Draft], language: Language | None = None) -> Impact:
        state = self._state()
        return self._impact_of(self._drafted(drafts, state), state, language)[0]

    def edit(self, drafts: Sequence[Draft], revision: int | None = None) -> Impact:
        """With a preview's `revision`, saves only if nobody has edited since."""
        state = self._state()
        if revision not in (None, state.revision):
            raise ConflictError("glossary.changed_meanwhile")
        made = self._drafted(drafts, state)
        found, problems = self._impact_of(made, state)
        if problems:
            raise ProblemsError(problems)
        with self.stores.ledger.write() as tx:
            edits.record(tx, made, self.caller.name, _origin("edit"), after=state.revision)
        return found

    def unsaved(self) -> list[Unsaved]:
        state = self._state()
        hidden = Clearance(self.caller, state.ontology, self.stores).hidden_askers(x.actor for x in state.unsaved)
        shown = [each for each in state.unsaved if each.actor not in hidden or not isinstance(each.edit, PutVerified)]
        return history.unsaved(shown, state.ontology, state.files)

    def discard(self, origin: str) -> int:
        """Takes back the unsaved edits of one origin, unless others rest on them. Gives their number.

        If the origin is a steward's decision, the whole decision is undone.
        """
        state = self._state()
        if not (count := sum(each.origin == origin for each in state.unsaved)):
            raise NotFoundError("glossary.no_such_origin", origin=origin)
        if origin.startswith("review:") and self._undone(int(origin.partition(":")[2]), state):
            return count
        if not state.edit_problems:
            after = self.stores.shared(LiveOntology).without(origin)
            require_no_looser(state.ontology, after, self.caller)
            if problems := critical_failures(state.ontology, after, self.stores, self._under, self.caller):
                raise ProblemsError(problems)
        with self.stores.ledger.write() as tx:
            audit.record(tx, self.caller.name, "discard", origin)
            return edits.undo(tx, origin)

    def save(self) -> list[str]:
        """Writes the ledger's edits into the files, and gives their names. Only for whoever holds the files."""
        if not self.caller.unrestricted:
            raise AccessError("glossary.saving_is_local")
        return saving.save(self.stores)

    def import_file(
        self,
        path: str | Path,
        raw: bytes | None = None,
        *,
        overwrite: bool = False,
        dry_run: bool = False,
        language: Language | None = None,
    ) -> Imported:
        """SKOS, OWL or a spreadsheet, or as `raw` an upload. A steward settles conflicts, unless it overwrites."""
        state = self._state()
        with collector_paused():
            raw = read_bytes(Path(path)) if raw is None else raw
            plan = plan_import(raw, Path(path), state, self._language(language), overwrite=overwrite)
            if self.caller.role != "admin":
                refuse_shapes(plan.edits)
            vet(plan.edits, self.stores, self._under, self.caller)
            if not dry_run:
                with self.stores.ledger.write() as tx:
                    edits.record(tx, plan.edits, self.caller.name, _origin("import"), after=state.revision)
                    queue.propose(tx, plan.proposals)
        return Imported(plan.source, len(plan.terms), len(plan.edits), tuple(plan.conflicts), tuple(plan.warnings))

    def export(self, suffix: str = ".ttl") -> bytes:
        with collector_paused():
            return exported(self._state().ontology.glossary, suffix.lower())

    def problems(self) -> list[Problem]:
        """What the SHACL shapes find, and why any file or edit is not in force."""
        state = self._state()
        return [*state.problems, *glossary_problems(state.ontology, state.contents)]

    def held(self) -> list[Problem]:
        """Why any file or edit is not in force."""
        return self._state().problems

    def coverage(self) -> Coverage:
        return coverage(self._state().ontology.glossary)

    def impact(self, revision: str = "HEAD") -> Impact:
        """Of the working files against a git revision. It works on files that are too broken to serve."""
        self.caller.require("steward")
        settings, root = self.stores.settings, self.stores.root
        before, (after, errors) = draft(settings, contents_at(root, revision))[0], draft(settings, read_contents(root))
        return self._impact(before, after, breakage(before, after, errors))[0]

    def impact_of_events(self, events: Iterable[Any]) -> Impact:
        state = self._state()
        return self._impact_of(edits_for(self.stores, changes_in(events), state), state)[0]

    def _undone(self, item_id: int, state: Snapshot) -> bool:
        """While other edits no longer fit the files, triples cannot be judged again, and only the edits can go."""
        from datanexus.nexus.review import ReviewDesk

        try:
            ReviewDesk(self.stores, self.caller).undo(item_id)
        except ProblemsError:
            if not state.edit_problems:
                raise
            return False
        return True

    def _drafted(self, drafts: Sequence[Draft], state: Snapshot) -> list[Edit]:
        if self.caller.role != "admin":
            refuse_subqueries(drafts, state.ontology)
        return drafted(drafts, state)

    def _impact_of(
        self, made: Sequence[Edit], state: Snapshot, language: Language | None = None
    ) -> tuple[Impact, list[Problem]]:
        after, known = tried(state, made)
        found, problems = self._impact(state.ontology, after.ontology, known, language)
        return replace(found, revision=state.revision), problems

    def _impact(
        self, before: Ontology, after: Ontology, known: Sequence[Problem], language: Language | None = None
    ) -> tuple[Impact, list[Problem]]:
        return impact(before, after, known, self.stores, self._under, self.caller, self._language(language))

    @property
    def _under(self) -> Under:
        return AskingDesk(self.stores, self.caller).under

    def _language(self, language: Language | None) -> Language:
        return language or self.stores.settings.language


def _origin(kind: str) -> str:
    return f"{kind}:{uuid4().hex[:8]}"
