"""Each figure of a run, from its trials."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, get_args

import numpy
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers

from datanexus.answer import Route, Usage
from datanexus.benchmark.misses import parsed, tables
from datanexus.benchmark.outputs import said
from datanexus.benchmark.report import Figure, Table
from datanexus.benchmark.support import unsupported
from datanexus.benchmark.trials import Trial, cites
from datanexus.language.labels import find_labels, longest
from datanexus.ontology import Ontology


def accuracy(trials: Sequence[Trial], name: str = "execution_accuracy") -> Figure:
    return Figure.mean(name, [each.verdict == "right" for each in trials if each.counts])


def of_verdicts(trials: Sequence[Trial]) -> Iterator[Figure]:
    yield accuracy(trials)
    yield Figure.mean("wrong", [each.verdict == "wrong" for each in trials if each.case.has_expectation])
    yield Figure.mean("declined", [each.verdict == "declined" for each in trials if each.counts])
    yield accuracy([each for each in trials if each.case.hops > 1], "reasoning")
    groups = defaultdict(list)
    for each in trials:
        if each.counts and each.case.group:
            groups[each.case.group].append(each.verdict == "right")
    yield Figure.mean(
        "consistency", [right for each in groups.values() if len(each) > 1 and any(each) for right in each]
    )
    yield Figure.mean("conflict_resolution", [_resolved(each) for each in trials if each.case.conflict])


def of_routes(trials: Sequence[Trial]) -> Iterator[Figure]:
    answers = [each.answer for each in trials]
    yield Figure.mean("deterministic_rate", [each.status == "answered" and not each.model_calls for each in answers])
    yield Figure.mean("router_accuracy", [each.case.route == each.answer.route for each in trials if each.case.route])


def of_queries(trials: Sequence[Trial], dialect: str) -> Iterator[Figure]:
    yield Figure.mean("exact_match", [_exact(each, dialect) for each in trials if each.case.golds])
    valid = [passed for each in trials if (passed := _valid_at_once(each)) is not None]
    yield Figure.mean("validation", valid)
    yield Figure.mean("guard_activation", [each.answer.truncated or _valid_at_once(each) is False for each in trials])
    yield Figure.mean("context_precision", [share for each in trials for share in _precision(each, dialect)])


def of_wording(trials: Sequence[Trial], ontology: Ontology) -> Iterator[Figure]:
    known = sum(len(longest(find_labels(each.case.question, ontology))) for each in trials)
    unknown = sum(len(each.answer.unknown_words) for each in trials)
    yield Figure.mean("ontology_coverage", [True] * known + [False] * unknown)
    answered = [each for each in trials if each.answer.status == "answered"]
    yield Figure.mean("hallucination", [bool(unsupported(each.case.question, each.answer)) for each in answered])


def of_cost(trials: Sequence[Trial]) -> Iterator[Figure]:
    count, used = len(trials), sum((each.answer.usage for each in trials), Usage())
    for rank in (50, 95, 99):
        seconds = float(numpy.percentile([each.answer.elapsed_ms / 1000 for each in trials], rank))
        yield Figure(f"p{rank}_seconds", seconds, count, is_share=False)
    prompt = used.prompt_tokens
    yield Figure("prompt_tokens", prompt, count, is_share=False)
    yield Figure("completion_tokens", used.completion_tokens, count, is_share=False)
    yield Figure("cache_hits", used.cached_tokens / prompt if prompt else None, prompt)
    yield Figure("cost", used.cost, count, is_share=False)


def confusion(pairs: Sequence[tuple[Route, Route]]) -> Table:
    """Of expected and taken routes."""
    counts, routes = Counter(pairs), get_args(Route)
    rows = [(expected, *(counts[expected, taken] for taken in routes)) for expected in routes]
    return Table(said("confusion"), ("expected", *routes), rows if pairs else [])


def _resolved(trial: Trial) -> bool:
    shown = {(each.winner.authority, each.loser.authority) for each in trial.answer.conflicts}
    return trial.as_wanted and trial.case.conflict in shown


def _exact(trial: Trial, dialect: str) -> bool:
    trees = [parsed(sql, dialect) for sql in (trial.query, *trial.case.golds)]
    ours, *golds = (tree and normalize_identifiers(tree, dialect).sql(dialect, identify=True) for tree in trees)
    return bool(ours) and ours in golds


def _valid_at_once(trial: Trial) -> bool | None:
    """Whether every query that was made for it passed the checks and the gate and ran. None if none was made."""
    queries = [each for each in trial.spans if each.name in ("query", "checks")]
    if trial.answer.findings:
        return False
    return all(each.status.is_ok for each in queries) if queries else None


def _precision(trial: Trial, dialect: str) -> Iterator[float]:
    """Of the passages cited, and of the tables shown to a model, the share that was needed."""
    case, citations = trial.case, trial.answer.citations
    if case.citations and citations:
        yield sum(any(cites(citation, each) for each in case.citations) for citation in citations) / len(citations)
    gold = parsed(case.golds[0], dialect) if case.golds else None
    for span in trial.spans:
        shown: Any = (span.attributes or {}).get("tables")
        if gold and shown:
            needed = tables(gold)
            yield sum(name.rpartition(".")[2].casefold() in needed for name in shown) / len(shown)
