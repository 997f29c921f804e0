"""The glossary's labels in a text."""

from dataclasses import dataclass

from datanexus.language.phrases import Phrases
from datanexus.language.text import Text, key, longest
from datanexus.ontology import Ontology, depends_on
from datanexus.ontology.glossary import Glossary
from datanexus.ontology.term import Term

__all__ = ["LabelSpan", "find_labels", "label_phrases", "longest"]


@dataclass(frozen=True, slots=True)
class LabelSpan:
    start: int
    end: int
    iris: tuple[str, ...]


def find_labels(text: str, ontology: Ontology) -> list[LabelSpan]:
    """Every label of any kind and language, overlaps included, in the order of the text."""
    spelt = Text(text)
    found = sorted(ontology.derived(label_phrases).find(spelt))
    return [LabelSpan(spelt.starts[start], spelt.ends[end], iris) for start, end, iris in found]


@depends_on("labels")
def label_phrases(ontology: Ontology) -> Phrases[tuple[str, ...]]:
    """Only the terms that differ from the last glossary are spelt again."""
    glossary, last = ontology.glossary, ontology.derived(_last_spelt)
    earlier, phrases = last[0]
    known = phrases.by_key
    changed, index = glossary.changed_since(earlier), dict(known)
    sides = (earlier, glossary) if known else ()
    stale = {each for side in sides for iri in changed for each in _keys(side.terms.get(iri))}
    # Those that share a label with them are entered again too, which keeps the glossary's order.
    entered = changed.union(*(index.pop(each, ()) for each in stale))
    for term in (term for iri, term in glossary.terms.items() if iri in entered):
        for each in _keys(term) & stale if known else _keys(term):
            index[each] = (*index.get(each, ()), term.iri)
    last[0] = glossary, (phrases := Phrases(index, phrases))
    return phrases


def _keys(term: Term | None) -> set[str]:
    return {key(label.text) for label in term.labels} if term else set()


@depends_on()
def _last_spelt(_: Ontology) -> list[tuple[Glossary, Phrases[tuple[str, ...]]]]:
    return [(Glossary(), Phrases({}))]
