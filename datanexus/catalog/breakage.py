"""What a change to the ontology would break."""

from collections.abc import Iterable
from dataclasses import replace

from datanexus.errors import Problem
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.edits import AmendTerm, Edit, PutTerm
from datanexus.ontology.term import Term
from datanexus.skos.integrity import message
from datanexus.skos.writing import triples
from datanexus.workspace.assembly import Assembled, redraft
from datanexus.workspace.contents import noting
from datanexus.workspace.glossary_rules import new_violations
from datanexus.workspace.overlay import overlay


def tried(state: Assembled, edits: Iterable[Edit]) -> tuple[Assembled, list[Problem]]:
    """The state that the edits would give, and the bindings and shapes that it breaks."""
    made = list(edits)
    problems: list[Problem] = []
    with noting(problems):
        for term in _new_terms(made):
            # Raises on what could never be saved, such as an IRI with a space in it.
            list(triples(term))
        contents = overlay(state.contents, made)
        after, problems = redraft(state, contents)
        return Assembled(contents, after), breakage(state.ontology, after, problems)
    return state, problems


def breakage(before: Ontology, after: Ontology, binding_errors: list[Problem]) -> list[Problem]:
    language = after.settings.language
    shapes = [Problem(message(each, after.glossary, language)) for each in new_violations(before, after)]
    lost = [Problem(Message("glossary.binding_lost", {"name": name})) for name in unbound(before, after)]
    return (lost or binding_errors) + shapes


def unbound(before: Ontology, after: Ontology) -> list[str]:
    """The names in the bindings that would no longer mean the term that they mean now."""
    return [
        name
        for name in after.bindings.kinds
        if (old := before.glossary.get(name))
        and not ((new := after.glossary.get(name)) and (new.iri == old.iri or old.iri not in after.glossary.terms))
    ]


def _new_terms(edits: list[Edit]) -> Iterable[Term]:
    for edit in edits:
        match edit:
            case PutTerm(iri=iri, term=Term() as term) | AmendTerm(iri=iri, add=Term() as term):
                yield replace(term, iri=iri)
