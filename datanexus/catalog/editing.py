"""What a steward wants a term or a binding to become, as the edits that bring it about."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlglot import exp

from datanexus.catalog.browsing import Name, binding_of
from datanexus.compiler.expressions import parse_expression
from datanexus.compiler.formulas import parts
from datanexus.errors import AccessError, InputError, NotFoundError
from datanexus.messages import language_of
from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.bindings import Relationship
from datanexus.ontology.edits import AmendTerm, Edit, PutBinding, PutTerm
from datanexus.ontology.term import Label, Link, Note, Term, concept, iri_safe
from datanexus.review.teaching import named_term
from datanexus.settings.warehouse import dialect_of
from datanexus.workspace.assembly import Assembled
from datanexus.workspace.contents import BINDINGS
from datanexus.workspace.merging import DATAHUB, merged
from datanexus.workspace.yaml_file import YamlFile


@dataclass(frozen=True)
class TermDraft:
    """A part that is given replaces that part of the term. An id that the glossary lacks makes a new term."""

    term: str
    labels: tuple[Name, ...] | None = None
    definitions: Mapping[str, str] | None = None
    """By language. Other languages keep theirs, and an empty one is removed."""
    broader: tuple[str, ...] | None = None
    related: tuple[str, ...] | None = None


@dataclass(frozen=True)
class BindingDraft:
    """With no body, removes the binding. Tables and columns are bound in the files, under review."""

    section: Literal["metrics", "segments", "relationships", "values"]
    key: str
    body: Mapping[str, Any] | None


@dataclass(frozen=True)
class Deletion:
    """Of a term, the links to it, and its binding if that is a metric, a segment or a value."""

    term: str


Draft = TermDraft | BindingDraft | Deletion


def drafted(drafts: Iterable[Draft], state: Assembled) -> list[Edit]:
    made: list[Edit] = []
    for each in drafts:
        match each:
            case TermDraft():
                made += _term_edits(each, state)
            case BindingDraft():
                made += _binding_edits(each)
            case Deletion(term):
                made += _deletion_edits(term, state)
    return made


def refuse_subqueries(drafts: Iterable[Draft], ontology: Ontology) -> None:
    """The gate trusts the bindings' SQL, so a new subquery could read a table that no policy covers."""
    dialect = dialect_of(ontology.settings.database)
    for draft in (each for each in drafts if isinstance(each, BindingDraft)):
        body, old = draft.body or {}, binding_of(draft.key, ontology.bindings) or {}
        for key in ("sql", "where"):
            is_new = isinstance(body.get(key), str) and any(body.get(x) != old.get(x) for x in (key, "entity"))
            with suppress(InputError):
                if is_new and any(map(_reads_a_table, parse_expression(body[key], dialect).walk())):
                    raise AccessError("glossary.subquery", name=draft.key)


def refuse_shapes(edits: Iterable[Edit]) -> None:
    """A shape can hold any SPARQL query, which the server would then run on every edit."""
    terms = (edit.term for edit in edits if isinstance(edit, PutTerm) and edit.term)
    if any(each.predicate.startswith(v.SHACL) for term in terms for each in term.predicated):
        raise AccessError("glossary.shapes_need_admin")


def _reads_a_table(node: exp.Expr) -> bool:
    """SQLite takes `x IN table` for a subquery."""
    return isinstance(node, exp.Query | exp.Table) or (isinstance(node, exp.In) and bool(node.args.get("field")))


def _deletion_edits(name: str, state: Assembled) -> Iterator[Edit]:
    ontology, sources, language = state.ontology, state.contents.sources, state.ontology.settings.language
    term = named_term(name, ontology)
    if term.iri in sources.get(DATAHUB, {}):
        raise InputError("glossary.delete_in_datahub", term=term.label(language))
    if users := [each.label(language) for each in _resting_on(term, ontology)]:
        raise InputError("glossary.still_used", term=term.label(language), users=users)
    if (kind := ontology.bindings.kinds.get(term.id)) in ("metric", "segment", "value") and ontology.term(
        term.id
    ) is term:
        yield PutBinding((f"{kind}s", term.id), None)
    for other in ontology.glossary:
        if links := tuple(link for link in other.links if link.target == term.iri and other is not term):
            yield AmendTerm(other.iri, remove=Term(other.iri, links=links))
    yield from (PutTerm(source, term.iri, None) for source, terms in sources.items() if term.iri in terms)


