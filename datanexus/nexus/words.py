"""The words that stopped questions, and teaching them to the glossary."""

from dataclasses import dataclass

from datanexus.answer.caller import OPERATOR
from datanexus.nexus.desk import Desk
from datanexus.nexus.review import ReviewDesk
from datanexus.ontology import Ontology
from datanexus.ontology.proposal import Proposal
from datanexus.review import recording
from datanexus.review.rulings import Ruling
from datanexus.review.teaching import named_term, synonym
from datanexus.router import classify
from datanexus.stores.ledger import questions, queue

EXAMPLES = 3
RETRIED = 500


@dataclass(frozen=True)
class MissingWord:
    word: str
    count: int
    examples: tuple[str, ...]


@dataclass(frozen=True)
class Taught:
    word: str
    term: str
    asked: int
    fixed: int
    """Of the latest questions that the word stopped, those that are now understood."""
    item: int | None
    """The review item by which it can be undone."""


class WordDesk(Desk):
    def missing(self, limit: int = 50) -> list[MissingWord]:
        """Most asked first, but for those that have since become a label."""
        self.caller.require("steward")
        glossary = self.ontology.glossary
        with self.stores.ledger.read() as tx:
            counted = [each for each in questions.missing_words(tx) if not glossary.labelled(each[0])][:limit]
            asked = {word: dict.fromkeys(q.question for q in questions.missing(tx, word, 20)) for word, _ in counted}
        return [MissingWord(word, count, tuple(asked[word])[:EXAMPLES]) for word, count in counted]

    def teach(self, word: str, term: str, *, dry_run: bool = False) -> Taught:
        self.caller.require("steward")
        meant = named_term(term, self.ontology)
        edit, label = synonym(word, meant), meant.label(self.stores.settings.language)
        asked, fixed = self._retry(word, ReviewDesk(self.stores, self.caller).vetted([edit]))
        if dry_run:
            return Taught(word, label, asked, fixed, None)
        proposal = Proposal("word", f"{word} {meant.iri}", f"{word} → {label}", edits=(edit,), weight=asked)
        with self.stores.ledger.write() as tx:
            item = recording.undecided(tx, *queue.propose(tx, [proposal], reopen=("rejected",)))
            recording.record(tx, Ruling(item, "approved", (edit,), meant.iri), self.caller.name)
        return Taught(word, label, asked, fixed, item.id)

    def _retry(self, word: str, ontology: Ontology) -> tuple[int, int]:
        with self.stores.ledger.read() as tx:
            stopped = questions.missing(tx, word, RETRIED)
        again = [Desk(self.stores, OPERATOR).question(each.question, each.today) for each in stopped]
        return len(again), sum(classify(question, ontology, self.stores).confidence == 1 for question in again)
