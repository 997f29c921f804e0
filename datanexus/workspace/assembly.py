"""Contents to an `Ontology`: from nothing, or from an earlier one and what has changed since."""

from dataclasses import dataclass, replace
from pathlib import Path

from datanexus.errors import Problem, ProblemsError
from datanexus.ontology import PARTS, Ontology, Part, depends_on
from datanexus.ontology.bindings import Bindings
from datanexus.ontology.change import Change
from datanexus.ontology.glossary import Glossary, differing
from datanexus.ontology.term import Term
from datanexus.ontology.verified import VerifiedQuestion
from datanexus.settings import Settings
from datanexus.workspace.aliases import find_aliases
from datanexus.workspace.binding_rules import Fault, binding_faults
from datanexus.workspace.contents import Contents, bindings_in, noting, read_contents, verified_in
from datanexus.workspace.merging import all_merged, merged
from datanexus.workspace.settings_file import read_settings


@dataclass(frozen=True)
class Assembled:
    contents: Contents
    ontology: Ontology


def load_ontology(root: Path) -> Ontology:
    """The files alone, without the ledger's edits."""
    return assemble(read_settings(root), read_contents(root))


def assemble(settings: Settings, contents: Contents) -> Ontology:
    return _sound(*draft(settings, contents))


def reassemble(earlier: Assembled, contents: Contents) -> Ontology:
    """Gives what `assemble` would, redoing only what the change's strategy calls for."""
    return _sound(*redraft(earlier, contents))


def draft(settings: Settings, contents: Contents) -> tuple[Ontology, list[Problem]]:
    """The ontology even if its bindings are broken, and how they are."""
    terms = all_merged(contents.sources)
    resources = {iri: terms.pop(iri) for iri in [iri for iri, term in terms.items() if not term.is_term]}
    bindings, verified = _parsed(contents, None)
    glossary, problems = _aliased(Glossary(terms, resources), bindings, contents)
    ontology = Ontology(settings, glossary, bindings, verified)
    return ontology, problems + _binding_errors(ontology, contents)


def redraft(earlier: Assembled, contents: Contents) -> tuple[Ontology, list[Problem]]:
    old = earlier.ontology
    bindings, verified = _parsed(contents, earlier)
    described = _redescribed(earlier, contents)
    terms = {iri: term if term and term.is_term else None for iri, term in described.items()}
    terms = {iri: term for iri, term in terms.items() if term or iri in old.glossary.terms}
    change = Change(old.glossary, terms, rebinds=bindings is not old.bindings)
    if change.strategy == "FULL_REBUILD":
        return draft(old.settings, contents)
    glossary = old.glossary.updated(described, patch_indexes=change.strategy == "INCREMENTAL")
    glossary, problems = _aliased(glossary, bindings, contents)
    parts: set[Part] = change.parts if glossary.aliases == old.glossary.aliases else set(PARTS)
    if verified is not old.verified:
        parts.add("verified")
    ontology = Ontology(old.settings, glossary, bindings, verified)
    ontology.inherit(old, parts)
    return ontology, problems + (_binding_errors(ontology, contents) if parts & {"bindings", "labels"} else [])


def _redescribed(earlier: Assembled, contents: Contents) -> dict[str, Term | None]:
    before, after, glossary = earlier.contents.sources, contents.sources, earlier.ontology.glossary
    touched = {iri for name in {*before, *after} for iri in differing(before.get(name, {}), after.get(name, {}))}
    described = {}
    for iri in sorted(touched):
        old, new = glossary.described(iri), merged(after, iri)
        if old and new and old.alias and new.is_term:
            new = replace(new, alias=old.alias)
        if new != old:
            described[iri] = new
    return described


def _parsed(contents: Contents, earlier: Assembled | None) -> tuple[Bindings, tuple[VerifiedQuestion, ...]]:
    problems: list[Problem] = []
    with noting(problems):
        if earlier and _same(earlier.contents.bindings.content, contents.bindings.content):
            bindings = earlier.ontology.bindings
        else:
            bindings = bindings_in(contents.bindings)
    with noting(problems):
        if earlier and _same(earlier.contents.verified.content, contents.verified.content):
            verified = earlier.ontology.verified
        else:
            verified = verified_in(contents.verified)
    if problems:
        raise ProblemsError(problems)
    return bindings, verified


def _same(one: object, other: object) -> bool:
    return one is other or one == other


def _aliased(glossary: Glossary, bindings: Bindings, contents: Contents) -> tuple[Glossary, list[Problem]]:
    aliases, problems = find_aliases(glossary, bindings, contents.bindings)
    return glossary if aliases == glossary.aliases else glossary.aliased(aliases), problems


def _binding_errors(ontology: Ontology, contents: Contents) -> list[Problem]:
    return [each.placed(contents.bindings) for each in ontology.derived(_faults) if not each.is_warning]


@depends_on("bindings")
def _faults(ontology: Ontology) -> list[Fault]:
    return list(binding_faults(ontology.bindings))


def _sound(ontology: Ontology, problems: list[Problem]) -> Ontology:
    if problems:
        raise ProblemsError(problems)
    return ontology
