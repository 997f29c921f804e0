"""Looks up the names of many triples at once, each distinct name once."""

from collections.abc import Collection, Iterable

from datanexus.answer.caller import Caller
from datanexus.enforcer.instances import instances
from datanexus.enforcer.lexicon import Lexicon, Meaning, predicate_lexicon, term_lexicon
from datanexus.ontology import Ontology
from datanexus.ontology.triple import Triple
from datanexus.stores import Stores


class Meanings:
    def __init__(self, ontology: Ontology, stores: Stores, caller: Caller) -> None:
        self.ontology, self._stores, self._caller = ontology, stores, caller
        self.things: dict[str, Meaning] = {}
        self.predicates: dict[str, Meaning] = {}

    def look_up(self, triples: Collection[Triple]) -> None:
        verbs, terms = self.ontology.derived(predicate_lexicon), self.ontology.derived(term_lexicon)
        new = {triple.predicate for triple in triples} - self.predicates.keys()
        self.predicates |= _completed(_known(new, verbs), new, verbs)
        new = {name for triple in triples for name in _names(triple) if name is not None} - self.things.keys()
        found = _known(new, terms)
        found |= instances(new - found.keys(), self.ontology, self._stores, self._caller)
        self.things |= _completed(found, new, terms)


def _names(triple: Triple) -> tuple[str | None, ...]:
    return triple.subject, triple.subject_type, triple.object_type, None if triple.datatype else triple.object


def _known(names: Iterable[str], lexicon: Lexicon) -> dict[str, Meaning]:
    return {name: meaning for name in names if (meaning := lexicon.known(name))}


def _completed(found: dict[str, Meaning], names: set[str], lexicon: Lexicon) -> dict[str, Meaning]:
    found |= lexicon.near(names - found.keys())
    return found | {name: Meaning(name, "unknown") for name in names - found.keys()}
