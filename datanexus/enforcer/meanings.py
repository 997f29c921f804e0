"""Looks up the names of many triples at once, each distinct name once."""

from collections.abc import Collection
from functools import cached_property

from datanexus.answer.caller import Caller
from datanexus.enforcer.instances import NearRows, instances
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
        others = terms.meanings(new - named.keys())
        self.things |= named | others
        if doubtful := [each for each in others.values() if each.why in ("near", "unknown")]:
            self.things |= {each.name: each for each in self._near_rows.added_to(doubtful)}

    @cached_property
    def _near_rows(self) -> NearRows:
        return NearRows(self.ontology, self._stores, self._caller)


def _names(triple: Triple) -> tuple[str | None, ...]:
    return triple.subject, triple.subject_type, triple.object_type, None if triple.datatype else triple.object
