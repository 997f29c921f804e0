"""Judges triples in order, each against the glossary, the facts, and the triples accepted before it."""

from collections.abc import Container, Sequence
from dataclasses import replace

from datanexus.enforcer.conflicts import RULES, Claim, Clash, Place, fits
from datanexus.enforcer.judgment import Judgment, review_key
from datanexus.enforcer.knowledge import Knowledge, span_of
from datanexus.enforcer.lexicon import Meaning, predicate_lexicon, term_lexicon
from datanexus.enforcer.literals import literal
from datanexus.enforcer.meanings import Meanings
from datanexus.messages import Message
from datanexus.ontology.fact import row_iri
from datanexus.ontology.signature import Signature, signatures
from datanexus.stores.ledger import facts
from datanexus.stores.ledger.facts import Statement
from datanexus.stores.ledger.triples import Submission


def judge(
    submissions: Sequence[Submission], meanings: Meanings, knowledge: Knowledge, vouched: Container[str]
) -> list[Judgment]:
    """`vouched` holds the keys of triples that no conflict stops: they are stored already, or a steward approves."""
    judgments = [_read(submission, meanings, knowledge) for submission in submissions]
    _apply_shapes([each for each in judgments if each.claim and each.submission.triple.key not in vouched], knowledge)
    for judgment in judgments:
        claim, triple = judgment.claim, judgment.submission.triple
        if claim and triple.key not in vouched:
            judgment.clashes[:0] = [clash for rule in RULES for clash in rule(claim, knowledge)]
            if not judgment.clashes:
                statement = Statement(claim.subject, claim.object, triple.valid_from, triple.valid_to, triple.document)
                knowledge.relation(claim.signature.iri).add(statement)
    return judgments


def _read(submission: Submission, meanings: Meanings, knowledge: Knowledge) -> Judgment:
    triple = submission.triple
    predicate = _predicate(submission, meanings, knowledge)
    signature = knowledge.ontology.derived(signatures)[predicate.uri] if predicate.uri else None
    subject_kinds, object_kinds = _kinds(signature) if signature else ((), ())
    subject = _thing(submission, "subject", subject_kinds, meanings, knowledge)
    datatype = (signature and signature.datatype) or triple.datatype
    target = (
        literal(triple.object, datatype)
        if datatype
        else _thing(submission, "object", object_kinds, meanings, knowledge)
    )
    claim = None
    if signature and subject.uri and target.uri:
        start, end = (target.uri, subject.uri) if signature.turned else (subject.uri, target.uri)
        claim = Claim(start, signature, end, target.datatype, span_of(triple.valid_from, triple.valid_to))
    return Judgment(submission, {"subject": subject, "predicate": predicate, "object": target}, claim)


def _kinds(signature: Signature) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """What the subject and the object must be, as the triple is worded."""
    return (signature.range, signature.domain) if signature.turned else (signature.domain, signature.range)


def _predicate(submission: Submission, meanings: Meanings, knowledge: Knowledge) -> Meaning:
    triple = submission.triple
    meaning = _pinned(meanings.predicates[triple.predicate], "predicate", submission, knowledge)
    if meaning.why != "shared":
        return meaning
    ends = [meanings.things[name].uri if name in meanings.things else None for name in (triple.subject, triple.object)]
    known = knowledge.ontology.derived(signatures)
    left = [
        candidate
        for candidate in meaning.candidates
        if all(
            end is None or fits(end, kinds, knowledge)
            for end, kinds in zip(ends, _kinds(known[candidate.uri]), strict=True)
        )
    ]
    return meaning.settled_on(left[0]) if len(left) == 1 else meaning


def _thing(
    submission: Submission, place: Place, kinds: tuple[str, ...], meanings: Meanings, knowledge: Knowledge
) -> Meaning:
    meaning = meanings.things[getattr(submission.triple, place)]
    if meaning.uri:
        return meaning
    meaning = _pinned(meaning, place, submission, knowledge)
    if meaning.why == "shared" and kinds:
        left = [candidate for candidate in meaning.candidates if fits(candidate.uri, kinds, knowledge)]
        return meaning.settled_on(left[0]) if len(left) == 1 else meaning
    given_type = getattr(submission.triple, f"{place}_type")
    if meaning.why in ("unknown", "near") and given_type and (kind := meanings.things[given_type].uri):
        rows = tuple(row_iri(entity, meaning.name) for entity in knowledge.entities_of(kind))
        return replace(meaning, why="new" if meaning.why == "unknown" else "near", new_type=kind, like_rows=rows)
    return meaning


def _pinned(meaning: Meaning, place: Place, submission: Submission, knowledge: Knowledge) -> Meaning:
    """As a steward settled it for this triple."""
    chosen = submission.pins.get(review_key(meaning.name, place)) if submission.pins else None
    if chosen is None or meaning.uri:
        return meaning
    lexicon = knowledge.ontology.derived(predicate_lexicon if place == "predicate" else term_lexicon)
    offered = next((candidate for candidate in meaning.candidates if candidate.uri == chosen), None)
    candidate = lexicon.candidate(chosen) if chosen in lexicon else offered
    return meaning.settled_on(candidate) if candidate else meaning


def _apply_shapes(judgments: Sequence[Judgment], knowledge: Knowledge) -> None:
    glossary = knowledge.ontology.glossary
    if not judgments or not glossary.shapes:
        return
    from datanexus.skos.triple_shapes import violations

    claims = [(c.subject, c.signature.iri, c.object, c.datatype) for each in judgments if (c := each.claim)]
    known = ((fact.subject, fact.predicate, fact.object, fact.datatype) for fact in facts.current(knowledge.tx))
    for position, cause in violations(glossary, claims, known).items():
        message = Message("enforcer.breaks_shape", {"cause": cause})
        judgments[position].clashes.append(Clash("predicate", message, quotes=None))
