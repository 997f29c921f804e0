"""What DataHub has no field for travels in a term's custom properties: synonyms, languages, and any other statement."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from datanexus.messages import language_of
from datanexus.ontology import vocabulary as v
from datanexus.ontology.term import Label, LabelKind, Link, Note, Term, iri_safe

ORIGINAL_IRI = "rdf:originalIRI"
NAME_LANGUAGE = "datanexus:nameLanguage"
DEFINITION_LANGUAGE = "datanexus:definitionLanguage"
STATEMENTS = "datanexus:statements"
PLACEHOLDER = "datanexus:placeholderName"
"""The name under which a term that has no label stands in DataHub."""
NO_LANGUAGE = "und"

_LABEL_KEYS: dict[str, LabelKind] = {
    "skos:prefLabel": "pref",
    "skos:altLabel": "alt",
    "skos:hiddenLabel": "hidden",
    "synonyms": "alt",
}
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*")
_TEXTS = TypeAdapter(list[str])


def is_ours(key: str) -> bool:
    """Whether a push may replace it. DataHub's own importer writes `skos:` keys with no language."""
    name, _, language = key.partition("@")
    return key.startswith("datanexus:") or bool(language and name in (*_LABEL_KEYS, "skos:definition"))


def language(text: str, declared: str | None) -> str:
    """Hangul outweighs the declared language, which nobody updates when they retype a name."""
    guessed = language_of(text)
    if declared == NO_LANGUAGE:
        return ""
    return declared.lower() if declared and guessed != "ko" and _LANGUAGE.fullmatch(declared.lower()) else guessed


def read_properties(iri: str, properties: Mapping[str, str]) -> Term:
    labels, links, notes = [], [], []
    for key, value in sorted(properties.items()):
        name, _, tag = key.partition("@")
        tag = tag.lower() if _LANGUAGE.fullmatch(tag.lower()) else ""
        if kind := _LABEL_KEYS.get(name):
            texts = [value] if kind == "pref" else _split(value)
            labels += [Label(text, tag or language_of(text), kind) for text in texts if text.strip()]
        elif name in ("skos:definition", "skos:notation", "skos:scopeNote") and value:
            notes.append(Note(v.SKOS + name.removeprefix("skos:"), value, tag))
        elif name in ("skos:exactMatch", "skos:closeMatch"):
            links += [Link(v.SKOS + name.removeprefix("skos:"), iri_safe(x)) for x in _split(value) if "://" in x]
    return Term(iri, tuple(dict.fromkeys(labels)), tuple(links), tuple(notes))


def written_properties(term: Term) -> Iterator[tuple[str, str]]:
    """The labels and definitions that have a language, in a form that a steward can edit in DataHub."""
    texts = defaultdict(list)
    for label in sorted(term.labels):
        texts[f"skos:{label.kind}Label", label.language].append(label.text)
    for note in sorted(term.notes):
        if note.predicate == v.DEFINITION:
            texts["skos:definition", note.language].append(note.text)
    for (name, tag), each in texts.items():
        if _LANGUAGE.fullmatch(tag):
            yield f"{name}@{tag}", each[0] if name in ("skos:prefLabel", "skos:definition") else _joined(each)


def _split(value: str) -> list[str]:
    with suppress(ValidationError):
        return _TEXTS.validate_json(value)
    return [text.strip() for text in value.split(",")]


def _joined(texts: list[str]) -> str:
    plain = ", ".join(texts)
    return plain if _split(plain) == texts else json.dumps(texts, ensure_ascii=False)
