"""Looks up the names of many triples at once, each distinct name once."""

from collections.abc import Collection

from datanexus.answer.caller import Caller
from datanexus.enforcer.instances import instances
from datanexus.enforcer.lexicon import Meaning, predicate_lexicon, term_lexicon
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
        self.predicates |= verbs.meanings({triple.predicate for triple in triples} - self.predicates.keys())
        new = {name for triple in triples for name in _names(triple) if name is not None} - self.things.keys()
        named = instances([name for name in new if not terms.known(name)], self.ontology, self._stores, self._caller)
        self.things |= named | terms.meanings(new - named.keys())


def _names(triple: Triple) -> tuple[str | None, ...]:
    return triple.subject, triple.subject_type, triple.object_type, None if triple.datatype else triple.object
