"""The words that stopped questions, and teaching them to the glossary."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from datanexus.catalog import browsing
from datanexus.catalog.browsing import Entry
from datanexus.enforcer.lexicon import term_lexicon
from datanexus.errors import InputError
from datanexus.messages import Language
from datanexus.nexus.desk import Desk
from datanexus.nexus.review import ReviewDesk
from datanexus.ontology import Ontology
from datanexus.ontology.proposal import Proposal
from datanexus.review import recording
from datanexus.review.clearance import Clearance
from datanexus.review.rulings import Ruling
from datanexus.review.teaching import named_term, synonym
from datanexus.review.word_forms import forms, grouped
from datanexus.router import classify
from datanexus.stores.ledger import questions, queue
from datanexus.stores.ledger.questions import Asked
from datanexus.stores.ledger.queue import Item
from datanexus.stores.ledger.schema import Transaction

EXAMPLES = 3
LOOKED_AT = 20
SUGGESTIONS = 3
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
        """Most asked first, but for those that have since become a label or were set aside."""
        glossary, hidden = self.ontology.glossary, self._hidden_askers()
        with self.stores.ledger.read() as tx:
            aside = {item.proposal.key for item in queue.listed(tx, "word", "rejected")}
            respelt = [item.proposal.detail.get("spelling") for item in queue.listed(tx, "word", "approved")]
            found = (
                MissingWord(word, count, _examples(questions.missing(tx, forms(word), hidden, LOOKED_AT), respelt))
                for word, count in grouped(questions.missing_words(tx, hidden))
                if word not in aside and not glossary.labelled(word)
            )
            return list(islice((each for each in found if each.examples), limit))

    def likely(self, word: str, language: Language | None = None) -> list[Entry]:
        """The terms that a word may be a slip for, then those with a label like it."""
        ontology, language = self.ontology, language or self.stores.settings.language
        near = ontology.derived(term_lexicon).near([word]).values()
        slips = [browsing.entry(ontology.term(x.uri), ontology, language) for each in near for x in each.candidates]
        return list(dict.fromkeys([*slips, *browsing.search(word, ontology, language, SUGGESTIONS)]))[:SUGGESTIONS]

    def teach(self, word: str, term: str, *, spelling: str | None = None, dry_run: bool = False) -> Taught:
        """`spelling` is the synonym to add, if the word is only a part of it: 찐매출 for 찐."""
        self.caller.require("steward")
        word, review = self._checked(word), ReviewDesk(self.stores, self.caller)
        meant = named_term(term, self.ontology)
        spelling = self._checked(spelling or word)
        edit, label = synonym(spelling, meant), meant.label(self.stores.settings.language)
        asked, fixed = self._retry(word, review.vetted([edit]))
        if dry_run:
            return Taught(spelling, label, asked, fixed, None)
        detail: dict[str, object] = {"about": [], "spelling": spelling if spelling != word else None}
        proposal = Proposal("word", f"{spelling} {meant.iri}", f"{spelling} → {label}", (), (edit,), detail, asked)
        with self.stores.ledger.write() as tx:
            item = _opened(tx, proposal)
            recording.record(tx, Ruling(item, "approved", (edit,), meant.iri), self.caller.name)
        review.follow_glossary()
        return Taught(spelling, label, asked, fixed, item.id)

    def set_aside(self, word: str) -> int:
        """Takes a word that should be no synonym off the list. Gives the review item by which that can be undone."""
        self.caller.require("steward")
        word = self._checked(word)
        with self.stores.ledger.write() as tx:
            item = _opened(tx, Proposal("word", word.casefold(), word, detail={"asker": self.caller.name}))
            recording.record(tx, Ruling(item, "rejected"), self.caller.name)
        return item.id

    def _checked(self, word: str) -> str:
        if word := self.question(word).text:
            return word
        raise InputError("console.no_word")

    def _hidden_askers(self) -> set[str]:
        self.caller.require("steward")
        with self.stores.ledger.read() as tx:
            askers = questions.stopped_askers(tx)
        return Clearance(self.caller, self.ontology, self.stores).hidden_askers(askers)

    def _retry(self, word: str, ontology: Ontology) -> tuple[int, int]:
        hidden = self._hidden_askers()
        with self.stores.ledger.read() as tx:
            latest = questions.missing(tx, forms(word), hidden, RETRIED)
        stopped = Counter((each.question, each.today) for each in latest)
        read = {asked: classify(self.question(*asked), ontology, self.stores) for asked in stopped}
        return stopped.total(), sum(times for asked, times in stopped.items() if read[asked].confidence == 1)


def _examples(stopped: Iterable[Asked], respelt: Sequence[str | None]) -> tuple[str, ...]:
    """But for those in which the word is part of a longer one that has since been taught."""
    texts = dict.fromkeys(each.question for each in stopped)
    return tuple(text for text in texts if not any(x and x.casefold() in text.casefold() for x in respelt))[:EXAMPLES]


def _opened(tx: Transaction, proposal: Proposal) -> Item:
    """A synonym may have been removed since it was taught, so an earlier decision does not stand in the way."""
    return recording.undecided(tx, *queue.propose(tx, [proposal], reopen=("approved", "rejected", "settled")))
