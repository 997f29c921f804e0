"""Triples in, verdicts out, and the facts that were stored."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import count, islice
from pathlib import Path
from typing import Any

from datanexus import documents
from datanexus.enforcer.compliance import Compliance, compliance
from datanexus.enforcer.extraction import without_model
from datanexus.enforcer.known_facts import only_visible, visible_facts
from datanexus.enforcer.lexicon import term_lexicon
from datanexus.enforcer.literals import takes_day
from datanexus.enforcer.meanings import Meanings
from datanexus.enforcer.submitting import submit
from datanexus.enforcer.triple_file import BadLine, read_triples, triple_of
from datanexus.enforcer.upkeep import follow_glossary
from datanexus.errors import NotFoundError
from datanexus.messages import Language, say
from datanexus.nexus.desk import Desk, several
from datanexus.nexus.review import ReviewDesk
from datanexus.ontology.fact import Fact
from datanexus.ontology.glossary import fold
from datanexus.ontology.passage import Passage
from datanexus.ontology.triple import Standing, Triple, Verdict
from datanexus.review.clearance import Clearance
from datanexus.stores.ledger import audit, facts, triples
from datanexus.stores.ledger.triples import Rejection
from datanexus.workspace.text import read_bytes

BATCH = 1000


@dataclass(frozen=True)
class Extraction:
    verdicts: tuple[Verdict, ...]
    dropped: int
    """Triples from the model that their passage did not bear out."""


class TripleDesk(Desk):
    def submit(
        self, given: Iterable[Triple | Mapping[str, Any]], *, dry_run: bool = False, language: Language | None = None
    ) -> list[Verdict]:
        """A verdict for each, in order. A malformed triple stops all of them before any is stored."""
        checked = [triple_of({k: v for k, v in vars(t).items() if v} if isinstance(t, Triple) else t) for t in given]
        return list(self._submit(checked, dry_run, language))

    def submit_file(
        self, path: Path | str, raw: bytes | None = None, *, dry_run: bool = False, language: Language | None = None
    ) -> Iterator[Verdict | BadLine]:
        """A verdict or a complaint for each line, in order, as each batch is stored. `raw` is an upload."""
        self.caller.require("steward")
        raw = read_bytes(Path(path)) if raw is None else raw
        lines = list(read_triples(raw, Path(path), cache(partial(takes_day, self.ontology))))
        verdicts = self._submit([line for line in lines if isinstance(line, Triple)], dry_run, language)
        return (line if isinstance(line, BadLine) else next(verdicts) for line in lines)

    def extract(
        self,
        names: Sequence[str] = (),
        *,
        dry_run: bool = False,
        language: Language | None = None,
        track: Callable[[list[Passage]], Iterable[Passage]] = iter,
    ) -> Extraction:
        """Sends the passages of these documents, or of all, through extraction and the enforcer."""
        self.caller.require("steward")
        chosen = several(names) or documents.names(self.caller, self.stores)
        passages = [p for name in chosen for p in documents.passages(name, self.caller, self.stores) if not p.deleted]
        found: list[Triple | None] = []
        try:
            for passage in track(passages):
                found += self._extract(passage)
        finally:
            # What a model was paid for is kept, even if it fails on a later passage.
            verdicts = tuple(self._submit([triple for triple in found if triple], dry_run, language))
        return Extraction(verdicts, found.count(None))

    def facts(self, name: str, *, ended: bool = False, limit: int = 1000) -> list[Fact]:
        """The facts about a term, row or identifier. With `ended`, superseded and retracted ones too."""
        meanings = Meanings(self.ontology, self.stores, self.caller)
        meanings.look_up([Triple(name, "IsA", name)])
        iri = meanings.things[name].uri or name
        return visible_facts(iri, meanings.ontology, self.stores, self.caller, limit, ended=ended)

    def retract(self, fact_id: int) -> None:
        self.caller.require("steward")
        with self.stores.ledger.read() as tx:
            found = facts.numbered(tx, [fact_id]) if 0 < fact_id < 2**31 else []
        seen = only_visible(found, self.ontology, self.stores, self.caller)
        with self.stores.ledger.write() as tx:
            if not seen or not facts.retract(tx, fact_id, self.caller.name):
                raise NotFoundError("enforcer.no_such_fact", id=fact_id)
            audit.record(tx, self.caller.name, "retracted", f"fact:{fact_id}")

    def rejections(self, limit: int = 100, offset: int = 0) -> list[Rejection]:
        """Latest first."""
        self.caller.require("steward")
        return list(islice(self._rejections(min(offset + limit, BATCH)), offset, offset + limit))

    def waiting_on(self, item_id: int, limit: int = 5) -> list[Triple]:
        """Some of the triples that wait on a review item."""
        item = ReviewDesk(self.stores, self.caller).item(item_id)
        with self.stores.ledger.read() as tx:
            waiting = [each.triple for each in triples.waiting_on(tx, item.id, limit)]
        hidden = self._hidden(waiting, item.proposal.title)
        return [triple for triple in waiting if triple not in hidden]

    def candidate_terms(self, limit: int = 20) -> list[tuple[str, int]]:
        """The names that are still unknown, with the number of triples that were rejected for each."""
        self.caller.require("steward")
        if self._clearance.hides_rows:
            return []
        lexicon = self.ontology.derived(term_lexicon)
        with self.stores.ledger.read() as tx:
            counted = triples.unknown_names(tx, documents.hidden(self.caller, self.stores))
        return [(name, count) for name, count in counted if not lexicon.known(name)][:limit]

    def compliance(self) -> Compliance:
        self.caller.require("steward")
        ontology = self.ontology
        with self.stores.ledger.read() as tx:
            return compliance(tx, ontology)

    def tally(self) -> dict[Standing, int]:
        self.caller.require("steward")
        with self.stores.ledger.read() as tx:
            return triples.tally(tx)

    def _submit(self, given: Sequence[Triple], dry_run: bool, language: Language | None) -> Iterator[Verdict]:
        self.caller.require("steward")
        if not dry_run:
            follow_glossary(self.stores)
            with self.stores.ledger.write() as tx:
                audit.record(tx, self.caller.name, "submitted", "triples", count=len(given))
        language = language or self.stores.settings.language
        verdicts = submit(
            given, Meanings(self.ontology, self.stores, self.caller), self.stores.ledger, language, dry_run=dry_run
        )
        return map(partial(_discreet, language), verdicts) if self._clearance.is_narrowed else verdicts

    def _rejections(self, size: int) -> Iterator[Rejection]:
        narrowed = self._clearance.is_narrowed
        for offset in count(0, size):
            with self.stores.ledger.read() as tx:
                batch = triples.rejections(tx, size, offset)
            if not batch:
                return
            hidden = self._hidden([each.triple for each in batch])
            # One with no unknown name may have been rejected for a conflict, whose reason quotes other facts.
            yield from (x for x in batch if x.triple not in hidden and (x.unknown_name or not narrowed))

    def _hidden(self, given: Sequence[Triple], doubted: str = "") -> set[Triple]:
        """Those from a hidden document, or that name what could be hidden. The `doubted` name is on show already.

        Names are looked up as the caller, so that a hidden row and one that does not exist are treated alike.
        """
        if (clearance := self._clearance).is_whole:
            return set()
        meanings, closed = Meanings(self.ontology, self.stores, self.caller), documents.hidden(self.caller, self.stores)
        meanings.look_up(given)
        hidden = clearance.hidden_iris({x.uri for meaning in meanings.things.values() for x in meaning.candidates})
        barred = {name for name, each in meanings.things.items() if any(x.uri in hidden for x in each.candidates)}
        unplaced = {fold(name) for name, each in meanings.things.items() if not each.uri and clearance.hides_rows}
        return {
            triple
            for triple in given
            if triple.document in closed
            or barred & {triple.subject, triple.object}
            or unplaced & ({fold(triple.subject), fold(triple.object)} - {fold(doubted)})
        }

    @property
    def _clearance(self) -> Clearance:
        return Clearance(self.caller, self.ontology, self.stores)

    def _extract(self, passage: Passage) -> list[Triple | None]:
        found: list[Triple | None] = [*without_model(passage.text, self.ontology)]
        if model := self.stores.model:
            from datanexus.enforcer.extraction.prose import from_prose
            from datanexus.stores.model import Meter

            found += from_prose(passage.text, self.ontology, model, Meter("extraction", self.caller.name))
        return [triple and replace(triple, document=passage.document, passage=passage.id) for triple in found]


def _discreet(language: Language, verdict: Verdict) -> Verdict:
    """With all three names known, the reason is a conflict, and could quote a fact that the caller may not see."""
    known = verdict.subject_uri and verdict.predicate_uri and verdict.object_uri
    withheld = say("console.conflict_withheld", language)
    return replace(verdict, reason=withheld) if known and verdict.action != "STORE" else verdict
