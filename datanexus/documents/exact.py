"""Answers to questions that name what they are about."""

import re
from collections.abc import Sequence
from dataclasses import replace

from datanexus.answer import Answer, Reason, refused
from datanexus.answer.question import Question
from datanexus.documents.library import Shelf
from datanexus.documents.links import Step, home_first
from datanexus.documents.quoting import Quote, named_columns, quoted, with_steps
from datanexus.documents.reading.intents import asks_shared, is_unanswerable
from datanexus.documents.reading.matches import Match
from datanexus.documents.reading.references import Reference
from datanexus.documents.structure.citations import WHOLE
from datanexus.documents.templates import in_scope, punishes, unlinked, walk
from datanexus.errors import NotFoundError, Refusal
from datanexus.language.spelling import nearest
from datanexus.messages import Message, say
from datanexus.ontology import Ontology
from datanexus.ontology.glossary import fold
from datanexus.ontology.passage import Passage, PassageKind

MAX_OPTIONS = 10


class Ambiguous(Refusal):
    def __init__(self, reference: Reference, statutes: Sequence[str]) -> None:
        super().__init__("documents.which_statute", article=reference.said, count=len(statutes))
        self.choices = [f"{name} {reference.said} {reference.provision}".strip() for name in statutes[:MAX_OPTIONS]]


def resolve(match: Match, shelf: Shelf) -> tuple[list[Quote], list[NotFoundError | Ambiguous]]:
    """What the references name, and what is wrong with those that name nothing."""
    quotes: list[Quote] = []
    faults: list[NotFoundError | Ambiguous] = []
    for reference in match.references:
        try:
            quotes += _definitions(reference, shelf) if reference.statutes is None else _articles(reference, shelf)
        except (NotFoundError, Ambiguous) as fault:
            faults.append(fault)
    return list(dict.fromkeys(quotes)), faults


def answer(match: Match, question: Question, ontology: Ontology, shelf: Shelf) -> Answer:
    quotes, faults = resolve(match, shelf)
    if faults and not quotes:
        return _unresolved(faults[0], match, question)
    if is_unanswerable(match.template_id, match.frame):
        return refused("DOCUMENT_SEARCH", Refusal("documents.unanswerable"), question.language)
    if match.template_id == "DOCUMENT_LOOKUP":
        deleted = (
            say("documents.deleted", question.language, name=q.passage.name) for q in quotes if q.passage.deleted
        )
        found = quoted(
            quotes, question, ontology, notes=tuple(deleted), reading=", ".join(q.heading for q in quotes[:5])
        )
    elif match.template_id in ("UNVERIFIED_REQUIREMENTS", "UNLINKED_TESTS"):
        found = _unlinked(match, quotes[0].passage if quotes else None, question, ontology, shelf)
    else:
        found = _linked(match, quotes, question, ontology, shelf)
    notes = found.notes + tuple(fault.text(question.language) for fault in faults)
    return replace(found, template_id=match.template_id, confidence=1.0, notes=notes)


def _definitions(reference: Reference, shelf: Shelf) -> list[Quote]:
    passages = home_first(shelf.keyed("", reference.key), shelf)
    if not passages:
        near = nearest(reference.said, [name for _, name in shelf.defined.values()])
        hint = Message("documents.nearest", {"names": near}) if near else ""
        raise NotFoundError("documents.no_identifier", identifier=reference.said, hint=hint)
    return [Quote(passage) for passage in passages]


def _articles(reference: Reference, shelf: Shelf) -> list[Quote]:
    named = reference.statutes or ()
    if reference.section:
        return _sections(reference, named[0], shelf)
    held = sorted(
        {shelf.statutes[key].name for key in (map(fold, named) if named else shelf.statutes) if key in shelf.statutes}
    )
    if not held:
        raise NotFoundError("documents.no_statute", name=named)
    having = {name: found for name in held if (found := _held(reference, name, shelf))}
    if len(named) > 1 or len(having) > 1:
        raise Ambiguous(reference, list(having) or held)
    if not having and named and reference.key.startswith("별"):
        raise NotFoundError("documents.no_annex", name=held, annex=reference.said)
    if not having:
        raise NotFoundError(
            "documents.no_article" if named else "documents.no_such_article", name=held, article=reference.said
        )
    return [Quote(each, _provision(each, reference.provision)) for found in having.values() for each in found]


def _sections(reference: Reference, document: str, shelf: Shelf) -> list[Quote]:
    """Those under a heading with that number, or else the passage in which a line begins with it."""
    number = re.compile(rf"(?im)^(?:[a-z]+ |제 ?)?{re.escape(reference.section)}(?:[.:)]|\s?[장절조])?\s")
    passages = shelf.of_document(document)
    found = [each for each in passages if any(map(number.match, (each.title, *each.headings)))]
    if found := found or [each for each in passages if "." in reference.section and number.search(each.text)]:
        return [Quote(each) for each in found]
    raise NotFoundError("documents.no_section", name=document, section=reference.said)


