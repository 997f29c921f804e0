"""Runs competency questions through the real pipeline."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from datanexus.answer import Answer
from datanexus.answer.question import Question
from datanexus.catalog.competency.questions import CompetencyQuestion, Suite
from datanexus.catalog.competency.replies import reply_failures
from datanexus.catalog.competency.structure import RULES, Failures
from datanexus.errors import NexusError, Problem
from datanexus.messages import language_of
from datanexus.ontology import Ontology
from datanexus.stores import Stores

Ask = Callable[[Question], Answer]


@dataclass(frozen=True)
class Outcome:
    question: CompetencyQuestion
    answer: Answer
    failures: tuple[Problem, ...]


def run_suite(
    suite: Suite, ontology: Ontology, stores: Stores, ask: Ask, *, only_critical: bool = False
) -> Iterator[Outcome]:
    """`ask` answers under that same ontology."""
    for position, question in enumerate(suite.questions):
        if only_critical and not question.critical:
            continue
        answer = ask(as_asked(question, ontology))
        checks = [partial(rule, question, ontology, stores) for rule in RULES]
        checks.append(partial(reply_failures, question, answer, ontology, stores))
        failed = dict.fromkeys((key, message) for check in checks for key, message in _failures(check))
        problems = (suite.file.problem(("questions", position, key), message) for key, message in failed)
        yield Outcome(question, answer, tuple(problems))


def as_asked(question: CompetencyQuestion, ontology: Ontology) -> Question:
    settings = ontology.settings
    language = language_of(question.question, settings.language)
    return Question(question.question, question.today or settings.today(), language, previous=question.previous)


def _failures(check: Callable[[], Failures]) -> Failures:
    try:
        yield from check()
    except NexusError as error:
        yield "", error.message
