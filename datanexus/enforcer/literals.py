"""Objects that are values rather than names."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime
from decimal import Decimal

from datanexus.enforcer.lexicon import Meaning, predicate_lexicon
from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.signature import signatures
from datanexus.ontology.triple import Candidate
from datanexus.workspace.days import read_day

_NUMBER = re.compile(r"[+-]?(\d{1,3}(,\d{3})+|\d*)(\.\d+)?([eE][+-]?\d{1,2})?")


def _decimal(text: str) -> str:
    if not _NUMBER.fullmatch(text) or not any(map(str.isdigit, text.lower().partition("e")[0])):
        raise ValueError(text)
    digits = f"{Decimal(text.replace(',', '')):f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


CANONICAL: Mapping[str, Callable[[str], object]] = {
    "string": str,
    "integer": lambda text: int(_decimal(text)),
    "decimal": _decimal,
    "double": _decimal,
    "boolean": lambda text: ("false", "true")[("false", "true", "0", "1").index(text.lower()) % 2],
    "date": read_day,
    "dateTime": lambda text: datetime.fromisoformat(text).isoformat(),
}


def takes_day(ontology: Ontology, predicate: str) -> bool:
    meaning = ontology.derived(predicate_lexicon).meanings([predicate])[predicate]
    return {ontology.derived(signatures)[each.uri].datatype for each in meaning.candidates} == {v.XSD + "date"}


def literal(text: str, datatype: str) -> Meaning:
    """In one spelling for each value, so that 1,000 does not contradict 1000."""
    name = datatype.removeprefix(v.XSD).removeprefix("xsd:")
    name = {"int": "integer", "long": "integer", "float": "double", "anyURI": "string"}.get(name, name)
    try:
        value = str(CANONICAL[name](text))
    except (KeyError, ValueError):
        return Meaning(text, "bad_literal", datatype=datatype)
    return Meaning(text, "exact", (Candidate(value, value, 1.0),), v.XSD + name)
