"""A catalog's descriptions of columns and its links from columns to terms, as proposals."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from datanexus.catalog.drafting.labels import term_of
from datanexus.catalog.drafting.words import Name, split
from datanexus.catalog.imports.bound import Bound
from datanexus.catalog.imports.naming import amendments, is_free, takeover
from datanexus.catalog.imports.proposing import proposal
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.proposal import Proposal
from datanexus.ontology.term import Term


@dataclass(frozen=True)
class ColumnNote:
    table: str
    """With any database and schema before it, dotted."""
    column: str
    """Empty for a note on the table itself."""
    description: str = ""
    terms: tuple[str, ...] = ()


def column_proposals(notes: Iterable[ColumnNote], ontology: Ontology) -> list[Proposal]:
    """Also matches the glossary's other unbound terms to columns, by name."""
    bound = ontology.derived(Bound)
    described = []
    links: dict[str, dict[str, Message]] = defaultdict(dict)
    for note in notes:
        *schemas, table = note.table.split(".")
        entity = bound.entity(table, schemas[-1] if schemas else None)
        target = bound.column(entity, note.column) if entity and note.column else entity
        if target is None:
            continue
        place = ".".join(filter(None, (note.table, note.column)))
        described.append((target, place, note.description))
        for term in filter(None, map(ontology.glossary.get, note.terms)):
            links[term.iri][target] = Message("imports.linked", {"column": place})
    for term in filter(bound.is_bindable, ontology.glossary):
        if term.iri not in links:
            links[term.iri] = dict(_namesakes(term, ontology))
    takeovers = dict(_bindings(links, ontology))
    described = [each for each in described if each[0] not in takeovers]
    return [*_descriptions(described, ontology), *takeovers.values()]


def _namesakes(term: Term, ontology: Ontology) -> Iterator[tuple[str, Message]]:
    for label in term.labels:
        spellings = (label.text, " ".join(split(label.text)))
        for other in (other for each in spellings for other in ontology.glossary.labelled(each)):
            if ontology.bindings.kinds.get(other.id) in ("entity", "attribute"):
                yield other.id, Message("imports.same_name", {"label": label.text, "term": other.id})


def _descriptions(described: Iterable[tuple[str, str, str]], ontology: Ontology) -> Iterator[Proposal]:
    for target, place, description in described:
        if edits := amendments(ontology.term(target), term_of(target, [Name((), description).title], description)):
            heading = Message("imports.description_title", {"column": place})
            evidence = Message("imports.described", {"description": description})
            yield proposal(f"catalog:description:{target}", heading, edits, [evidence], ontology)


def _bindings(links: dict[str, dict[str, Message]], ontology: Ontology) -> Iterator[tuple[str, Proposal]]:
    """Only where one unbound term and one column pick each other."""
    bound, claims = ontology.derived(Bound), defaultdict(list)
    for iri, targets in links.items():
        if len(targets) == 1 and bound.is_bindable(ontology.term(iri)):
            claims[next(iter(targets))].append(ontology.term(iri))
    for target, (term, *rivals) in claims.items():
        if not rivals and is_free(ontology.term(target), ontology):
            title = Message("imports.link_title", {"term": term.label(ontology.settings.language), "target": target})
            edits = takeover(term, ontology.term(target))
            yield target, proposal(f"catalog:link:{term.iri}", title, edits, links[term.iri].values(), ontology)
