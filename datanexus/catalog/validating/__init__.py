"""Everything that is wrong with a workspace, at once."""

from collections.abc import Iterator
from dataclasses import replace

from datanexus.catalog.drafting.survey import Progress
from datanexus.catalog.validating.data import data_faults
from datanexus.catalog.validating.expressions import expression_faults
from datanexus.catalog.validating.salvage import salvaged
from datanexus.cypher import template_problems
from datanexus.errors import InputError, Problem, ServiceError
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.stores import Stores
from datanexus.stores.warehouse.inspection import Inspection
from datanexus.stores.warehouse.policy_terms import policy_problems
from datanexus.workspace.assembly import draft
from datanexus.workspace.binding_rules import Fault, misnamed, places
from datanexus.workspace.contents import BINDINGS, VERIFIED, Contents, noting, read_contents, verified_in
from datanexus.workspace.glossary_rules import glossary_problems
from datanexus.workspace.live import LiveOntology
from datanexus.workspace.yaml_file import YamlFile, read_yaml


def validate(stores: Stores, *, database: bool = True, progress: Progress = iter) -> list[Problem]:
    """In the order of the files and their lines. One problem hides only what cannot be judged because of it."""
    problems: list[Problem] = []
    contents, has_glossary = _readable(stores, problems)
    file, dropped = salvaged(contents.bindings, problems)
    contents = replace(contents, bindings=file)
    ontology, found = draft(stores.settings, contents)
    problems += [each for each in found if each.message.params.get("name") not in dropped]
    problems += [*template_problems(stores.root, ontology), *policy_problems(ontology)]
    faults = list(expression_faults(ontology))
    if has_glossary:
        faults += _unknown_terms(ontology)
        problems += glossary_problems(ontology, contents)
    if database and ontology.bindings.entities:
        try:
            faults += data_faults(ontology, Inspection(stores.warehouse), progress)
        except (InputError, ServiceError) as error:
            problems.append(Problem(error.message, suggestion=Message("validation.no_database_fix")))
    problems += (each.placed(file) for each in faults)
    return sorted(dict.fromkeys(problems), key=lambda each: (each.file, each.line or 0))


def _readable(stores: Stores, problems: list[Problem]) -> tuple[Contents, bool]:
    """With the ledger's edits if the files load, else as much as can be read. Also whether that has the glossary."""
    with noting([]):
        snapshot = stores.shared(LiveOntology).snapshot()
        if not snapshot.file_problems:
            problems += snapshot.problems
            return snapshot.contents, True
    with noting(problems):
        contents = read_contents(stores.root)
        with noting(problems):
            verified_in(contents.verified)
        return replace(contents, verified=YamlFile(VERIFIED)), True
    bindings = YamlFile(BINDINGS)
    with noting([]):
        bindings = read_yaml(stores.root / BINDINGS, BINDINGS)
    return Contents({}, bindings, YamlFile(VERIFIED)), False


def _unknown_terms(ontology: Ontology) -> Iterator[Fault]:
    glossary, bindings = ontology.glossary, ontology.bindings
    unbound = [term.id for term in glossary if term.id not in bindings.kinds]
    for name, place in places(bindings):
        if glossary.get(name) is None:
            yield misnamed(place, "unknown_term", name, unbound)
