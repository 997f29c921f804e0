"""What the glossary, facts and documents each say of one term, where only one of them can be right."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from datanexus.answer import Answer, Authority, Claim, Conflict
from datanexus.answer.question import Question
from datanexus.compiler.formulas import dependencies, parts
from datanexus.enforcer.extraction.sentences import from_sentences, undecorated
from datanexus.enforcer.known_facts import only_visible
from datanexus.enforcer.lexicon import predicate_lexicon
from datanexus.language.labels import find_labels, longest
from datanexus.language.numbers import find_numbers
from datanexus.messages import Language, say
from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.signature import signatures
from datanexus.ontology.term import Term
from datanexus.router.truth.mentions import mentions
from datanexus.stores import Stores
from datanexus.stores.ledger import facts

RANKS = get_args(Authority)
ALIKE = 60
"""How alike, out of 100, a sentence must be worded to count as another version of a definition."""


@dataclass(frozen=True)
class Statement:
    predicate: str
    objects: frozenset[str]
    claim: Claim
    whole: bool = False
    """It names all the objects that there are."""


def disputed_statements(answer: Answer, question: Question, ontology: Ontology, stores: Stores) -> Iterator[Conflict]:
    cited = {citation.document for citation in answer.citations}
    for iri in dict.fromkeys(iri for span in longest(find_labels(question.text, ontology)) for iri in span.iris):
        term, said = ontology.term(iri), mentions(iri, ontology, stores, question.caller)
        found = [
            *_other_objects(term, said, question, ontology, stores),
            *_other_numbers(term, said, question.language),
        ]
        for winner, loser in found:
            if answer.route != "DOCUMENT_SEARCH" or loser.document in cited:
                # A fact can name a row, which only its IRI would tell.
                of_terms = {winner.authority, loser.authority}.isdisjoint(("approved_fact", "extracted_fact"))
                yield Conflict(term.label(question.language), winner, loser, (iri,) * of_terms)


def _other_objects(
    term: Term, said: tuple[Claim, ...], question: Question, ontology: Ontology, stores: Stores
) -> Iterator[tuple[Claim, Claim]]:
    """A formula has just its own parts, and a functional property has one object."""
    by_predicate = defaultdict(list)
    for each in (
        *_by_glossary(term, ontology, question.language),
        *_by_facts(term, question, ontology, stores),
        *_by_documents(term, said, ontology),
    ):
        by_predicate[each.predicate].append(each)
    for predicate, statements in by_predicate.items():
        winner, *rest = sorted(statements, key=lambda each: RANKS.index(each.claim.authority))
        signature = ontology.derived(signatures).get(predicate)
        if predicate == v.CALCULATED_FROM and winner.claim.authority == "glossary":
            yield from ((winner.claim, each.claim) for each in rest if _breaks_formula(each, term, ontology))
        elif signature and signature.one_object:
            yield from ((winner.claim, each.claim) for each in rest if not each.objects <= winner.objects)


def _by_glossary(term: Term, ontology: Ontology, language: Language) -> Iterator[Statement]:
    source, metric = say("router.glossary", language), ontology.bindings.metrics.get(term.id)
    if metric and metric.formula:
        spelt = re.sub(r"[^\W\d]\w*", lambda name: ontology.label(name[0], language), metric.formula)
        yield Statement(v.CALCULATED_FROM, frozenset(), Claim("glossary", f"{term.label(language)} = {spelt}", source))
    for predicate, signature in ontology.derived(signatures).items():
        if signature.one_object and not signature.turned and (targets := term.targets(predicate)):
            text = _worded(term.iri, predicate, ontology.label(targets[0], language), ontology, language)
            yield Statement(predicate, frozenset(targets), Claim("glossary", text, source))


def _by_facts(term: Term, question: Question, ontology: Ontology, stores: Stores) -> Iterator[Statement]:
    exclusive = [v.CALCULATED_FROM, *(iri for iri, each in ontology.derived(signatures).items() if each.one_object)]
    with stores.ledger.read() as tx:
        stated = facts.stated_of(tx, term.iri, exclusive)
    for fact in only_visible(stated, ontology, stores, question.caller):
        if fact.holds_on(question.today):
            authority: Authority = "approved_fact" if fact.approved_by else "extracted_fact"
            text = _worded(term.iri, fact.predicate, fact.object_label, ontology, question.language)
            claim = Claim(authority, text, say(f"router.{authority}", question.language, id=fact.id), fact.document)
            yield Statement(fact.predicate, frozenset({fact.object}), claim)


def _by_documents(term: Term, said: tuple[Claim, ...], ontology: Ontology) -> Iterator[Statement]:
    for claim in said:
        triples = [triple for triple in from_sentences(claim.text, ontology) if triple.subject == term.iri]
        meaning = ontology.derived(predicate_lexicon).known(triples[0].predicate) if triples else None
        objects = frozenset(triple.object for triple in triples)
        if meaning and meaning.uri and objects <= ontology.glossary.terms.keys():
            yield Statement(meaning.uri, objects, claim, whole=len(objects) > 1)


def _breaks_formula(statement: Statement, term: Term, ontology: Ontology) -> bool:
    bindings = ontology.bindings
    named = {ontology.term(iri).id for iri in statement.objects}
    if not named <= bindings.metrics.keys():
        return False

    def leaves(names: set[str]) -> set[str]:
        reached = names.union(*(dependencies(bindings, name) for name in names))
        return {name for name in reached if not bindings.metrics[name].formula}

    stated, real = leaves(named), leaves({*parts(bindings.metrics[term.id].formula or "")})
    return stated != real if statement.whole else not stated <= real


def _other_numbers(term: Term, said: tuple[Claim, ...], language: Language) -> Iterator[tuple[Claim, Claim]]:
    """A sentence that is worded like the term's definition, but with other figures."""
    from rapidfuzz.fuzz import partial_ratio

    for definition in term.texts(v.DEFINITION) if said else ():
        defined, wording = _numbers(definition)
        for claim in said if defined else ():
            stated, its_wording = _numbers(undecorated(claim.text))
            differs = any(stated[unit].isdisjoint(values) for unit, values in defined.items() if unit in stated)
            if differs and partial_ratio(wording, its_wording) >= ALIKE:
                yield Claim("glossary", definition, say("router.glossary", language)), claim


def _numbers(text: str) -> tuple[dict[str, set[float]], str]:
    """The figures by the letter that follows each, which tells days from won; and the text without its digits."""
    found = defaultdict(set)
    for number in find_numbers(text):
        found[number.unit or text[number.end :].lstrip()[:1]].add(float(number.value))
    return dict(found), re.sub(r"[\d,]+", "", text).casefold()


def _worded(subject: str, predicate: str, target: str, ontology: Ontology, language: Language) -> str:
    verb = ontology.glossary.predicates.get(predicate) or ontology.term(predicate)
    return f"{ontology.label(subject, language)} — {verb.label(language)} → {target}"
