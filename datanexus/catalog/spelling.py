"""A term's statements as text: lines for a person to read, or JSON for a cell or property to carry."""

import json

from pydantic import TypeAdapter, ValidationError

from datanexus.ontology import vocabulary as v
from datanexus.ontology.term import Label, Link, Note, Term, id_of
from datanexus.workspace.sheets import plain_text

_BOOKKEEPING = v.NEXUS + "datahub"
_PACKED = TypeAdapter(tuple[tuple[Label, ...], tuple[Link, ...], tuple[Note, ...]])


def spelled(term: Term) -> tuple[str, ...]:
    labels = [(f"{label.kind}Label", label.language, label.text) for label in term.labels]
    notes = [(id_of(x.predicate), x.language, x.text) for x in term.notes if not x.predicate.startswith(_BOOKKEEPING)]
    links = [(id_of(link.predicate), "", id_of(link.target)) for link in term.links if link != (v.TYPE, v.CONCEPT)]
    return tuple(f"{name}{'@' * bool(language)}{language}: {text}" for name, language, text in labels + notes + links)


def packed(term: Term) -> str:
    """Escaped throughout if reading it from a cell would change it."""
    parts = [sorted(term.labels), sorted(term.links), sorted(term.notes)]
    text = json.dumps(parts, ensure_ascii=False)
    return text if text == plain_text(text) else json.dumps(parts)


def unpacked(iri: str, text: str) -> Term | None:
    try:
        return Term(iri, *_PACKED.validate_json(text)) if text else None
    except ValidationError:
        return None
