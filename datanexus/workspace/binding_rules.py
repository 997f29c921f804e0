"""What can be told wrong with the bindings without a database."""

from collections.abc import Iterator

from datanexus.errors import Problem
from datanexus.ontology import Ontology
from datanexus.workspace.yaml_file import YamlFile


def binding_problems(ontology: Ontology, file: YamlFile) -> Iterator[Problem]:
    yield from ()
