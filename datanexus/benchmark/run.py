"""One run of a test set, held to its gates."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from datanexus.answer import Answer, refused
from datanexus.answer.question import Question
from datanexus.benchmark import figures
from datanexus.benchmark.cases import Case
from datanexus.benchmark.misses import kind_of
from datanexus.benchmark.outputs import said
from datanexus.benchmark.relevance import relevance
from datanexus.benchmark.report import Figure, Gate, Report, Result, Table
from datanexus.benchmark.trials import Trial, try_cases
from datanexus.errors import InputError, NexusError
from datanexus.nexus import Nexus
from datanexus.settings.warehouse import dialect_of

Track = Callable[[Sequence[Case]], Iterable[Case]]

DEFAULT_GATES = {
    "deterministic_rate": 0.60,
    "validation": 0.95,
    "guard_activation": 0.05,
    "hallucination": 0.03,
    "conflict_resolution": 0.97,
    "reasoning": 0.90,
    "schema_compliance": 0.95,
    "consistency": 0.90,
}
FLOORS = (
    *("execution_accuracy", "model_accuracy", "exact_match", "reasoning", "consistency", "conflict_resolution"),
    *("deterministic_rate", "router_accuracy", "validation", "context_precision", "ontology_coverage"),
    *("answer_relevance", "schema_compliance", "incremental_updates", "cache_hits"),
)
CEILINGS = (
    *("wrong", "declined", "guard_activation", "hallucination", "p50_seconds", "p95_seconds", "p99_seconds"),
    *("prompt_tokens", "completion_tokens", "cost"),
)


def gates_for(accuracy: float, p95: float, changes: Iterable[str], *, model: bool) -> dict[str, Gate]:
    """The default gates, with each change, written `figure=limit` or `figure=off`."""
    gates = {name: Gate(limit, name in CEILINGS) for name, limit in DEFAULT_GATES.items()}
    gates |= {"execution_accuracy": Gate(accuracy, demanded=True), "p95_seconds": Gate(p95, True, True)}
    gates |= {"model_accuracy": Gate(accuracy)} if model else {}
    for change in changes:
        name, _, limit = change.partition("=")
        if name not in (*FLOORS, *CEILINGS) or not (limit == "off" or limit.replace(".", "", 1).isdecimal()):
            raise InputError("gates.bad_gate", given=change, names=sorted((*FLOORS, *CEILINGS)))
        gates.pop(name, None)
        gates |= {} if limit == "off" else {name: Gate(float(limit), name in CEILINGS, demanded=True)}
    return gates


def run(cases: Sequence[Case], nexus: Nexus, gates: Mapping[str, Gate], track: Track = iter) -> Report:
    trials = list(try_cases(track(cases), nexus))
    dialect = dialect_of(nexus.stores.settings.database)
    measured = (
        *figures.of_verdicts(trials),
        _model_alone(cases, nexus, track),
        *figures.of_routes(trials),
        *figures.of_queries(trials, dialect),
        *figures.of_wording(trials, nexus.ontology),
        relevance(trials, nexus.stores),
        *_of_workspace(nexus),
        *figures.of_cost(trials),
    )
    results = tuple(_result(each, dialect) for each in trials)
    kinds = Counter(each.kind for each in results if each.kind).most_common()
    tables = (
        Table(said("kinds"), ("kind", "misses"), kinds, "bars"),
        figures.confusion([(each.case.route, each.answer.route) for each in trials if each.case.route]),
    )
    model = nexus.stores.settings.model
    about = {"questions": str(len(cases)), "model": model.name if model else "none"}
    gated = tuple(replace(each, gate=gates.get(each.name)) for each in measured)
    return Report(said("benchmark"), gated, results, tables, about=about)


def _model_alone(cases: Sequence[Case], nexus: Nexus, track: Track) -> Figure:
    def ask(question: Question) -> Answer:
        from datanexus import nl2sql

        try:
            return nl2sql.answer(question, nexus.ontology, nexus.stores)
        except NexusError as error:
            return refused("LLM_FALLBACK", error, question.language)

    chosen = [each for each in cases if each.golds and each.tier == "governed"] if nexus.stores.settings.model else []
    return figures.accuracy(list(try_cases(track(chosen), nexus, ask)), "model_accuracy")


def _of_workspace(nexus: Nexus) -> Iterator[Figure]:
    conforming, judged = nexus.triples.compliance()
    yield Figure("schema_compliance", conforming / judged if judged else None, judged)
    strategies = [job.strategy for job in nexus.glossary.jobs(limit=1000) if job.strategy]
    yield Figure.mean("incremental_updates", [each == "INCREMENTAL" for each in strategies])


def _result(trial: Trial, dialect: str) -> Result:
    case, answer = trial.case, trial.answer
    result = Result(case.id, case.question, trial.verdict, seconds=answer.elapsed_ms / 1000)
    if trial.as_wanted:
        return result
    return replace(
        result, failures=(f"{trial.verdict}: {answer.reading or answer.text}",), kind=kind_of(trial, dialect)
    )
