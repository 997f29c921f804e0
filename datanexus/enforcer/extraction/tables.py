"""Triples from tables whose first column names things and whose other headings are predicates."""

import re
from collections.abc import Iterator
from itertools import groupby

from datanexus.enforcer.lexicon import predicate_lexicon, term_lexicon
from datanexus.ontology import Ontology
from datanexus.ontology.signature import signatures
from datanexus.ontology.triple import Triple

_BLANK = re.compile(r"[-–—:\s]*|n/?a|없음", re.IGNORECASE)


def from_tables(text: str, ontology: Ontology) -> Iterator[Triple]:
    for is_table, lines in groupby(map(str.strip, text.splitlines()), lambda line: line.startswith("|")):
        if is_table:
            header, *rows = lines
            yield from _table(_cells(header), rows, ontology)


def _table(header: list[str], rows: list[str], ontology: Ontology) -> Iterator[Triple]:
    kind = header[0] if ontology.derived(term_lexicon).known(header[0]) else None
    predicates = [ontology.derived(predicate_lexicon).known(heading) for heading in header[1:]]
    for row in rows:
        subject, *cells = _cells(row)
        for predicate, cell in zip(predicates, cells, strict=False):
            if predicate and not _BLANK.fullmatch(subject):
                is_value = predicate.uri and ontology.derived(signatures)[predicate.uri].datatype
                names = [cell] if is_value or ontology.glossary.labelled(cell) else re.split(r"[,;]|<br\s*/?>", cell)
                for name in (name.strip() for name in names if not _BLANK.fullmatch(name)):
                    yield Triple(subject, predicate.name, name, subject_type=kind, evidence=row)


def _cells(row: str) -> list[str]:
    return [cell.strip(" *`").replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row[1:].removesuffix("|"))]
