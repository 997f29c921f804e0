"""Commented queries as candidates for verified questions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta

from sqlglot import exp

from datanexus.catalog.imports.bound import Bound
from datanexus.catalog.imports.measures import has_fixed_date
from datanexus.catalog.imports.proposing import proposal
from datanexus.catalog.imports.saved_queries import SavedQuery
from datanexus.errors import Refusal
from datanexus.language.periods import find_periods
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.edits import PutVerified
from datanexus.ontology.glossary import fold
from datanexus.ontology.proposal import Proposal
from datanexus.ontology.verified import VerifiedQuestion

_HEADING = re.compile(r"(?i)^(?:Q?\d+[.):]\s+|(?:question|title|name|purpose|질문|제목|목적|설명|용도)\s*:\s*)")
_NOT_A_QUESTION = re.compile(r"(?i)^(?:\+|todo|fixme|select |[^:]{1,12}:|\w+=)")


def question_proposals(queries: Iterable[SavedQuery], ontology: Ontology, notes: list[Message]) -> Iterator[Proposal]:
    known = {fold(each.question) for each in ontology.verified}
    asked: dict[str, list[SavedQuery]] = defaultdict(list)
    for query in queries:
        question = _HEADING.sub("", query.comment)
        if question and not _NOT_A_QUESTION.match(question) and fold(question) not in known:
            asked[question].append(query)
    for question, found in asked.items():
        if doubt := _doubt(question, found, ontology):
            notes.append(Message("imports.left_out", {"name": f"{found[0].place} {question}", "cause": doubt.message}))
            continue
        edit = PutVerified(question, VerifiedQuestion(question=question, sql=found[0].sql))
        evidence = Message("imports.from_query", {"place": found[0].place, "sql": found[0].sql})
        title = Message("imports.question_title", {"question": question})
        yield proposal(f"queries:question:{fold(question)}", title, [edit], [evidence], ontology)


def _doubt(question: str, found: list[SavedQuery], ontology: Ontology) -> Refusal | None:
    """Why the query would not always be the answer to its comment."""
    tree, today = found[0].tree, ontology.settings.today()
    own = {each.alias.lower() for each in tree.find_all(exp.CTE)}
    for table in tree.find_all(exp.Table):
        if table.name.lower() not in own and not ontology.derived(Bound).entity(table.name, table.db or None):
            return Refusal("imports.unknown_part", name=table.name)
    if any(each.tree != tree for each in found):
        return Refusal("imports.several_meanings", places=[each.place for each in found][:5])
    if tree.find(exp.Placeholder, exp.Parameter):
        return Refusal("imports.has_parameters")
    now, later = ([span.period for span in find_periods(question, today + timedelta(days), 1)] for days in (0, 400))
    dated = any(map(has_fixed_date, tree.find_all(exp.Where, exp.Case, exp.Having)))
    return Refusal("imports.fixed_dates") if dated and (not now or now != later) else None
