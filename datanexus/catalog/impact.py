"""What a change to the ontology touches, what it breaks, and which numbers it changes."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cache

from datanexus.answer import Answer
from datanexus.answer.caller import Caller
from datanexus.answer.comparison import same_rows
from datanexus.answer.question import Question
from datanexus.catalog.breakage import tried
from datanexus.catalog.browsing import binding_of
from datanexus.catalog.competency import Ask, as_asked, run_suite
from datanexus.catalog.competency.questions import workspace_suite
from datanexus.catalog.numbers import NumberChange, Rows, compiled_total, totals
from datanexus.catalog.spelling import spelled
from datanexus.compiler.compiled import Compiled
from datanexus.errors import Problem, ProblemsError
from datanexus.messages import Language, Message, language_of
from datanexus.ontology import Ontology
from datanexus.ontology.change import Change, ChangeKind, Strategy, between
from datanexus.ontology.edits import Edit
from datanexus.ontology.term import Term
from datanexus.review.clearance import Clearance
from datanexus.stores import Stores
from datanexus.stores.ledger import facts
from datanexus.stores.warehouse.loosening import require_no_looser
from datanexus.workspace.live import LiveOntology

SHOWN_ROWS = 10
MAX_PREVIEWED_TOTALS = 20
Under = Callable[[Ontology], Ask]


@dataclass(frozen=True)
class TermChange:
    iri: str
    label: str
    kind: ChangeKind
    added: tuple[str, ...]
    removed: tuple[str, ...]


@dataclass(frozen=True)
class Impact:
    score: float
    strategy: Strategy
    changes: tuple[TermChange, ...]
    terms: tuple[str, ...]
    """The changed terms, those under a moved or removed one, and those whose binding changed."""
    metrics: tuple[str, ...]
    facts: tuple[int, ...]
    verified_questions: tuple[str, ...]
    competency_questions: tuple[str, ...]
    numbers: tuple[NumberChange, ...]
    breaks: tuple[str, ...]
    """Why the change would be refused or held."""
    revision: int = 0
    """Of the ledger's edits, when this was worked out."""


def vet(edits: Iterable[Edit], stores: Stores, under: Under, caller: Caller) -> Ontology:
    """The ontology that the edits would give. Raises if they break a binding, a shape or a Critical question."""
    state = stores.shared(LiveOntology).snapshot()
    after, problems = tried(state, edits)
    if not problems:
        require_no_looser(state.ontology, after.ontology, caller)
    if problems := problems or critical_failures(state.ontology, after.ontology, stores, under, caller):
        raise ProblemsError(problems)
    return after.ontology


def impact(
    before: Ontology,
    after: Ontology,
    known: Sequence[Problem],
    stores: Stores,
    under: Under,
    caller: Caller,
    language: Language,
) -> tuple[Impact, list[Problem]]:
    """With what it breaks. If that is already `known`, no numbers are compared, as `after` could not serve."""
    if not known:
        require_no_looser(before, after, caller)
    change = between(before, after)
    terms = tuple(dict.fromkeys([*change.terms, *change.subtree, *_rebound(before, after)]))
    touched = frozenset(terms)
    affected, recomputed = _measures(before, after, touched)
    old = cache(under(before))
    new = old if known else cache(under(after))
    verified, competency = _saved_questions(before, after, stores, caller)
    # All under one ontology before any under the other, since the graph is redrawn at each turn.
    asked = {q: old(q) for q in (*verified.values(), *competency.values())}
    changed = {q: number for q in asked if (number := _compared(q, old, new))}

    def concerned(questions: dict[str, Question]) -> tuple[str, ...]:
        return tuple(name for name, q in questions.items() if q in changed or not touched.isdisjoint(asked[q].terms))

    previewed = [] if known else recomputed[:MAX_PREVIEWED_TOTALS]
    numbers, failures = totals(previewed, before, after, stores, caller, language)
    problems = [*known, *failures] or critical_failures(
        before, after, stores, lambda x: old if x is before else new, caller
    )
    found = Impact(
        change.score,
        change.strategy,
        tuple(_term_changes(change, language)),
        terms,
        tuple(name for name in affected if name in before.bindings.metrics or name in after.bindings.metrics),
        _facts(stores, touched),
        concerned(verified),
        concerned(competency),
        (*numbers, *changed.values()),
        tuple(problem.text(language) for problem in problems),
    )
    return found, problems


