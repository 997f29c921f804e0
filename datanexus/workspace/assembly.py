"""Contents to an `Ontology`."""

from pathlib import Path

from datanexus.errors import ProblemsError
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Bindings
from datanexus.ontology.glossary import Glossary
from datanexus.ontology.term import Term
from datanexus.ontology.verified import VerifiedQuestion
from datanexus.settings import Settings
from datanexus.workspace.binding_rules import binding_problems
from datanexus.workspace.contents import Contents, read_contents
from datanexus.workspace.settings_file import read_settings


def assemble(settings: Settings, contents: Contents) -> Ontology:
    terms: dict[str, Term] = {}
    for source in contents.sources.values():
        for iri, term in source.items():
            terms[iri] = terms[iri].merged(term) if iri in terms else term
    verified = tuple(VerifiedQuestion(**each) for each in contents.verified.content or ())
    ontology = Ontology(settings, Glossary(terms), contents.bindings.parsed(Bindings), verified)
    if errors := [each for each in binding_problems(ontology, contents.bindings) if each.severity == "error"]:
        raise ProblemsError(errors)
    return ontology


def load_ontology(root: Path) -> Ontology:
    """The files alone, without the ledger's edits."""
    return assemble(read_settings(root), read_contents(root))
