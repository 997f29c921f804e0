"""The glossary's labels in a text."""

from dataclasses import dataclass

from datanexus.language.phrases import Phrases
from datanexus.language.text import Text, key, longest
from datanexus.ontology import Ontology, depends_on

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
    index: dict[str, tuple[str, ...]] = {}
    for term in ontology.glossary:
        for label_key in {key(label.text) for label in term.labels}:
            index[label_key] = (*index.get(label_key, ()), term.iri)
    return Phrases(index)
