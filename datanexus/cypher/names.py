"""The node that a name stands for, when it is not simply one term's label."""

from urllib.parse import quote

from datanexus.answer.caller import Caller
from datanexus.ontology import Ontology
from datanexus.ontology.fact import IDENTIFIER, row_iri
from datanexus.stores import Stores
from datanexus.stores.graph.elements import implied


def nodes_named(name: str, ontology: Ontology, stores: Stores, caller: Caller) -> tuple[str, ...]:
    """A term by its IRI or id; else the rows and identifiers of that name in the facts that the caller may see."""
    from datanexus.cypher.sight import spoken_of

    if term := ontology.glossary.get(name):
        return (term.iri,)
    spellings = dict.fromkeys((name, name.replace(" ", "")))
    entities = [entity for entity, bound in ontology.bindings.entities.items() if bound.name]
    rows = [row_iri(entity, spelt) for entity in entities for spelt in spellings]
    return spoken_of([name, *rows, IDENTIFIER + quote(name)], ontology, stores, caller)


def label_of(iri: str, ontology: Ontology, language: str) -> str:
    term = ontology.glossary.terms.get(iri)
    return term.label(language) if term else implied(iri).name(language)


def unshared_name(iri: str, ontology: Ontology, language: str) -> str:
    """A name that a question can use for this node and no other."""
    if not (term := ontology.glossary.terms.get(iri)):
        return iri
    labels = sorted(term.labels, key=lambda label: (label.language != language, label.kind != "pref"))
    shown = (label.text for label in labels if label.kind != "hidden")
    fallback = term.id if ontology.glossary.get(term.id) is term and not ontology.glossary.labelled(term.id) else iri
    return next((text for text in shown if len(ontology.glossary.labelled(text)) == 1), fallback)
