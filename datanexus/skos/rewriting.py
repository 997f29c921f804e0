"""Changes a Turtle file that a person keeps, leaving its comments, its order and its other statements alone."""

from collections.abc import Iterator, Mapping

from pyoxigraph import RdfFormat, parse

from datanexus.ontology.term import Term
from datanexus.skos.reading import BASE, read_turtle
from datanexus.skos.statements import Statement, statements
from datanexus.skos.writing import paragraph, turtle


def subject_lines(text: str) -> dict[str, int]:
    """The line on which each IRI is first described."""
    lines: dict[str, int] = {}
    for statement, _, said in _read_apart(text):
        for iri in said:
            lines.setdefault(iri, statement.line)
    return lines


def rewritten(text: str, wanted: Mapping[str, Term]) -> str:
    old = read_turtle(text)
    stale = _differing(old, wanted)
    additions = {iri: wanted[iri].without(old.get(iri, Term(iri))) for iri in sorted(stale) if iri in wanted}
    pieces, copied = [], 0
    for statement, directives, said in _read_apart(text):
        kept = {iri: _kept(term, wanted) if iri in stale else term for iri, term in said.items()}
        subject = next(iter(said), "")
        if subject in additions:
            kept[subject] = kept[subject].merged(additions.pop(subject))
        if kept != said:
            paragraphs = [paragraph(term, _prefixes(directives)) for term in kept.values() if not term.is_empty]
            pieces += [text[copied : statement.start], "\n".join([*statement.comments, *paragraphs]).rstrip("\n")]
            copied = statement.start + len(statement.text)
    prefixes = _prefixes("\n".join(each.text for each in statements(text) if each.is_directive))
    added = [paragraph(term, prefixes) for term in additions.values() if not term.is_empty]
    result = "\n".join(["".join([*pieces, text[copied:]]).rstrip("\n") + "\n", *added])
    if not _differing(read_turtle(result), wanted):
        return result
    # A blank node that is described apart from where it is used cannot be changed in place.
    return "\n".join([*Statement(text, 0, 1).comments, turtle(wanted.values())])


def _read_apart(text: str) -> Iterator[tuple[Statement, str, dict[str, Term]]]:
    directives = ""
    for statement in statements(text):
        if statement.is_directive:
            directives += statement.text + "\n"
        else:
            yield statement, directives, read_turtle(directives + statement.text)


def _prefixes(directives: str) -> dict[str, str]:
    parser = parse(directives, RdfFormat.TURTLE, base_iri=BASE)
    next(parser, None)
    return parser.prefixes


def _kept(term: Term, wanted: Mapping[str, Term]) -> Term:
    return term.without(term.without(wanted.get(term.iri, Term(term.iri))))


def _differing(one: Mapping[str, Term], other: Mapping[str, Term]) -> set[str]:
    return {iri for iri in {*one, *other} if one.get(iri, Term(iri)).statements != other.get(iri, Term(iri)).statements}
