"""Builds small workspaces for tests."""

import sqlite3
from contextlib import closing
from pathlib import Path
from textwrap import dedent

PREFIXES = """\
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix dcterms: <http://purl.org/dc/terms/> .
@prefix : <urn:li:glossaryTerm:> .
"""


def write_workspace(root: Path, *, glossary="", bindings="", data="", settings="language: ko") -> Path:
    """`glossary` is Turtle without prefixes; `data` is a SQL script for a SQLite warehouse."""
    (root / "ontology").mkdir(parents=True, exist_ok=True)
    (root / "ontology/glossary.ttl").write_text(PREFIXES + dedent(glossary), "utf-8")
    (root / "ontology/bindings.yaml").write_text(dedent(bindings), "utf-8")
    database = "\ndatabase: sqlite:///data.sqlite\n" if data else "\n"
    (root / "datanexus.yaml").write_text(dedent(settings) + database, "utf-8")
    if data:
        with closing(sqlite3.connect(root / "data.sqlite")) as connection:
            connection.executescript(data)
    return root
