"""The ontology in force: the files with the ledger's edits laid over them."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from threading import RLock
from time import monotonic

from datanexus.errors import InputError, Problem, ProblemsError, ServiceError
from datanexus.messages import Message, say
from datanexus.ontology import Ontology
from datanexus.ontology.edits import Edit
from datanexus.stores import Stores
from datanexus.stores.ledger import edits, revisions
from datanexus.stores.ledger.edits import RecordedEdit
from datanexus.workspace import last_good
from datanexus.workspace.aliases import lost_terms
from datanexus.workspace.assembly import Assembled, assemble, reassemble
from datanexus.workspace.contents import Contents, Stamps, file_stamps, noting, read_contents
from datanexus.workspace.overlay import overlay
from datanexus.workspace.parse_cache import collector_paused

LOOK_EVERY_SECONDS = 0.4
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Snapshot(Assembled):
    files: Contents
    unsaved: Sequence[RecordedEdit]
    revision: int
    edit_problems: tuple[Problem, ...] = ()
    """Why some of the edits are left out."""
    file_problems: tuple[Problem, ...] = ()
    """Why the files on disk are not the ones in force."""

    @property
    def problems(self) -> list[Problem]:
        return [*self.file_problems, *self.edit_problems]


class LiveOntology:
    """One for each workspace: `stores.shared(LiveOntology)`. A swap is one assignment, so no reader sees half of it."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._announced = edits.announcement(stores.ledger.url)
        self._lock = RLock()
        files = read_contents(stores.root)
        self._snapshot = self._load(files, None)
        self._keeps_a_copy = False
        self._stamps: Stamps = files.stamps
        self._next_look = monotonic() + LOOK_EVERY_SECONDS

    def current(self) -> Ontology:
        """Has this process's edits at once, and other processes' edits and changed files within a second."""
        behind = self._announced.revision > self._snapshot.revision
        # While one thread rebuilds for a change from outside, the others go on with the ontology that they have.
        if (behind or monotonic() >= self._next_look) and self._lock.acquire(blocking=behind):
            try:
                self.snapshot()
            except ServiceError as error:
                log.warning("%s", error)
            finally:
                self._lock.release()
        return self._snapshot.ontology

    def snapshot(self) -> Snapshot:
        """The state as of this moment."""
        with self._lock:
            self._next_look = monotonic() + LOOK_EVERY_SECONDS
            stamps, known = file_stamps(self._stores.root), self._snapshot
            edited = self._stores.ledger.revisions().get(edits.TOPIC, 0) != known.revision
            if stamps != self._stamps or (edited and known.file_problems):
                self._snapshot = self._reread(known)
                self._stamps = stamps
            elif edited:
                self._snapshot = self._load(known.files, known)
            if self._snapshot.problems != known.problems:
                _warn(self._snapshot.problems)
            return self._snapshot

    def trial(self, proposed: Iterable[Edit]) -> Ontology:
        """The ontology that these edits would give, with nothing stored. Raises if they would break it."""
        known = self.snapshot()
        return reassemble(known, overlay(known.contents, proposed))

    def without(self, *origins: str) -> Ontology:
        """The ontology that undoing these origins' edits would give. Raises if that would break it."""
        known = self.snapshot()
        gone = set(origins)
        kept = [each.edit for each in known.unsaved if each.origin not in gone]
        return known.ontology if len(kept) == len(known.unsaved) else reassemble(known, overlay(known.files, kept))

    def hold_across_restarts(self) -> None:
        """For a server. A command, and above all a gate, must judge the files as they are."""
        with self._lock:
            self._keeps_a_copy = True
            files, ontology = self._snapshot.files, self._snapshot.ontology
            if not all(map(ontology.glossary.get, ontology.bindings.kinds)) and (earlier := last_good.before(files)):
                with suppress(InputError):
                    self._snapshot = self._reread(self._load(earlier, None))
                    _warn(self._snapshot.file_problems)
                    return
            last_good.keep(files)

    def _reread(self, known: Snapshot) -> Snapshot:
        problems: list[Problem] = []
        with noting(problems):
            loaded = self._load(read_contents(self._stores.root, known.files), known)
            problems += lost_terms(known.ontology, loaded.ontology, loaded.contents.bindings)
            problems += loaded.edit_problems if len(loaded.edit_problems) > len(known.edit_problems) else ()
            if not problems:
                if self._keeps_a_copy:
                    last_good.keep(loaded.files)
                return loaded
        return replace(self._load(known.files, known), file_problems=tuple(problems))

    def _load(self, files: Contents, known: Snapshot | None) -> Snapshot:
        with collector_paused():
            revision, unsaved = self._unsaved(files, known.unsaved if known else ())
            start, done = files, 0
            if known and files is known.files and not known.edit_problems and _begins(unsaved, known.unsaved):
                start, done = known.contents, len(known.unsaved)
            try:
                contents = overlay(start, (each.edit for each in unsaved[done:]))
                ontology = reassemble(known, contents) if known else assemble(self._stores.settings, contents)
            except InputError as error:
                if not unsaved:
                    raise
                made, problems = self._salvage(files, unsaved, error)
                return Snapshot(made.contents, made.ontology, files, unsaved, revision, problems)
        return Snapshot(contents, ontology, files, unsaved, revision)

    def _unsaved(self, files: Contents, known: Sequence[RecordedEdit]) -> tuple[int, list[RecordedEdit]]:
        by_id = {each.id: each for each in known}
        with self._stores.ledger.read() as tx:
            revision = revisions.current(tx).get(edits.TOPIC, 0)
            ids = edits.unsaved_ids(tx, files.saves) if revision else []
            if first_new := next((each for each in ids if each not in by_id), None):
                by_id |= {each.id: each for each in edits.recorded(tx, first_new)}
        return revision, [by_id[each] for each in ids if each in by_id]

    def _salvage(
        self, files: Contents, unsaved: Sequence[RecordedEdit], error: InputError
    ) -> tuple[Assembled, tuple[Problem, ...]]:
        """Leaves out the edits that no longer fit the files; else nobody could open the workspace to discard them."""
        try:
            made = Assembled(files, assemble(self._stores.settings, files))
        except ProblemsError:
            raise error from None
        problems = []
        for origin, group in groupby(unsaved, lambda each: each.origin):
            faults: list[Problem] = []
            with noting(faults):
                contents = overlay(made.contents, (each.edit for each in group))
                made = Assembled(contents, reassemble(made, contents))
            if faults:
                problems.append(
                    Problem(Message("glossary.edits_left_out", {"origin": origin, "cause": faults[0].message}))
                )
        return made, tuple(problems)


def _warn(problems: Iterable[Problem]) -> None:
    for problem in problems:
        log.warning("%s", say("glossary.not_in_force", "en", cause=problem.text()))


def _begins(edits: Sequence[RecordedEdit], start: Sequence[RecordedEdit]) -> bool:
    return not start or (len(edits) >= len(start) and edits[len(start) - 1].id == start[-1].id)