def _resting_on(term: Term, ontology: Ontology) -> Iterator[Term]:
    """The metrics that are computed with it, and the predicates that would take anything without it."""
    for name, metric in ontology.bindings.metrics.items():
        if term.id in (*metric.only, *(parts(metric.formula) if metric.formula else ())):
            yield ontology.term(name)
    predicates = ontology.glossary.predicates.values()
    yield from (each for each in predicates if term.iri in each.targets(v.DOMAIN) + each.targets(v.RANGE))


def _binding_edits(draft: BindingDraft) -> Iterator[PutBinding]:
    if draft.section not in ("metrics", "segments", "relationships", "values"):
        raise InputError("glossary.bad_path", path=draft.section)
    body = None if draft.body is None else {key: value for key, value in draft.body.items() if value is not None}
    key = draft.key
    if draft.section == "relationships" and body is not None:
        key = YamlFile(BINDINGS, body).parsed(Relationship).id
        if draft.key not in ("", key):
            yield PutBinding((draft.section, draft.key), None)
    yield PutBinding((draft.section, key), body)


def _term_edits(draft: TermDraft, state: Assembled) -> Iterator[AmendTerm]:
    """An overruled statement is removed too, or it would come back when the one over it goes."""
    old = state.ontology.glossary.get(draft.term)
    if not old and not (draft.labels and draft.term.strip()):
        raise NotFoundError("review.no_such_term", name=draft.term)
    iri = old.iri if old else v.TERM + iri_safe(draft.term.removeprefix(v.TERM))
    wanted, sources = _wanted(iri, draft, state), state.contents.sources
    said = {name: terms[iri] for name, terms in sources.items() if iri in terms}
    remove = Term(iri)
    for term in said.values():
        remove = remove.merged(_replaced(term, draft).without(wanted))
    left = merged({name: {iri: term.without(remove)} for name, term in said.items()}, iri)
    add = wanted.without(left) if left else replace(concept(""), iri=iri).merged(wanted)
    if old and old.alias and remove.labels:
        add = add.merged(Term(iri, notes=(Note(v.BOUND_AS, old.alias),)))
    if not (add.is_empty and remove.is_empty):
        yield AmendTerm(iri, None if add.is_empty else add, None if remove.is_empty else remove)


def _wanted(iri: str, draft: TermDraft, state: Assembled) -> Term:
    ontology, stated = state.ontology, state.ontology.term(iri)
    labels = [Label(text, _language(x, stated), x.kind) for x in draft.labels or () if (text := x.text.strip())]
    if draft.labels is not None and not any(label.kind == "pref" for label in labels):
        raise InputError("glossary.needs_label", term=draft.term)
    preferred = {label.language: label.text for label in labels if label.kind == "pref"}
    if rival := next((x.text for x in labels if x.kind == "pref" and x.text != preferred[x.language]), None):
        raise InputError("shapes.two_preferred_labels", term=draft.term, value=rival)
    notes = [Note(v.DEFINITION, text.strip(), tag.lower()) for tag, text in (draft.definitions or {}).items()]
    links = [
        Link(predicate, name if (predicate, name) in stated.links else named_term(name, ontology).iri)
        for predicate, names in ((v.IS_A, draft.broader), (v.RELATED_TO, draft.related))
        for name in names or ()
    ]
    for predicate, parent in {*links} - {*stated.links}:
        if predicate == v.IS_A and iri in (parent, *ontology.glossary.ancestors(parent)):
            raise InputError("shapes.cycle", term=stated.label(ontology.settings.language))
    return Term(iri).merged(Term(iri, tuple(labels), tuple(links), tuple(note for note in notes if note.text)))


def _language(name: Name, stated: Term) -> str:
    untagged = any(label.text == name.text and not label.language for label in stated.labels)
    return name.language.lower() or ("" if untagged else language_of(name.text))


def _replaced(term: Term, draft: TermDraft) -> Term:
    """The term's statements in the parts that the draft gives."""
    given = {v.IS_A: draft.broader, v.RELATED_TO: draft.related}
    redefined = {(v.DEFINITION, tag.lower()) for tag in draft.definitions or ()}
    return Term(
        term.iri,
        () if draft.labels is None else term.labels,
        tuple(link for link in term.links if given.get(link.predicate) is not None),
        tuple(note for note in term.notes if (note.predicate, note.language) in redefined),
    )
