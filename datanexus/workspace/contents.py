"""What a workspace's files say, before it is checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from datanexus.ontology.term import Term
from datanexus.skos.reading import read_turtle
from datanexus.workspace.text import read_text
from datanexus.workspace.yaml_file import YamlFile, read_yaml

BINDINGS = "ontology/bindings.yaml"
VERIFIED = "ontology/verified.yaml"


@dataclass(frozen=True)
class Contents:
    sources: Mapping[str, Mapping[str, Term]]
    """What each Turtle file, by its stem, says about each IRI."""
    bindings: YamlFile
    verified: YamlFile


def read_contents(root: Path) -> Contents:
    sources = {path.stem: read_turtle(read_text(path)) for path in sorted(root.glob("ontology/*.ttl"))}
    bindings, verified = (
        read_yaml(root / name, name) if (root / name).exists() else YamlFile(name) for name in (BINDINGS, VERIFIED)
    )
    return Contents(sources, bindings, verified)