def _held(reference: Reference, statute: str, shelf: Shelf) -> list[Passage]:
    if reference.division:
        articles = (each for each in shelf.of_document(statute) if each.kind == "article")
        return [each for each in articles if {*reference.division} <= {h.partition(" ")[0] for h in each.headings}]
    found = shelf.keyed(statute, reference.key, reference.last)
    # Every amendment has a 부칙 of its own, and the latest is printed last.
    return found[::-1] if found and found[0].kind == "supplement" else found


def _provision(article: Passage, asked: str) -> str:
    """People say 제1항 of an article that has only one, leave it out before a 호, and call a 항 marked `2.` 제2호."""
    spellings = (
        asked,
        f"제1항 {asked}",
        *([asked.replace("호", "항")] if article.text.startswith("1.") and " " not in asked else []),
        *([asked.removeprefix("제1항").strip()] if "항" not in "".join(article.outline) else []),
    )
    found = next((each for each in spellings if article.provision(each)), "" if article.deleted else None)
    if found is None:
        raise NotFoundError("documents.no_article", name=article.name, article=asked)
    return found


def _unresolved(fault: NotFoundError | Ambiguous, match: Match, question: Question) -> Answer:
    declined = replace(refused("DOCUMENT_SEARCH", fault, question.language), template_id=match.template_id)
    if not isinstance(fault, Ambiguous):
        return declined
    options = tuple(" ".join(match.frame.replace("@", choice, 1).split()) for choice in fault.choices)
    return replace(declined, status="clarify", options=options, reason=Reason(fault.code, declined.text))


def _linked(match: Match, quotes: Sequence[Quote], question: Question, ontology: Ontology, shelf: Shelf) -> Answer:
    origins = {(each.passage.statute, each.passage.key, each.provision): each for each in reversed(quotes)}
    starts = [each for each in quotes if each in origins.values()]
    walks = [walk(match.template_id, each.passage, shelf, each.provision) for each in starts]
    steps = [step for walked in walks for step in walked if in_scope(step, match)]
    if asks_shared(match.frame):
        shared = set.intersection(*({step.reached for step in walked} for walked in walks))
        steps = [step for step in steps if step.reached in shared]
    own = [each.passage for each in starts if match.template_id == "ARTICLE_PENALTIES" and punishes(each.passage)]
    reached = list(dict.fromkeys([*own, *(step.reached for step in steps if step.reached)]))
    names = [f"{each.passage.name} {each.provision}".strip() for each in starts]
    reading = say(f"documents.{match.template_id.lower()}", question.language, name=names)
    text = _listing(reading, reached, question)
    found = quoted([Quote(each) for each in reached], question, ontology, text=text, reading=reading)
    return with_steps(replace(found, notes=_absent(steps, question, shelf)), steps)


def _unlinked(match: Match, component: Passage | None, question: Question, ontology: Ontology, shelf: Shelf) -> Answer:
    kind: PassageKind = "test" if match.template_id == "UNLINKED_TESTS" else "requirement"
    found = unlinked(kind, component, shelf)
    reading = say(f"documents.{match.template_id.lower()}", question.language)
    reading += f" ({component.name})" if component else ""
    rows = [[each.locator, each.title, each.document] for each in found]
    columns = named_columns(question.language, kind, "title", "document")
    text = _listing(reading, found, question)
    return quoted(
        [Quote(each) for each in found], question, ontology, text=text, reading=reading, columns=columns, rows=rows
    )


def _listing(reading: str, passages: Sequence[Passage], question: Question) -> str:
    if not passages:
        return say("documents.none_linked", question.language, reading=reading)
    names = [each.name for each in passages[:20]] + ["…"] * (len(passages) > 20)
    return say("documents.linked", question.language, reading=reading, count=len(passages), names=names)


def _absent(steps: Sequence[Step], question: Question, shelf: Shelf) -> tuple[str, ...]:
    """What is cited but is no passage: a statute as a whole, or something that the documents do not hold."""
    loose = [
        step.link for step in steps if not step.reached and (step.link.statute or step.link.relation != "mentions")
    ]
    articles_of = {link.statute for link in loose if link.first != WHOLE} | {
        step.link.statute for step in steps if step.reached
    }
    labels = dict.fromkeys(link.label for link in loose if link.first != WHOLE or link.statute not in articles_of)
    return (say("documents.also_named", question.language, names=list(labels)),) if labels else ()
