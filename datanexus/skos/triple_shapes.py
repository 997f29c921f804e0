"""Applies the workspace's own SHACL shapes to candidate triples, all at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from datanexus.ontology import vocabulary as v
from datanexus.ontology.fact import row_of
from datanexus.ontology.glossary import Glossary
from datanexus.ontology.term import Link, Note, Term

Triple = tuple[str, str, str, str | None]
"""Subject, predicate, object, and the datatype if the object is a literal."""


def violations(glossary: Glossary, candidates: Sequence[Triple], known: Iterable[Triple] = ()) -> dict[int, str]:
    """The message of the shape that each candidate breaks, by its position."""
    if not glossary.shapes:
        return {}
    from datanexus.skos.shacl import seen_by, validated

    seen = seen_by(glossary.shapes)
    judged = [(at, each) for at, each in enumerate(candidates) if seen is None or each[1] in seen]
    if not judged:
        return {}
    before = [each for each in known if seen is None or each[1] in seen]
    after = [*before, *(each for _, each in judged)]
    typed = list(_instances(glossary, after))

    def errors(triples: list[Triple]) -> set[tuple[str, str, str, str]]:
        data = chain(glossary, glossary.resources.values(), typed, _as_terms(triples))
        return {(x.focus, x.path, x.value, x.message) for x in validated(data, glossary.shapes) if x.is_error}

    if not (broken := errors(after)):
        return {}
    # A fault with no path of its own, such as that of sh:or, is laid on the candidates only if they brought it.
    old = errors(before) if any(not path for _, path, _, _ in broken) else set()
    return _laid_on(judged, [each for each in sorted(broken) if each[1] or each not in old])


def _laid_on(judged: Iterable[tuple[int, Triple]], faults: Iterable[tuple[str, str, str, str]]) -> dict[int, str]:
    messages = {(focus, path, value if path else ""): text for focus, path, value, text in faults}
    return {
        at: text
        for at, (subject, predicate, value, _) in judged
        for key in ((value, "", ""), (subject, "", ""), (subject, predicate, ""), (subject, predicate, value))
        if (text := messages.get(key))
    }


def _as_terms(triples: Iterable[Triple]) -> Iterator[Term]:
    links, notes = defaultdict(list), defaultdict(list)
    for subject, predicate, value, datatype in triples:
        if datatype:
            notes[subject].append(Note(predicate, value, "", "" if datatype == v.XSD + "string" else datatype))
        else:
            links[subject].append(Link(predicate, value))
    return (Term(iri, (), tuple(links[iri]), tuple(notes[iri])) for iri in {*links, *notes})


def _instances(glossary: Glossary, triples: Sequence[Triple]) -> Iterator[Term]:
    """For sh:class and sh:targetClass: a term is an instance of itself and its ancestors, and a row of its entity."""
    for iri in {each[0] for each in triples} | {each[2] for each in triples if not each[3]}:
        name = row[0] if (row := row_of(iri)) else iri
        if kind := glossary.get(name):
            yield Term(iri, links=tuple(Link(v.TYPE, each) for each in (kind.iri, *glossary.ancestors(kind.iri))))
