"""Questions whose SQL a steward vouches for. They, and their variants, are answered without a model."""

from dataclasses import dataclass, replace

from datanexus.answer import Answer, refused
from datanexus.answer.question import Question
from datanexus.errors import AccessError, InputError, Refusal
from datanexus.messages import language_of, say
from datanexus.ontology import Ontology
from datanexus.ontology.edits import PutVerified
from datanexus.ontology.verified import VerifiedQuestion
from datanexus.stores import Stores
from datanexus.stores.model.repair import Finding, Unsound
from datanexus.stores.warehouse.visibility import visibility

# The router imports this module for every question, so the checks are imported only by the functions that run them.


@dataclass(frozen=True)
class Match:
    verified: VerifiedQuestion
    sql: str
    """With this question's values and periods put in."""
    broken: tuple[Finding, ...]


def match(question: Question, ontology: Ontology, stores: Stores) -> Match | None:
    if not ontology.verified:
        return None
    from datanexus.nl2sql.variants import variant_of

    found = variant_of(question, ontology, stores)
    return found and Match(*found, faults(found[0], ontology))


def answer(match: Match, question: Question, ontology: Ontology, stores: Stores) -> Answer:
    from datanexus.nl2sql.presenting import presented

    if match.broken:
        return refused("GOVERNED_SQL", Refusal("queries.out_of_use"), question.language)
    try:
        _require_named_rows(match.sql, question, ontology, stores)
        given = presented(match.sql, question, ontology, stores)
    except (Refusal, AccessError) as error:
        return refused("GOVERNED_SQL", error, question.language)
    note = say("queries.vouched", question.language, steward=match.verified.verified_by or "-")
    return replace(given, template_id="VERIFIED_QUESTION", trust="verified", notes=(note, *given.notes))


def _require_named_rows(sql: str, question: Question, ontology: Ontology, stores: Stores) -> None:
    """The answer shows its SQL, which may name a row that a policy hides."""
    from datanexus.nl2sql.checks import case_of

    if (seen := visibility(ontology, question.caller)).hides_rows:
        stores.warehouse.admit(sql, ontology, question.caller)
        case = case_of(sql, question, ontology, stores)
        for each in (each for each in case.filters if each.text and each.operator in ("=", "<>")):
            origin = case.query.origin(each.subject)
            named = origin and case.schema.is_name(origin) and seen.filters_table(origin.table)
            if origin and named and not case.probes.has_row({origin: each.constant}):
                raise seen.refusal(origin.table.name)


def vouch(question: Question, sql: str, ontology: Ontology, stores: Stores, *, force: bool = False) -> PutVerified:
    """The edit that records it. `force` overrules the checks, but the query must still run."""
    from datanexus.nl2sql.checks import case_of, findings_of

    if not question.text:
        raise InputError("queries.no_question")
    # To say what unknown words mean is just what a steward is for.
    findings = [
        each for each in findings_of(case_of(sql, question, ontology, stores)) if each.rule != "unknown_subject"
    ]
    if findings and not force:
        raise Unsound(findings)
    stores.warehouse.run(sql, ontology, question.caller, max_rows=1)
    waived = tuple(dict.fromkeys(each.rule for each in findings))
    made = VerifiedQuestion(
        question=question.text,
        sql=sql.strip(),
        verified_by=question.caller.name,
        asked_on=question.today,
        waived=waived,
    )
    return PutVerified(stored_as(question.text, ontology) or question.text, made)


def stored_as(text: str, ontology: Ontology) -> str | None:
    """The verified question that differs from the text only in case, spacing or punctuation."""
    from datanexus.nl2sql.variants import names_its_values, shape_of

    wanted = shape_of(text, ())
    alike = (each for each in ontology.verified if shape_of(each.question, ()) == wanted)
    return next((each.question for each in alike if names_its_values(text, each, ontology)), None)


def broken(ontology: Ontology) -> dict[str, tuple[Finding, ...]]:
    return {each.question: found for each in ontology.verified if (found := faults(each, ontology))}


def faults(verified: VerifiedQuestion, ontology: Ontology) -> tuple[Finding, ...]:
    """Why it is out of use under this ontology."""
    known = ontology.derived(_judged)
    if verified not in known:
        known[verified] = _faults(verified, ontology)
    return known[verified]


def _faults(verified: VerifiedQuestion, ontology: Ontology) -> tuple[Finding, ...]:
    from datanexus.nl2sql.checks import MEANING, case_of, findings_of

    today = verified.asked_on or ontology.settings.today()
    question = Question(verified.question, today, language_of(verified.question))
    try:
        findings = findings_of(case_of(verified.sql, question, ontology, None), MEANING)
    except Unsound as error:
        return error.findings
    except Refusal as error:
        return (Finding(error.code, error.message),)
    return tuple(each for each in findings if each.rule not in verified.waived)


def _judged(_: Ontology) -> dict[VerifiedQuestion, tuple[Finding, ...]]:
    return {}