def critical_failures(before: Ontology, after: Ontology, stores: Stores, under: Under, caller: Caller) -> list[Problem]:
    """The Critical competency questions that pass before the change and fail after it.

    They run under no data policy, so how one failed, which can quote rows, is told only to a caller who has none.
    """
    suite = workspace_suite(stores.root)
    if not suite.questions:
        return []
    failing = [each for each in run_suite(suite, after, stores, under(after), only_critical=True) if each.failures]
    earlier = run_suite(suite, before, stores, under(before), only_critical=True) if failing else ()
    passed = {each.question.id for each in earlier if not each.failures}
    return [
        Problem(
            Message("glossary.critical_question", {"id": each.question.id, "question": each.question.question}),
            suggestion=each.failures[0].message if caller.unrestricted else None,
        )
        for each in failing
        if each.question.id in passed
    ]


def _saved_questions(
    before: Ontology, after: Ontology, stores: Stores, caller: Caller
) -> tuple[dict[str, Question], dict[str, Question]]:
    """The verified ones by their text and the competency questions by id, as the caller would ask them."""
    today, language = before.settings.today(), before.settings.language
    texts = (each.question for each in Clearance(caller, before, stores).readable((*before.verified, *after.verified)))
    return (
        {text: Question(text, today, language_of(text, language), caller) for text in texts},
        {each.id: replace(as_asked(each, before), caller=caller) for each in workspace_suite(stores.root).questions},
    )


def _term_changes(change: Change, language: str) -> Iterator[TermChange]:
    for iri, kind in change.kinds.items():
        old, new = change.before.terms.get(iri, Term(iri)), change.terms[iri] or Term(iri)
        label = (old if kind == "removed" else new).label(language)
        yield TermChange(iri, label, kind, spelled(new.without(old)), spelled(old.without(new)))


def _rebound(before: Ontology, after: Ontology) -> list[str]:
    old, new = before.bindings, after.bindings
    if old is new:
        return []
    names = [name for name in {**old.kinds, **new.kinds} if binding_of(name, old) != binding_of(name, new)]
    joins = {*old.relationships} ^ {*new.relationships}
    return [after.term(name).iri for name in (*names, *sorted(each.child for each in joins))]


def _measures(before: Ontology, after: Ontology, touched: Set[str]) -> tuple[list[str], list[str]]:
    """The metrics and segments that rest on a touched term or whose SQL changes, and the latter alone."""
    affected, recomputed = [], []
    for name in {
        **before.bindings.metrics,
        **after.bindings.metrics,
        **before.bindings.segments,
        **after.bindings.segments,
    }:
        old = compiled_total(name, before)
        if after.bindings is not before.bindings and _computed(old) != _computed(compiled_total(name, after)):
            recomputed.append(name)
        used = (name, *old.terms) if isinstance(old, Compiled) else (name,)
        if name in recomputed[-1:] or any(before.term(each).iri in touched for each in used):
            affected.append(name)
    return affected, sorted(recomputed, key=lambda name: after.term(name).iri not in touched)


def _computed(total: Compiled | Message | None) -> object:
    return (total.tree, total.columns) if isinstance(total, Compiled) else total


def _compared(question: Question, ask_before: Ask, ask_after: Ask) -> NumberChange | None:
    old, new = (_rows(ask(question)) for ask in (ask_before, ask_after))
    if old == new or (old is not None and new is not None and same_rows(new, old, ordered=False)):
        return None
    return NumberChange(question.text, old and old[:SHOWN_ROWS], new and new[:SHOWN_ROWS])


def _rows(answer: Answer) -> Rows | None:
    return answer.rows if answer.status == "answered" else None


def _facts(stores: Stores, iris: Set[str]) -> tuple[int, ...]:
    with stores.ledger.read() as tx:
        used = iris if len(iris) < 100 else iris & {*facts.iris_in_use(tx)}
        return tuple(sorted({fact.id for iri in used for fact in facts.using(tx, iri)}))
