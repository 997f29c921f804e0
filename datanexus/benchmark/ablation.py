"""What each knowledge source adds, found by switching sources off in the settings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy

from datanexus.benchmark.cases import Case
from datanexus.benchmark.outputs import said
from datanexus.benchmark.report import Report, Table
from datanexus.benchmark.run import Track
from datanexus.benchmark.trials import Trial, try_cases
from datanexus.errors import InputError
from datanexus.nexus import Nexus

SOURCES = {"LPG": "graph", "RDF": "ontology", "HYBRID": "documents", "joining": "joining"}
RUNS = {
    "none": (),
    "A1": ("LPG",),
    "A2": ("RDF",),
    "A3": ("HYBRID",),
    "A4": ("LPG", "RDF"),
    "A5": ("LPG", "HYBRID"),
    "A6": ("RDF", "HYBRID"),
    "M1": ("LPG", "RDF", "HYBRID", "joining"),
    "M2": ("LPG", "RDF", "HYBRID"),
    "M3": ("LPG", "HYBRID", "joining"),
    "M4": ("RDF", "HYBRID", "joining"),
}
CONTRASTS = {
    "LPG": (("A1",), ("none",)),
    "RDF": (("A2",), ("none",)),
    "HYBRID": (("A3",), ("none",)),
    "LPG × RDF": (("A4", "none"), ("A1", "A2")),
    "LPG × HYBRID": (("A5", "none"), ("A1", "A3")),
    "RDF × HYBRID": (("A6", "none"), ("A2", "A3")),
    "LPG × RDF × HYBRID": (("M2", "A1", "A2", "A3"), ("A4", "A5", "A6", "none")),
    "joining": (("M1",), ("M2",)),
    "RDF, given the rest": (("M1",), ("M3",)),
    "LPG, given the rest": (("M1",), ("M4",)),
}
"""The runs whose accuracy is added, and those whose accuracy is taken away."""
RESAMPLES = 2000


@dataclass(frozen=True)
class Run:
    right: list[bool]
    wrong: float
    tokens: float
    cost: float

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "Run":
        rows = [(t.verdict == "wrong", t.answer.usage.prompt_tokens, t.answer.usage.cost) for t in trials]
        return cls([each.verdict == "right" for each in trials if each.counts], *numpy.mean(rows, axis=0).tolist())

    @property
    def quality(self) -> float:
        return sum(self.right) / len(self.right)


def ablate(cases: Sequence[Case], workspace: Path, track: Track = iter) -> Report:
    if not any(each.tier == "governed" and each.has_expectation for each in cases):
        raise InputError("gates.nothing_to_score")
    runs, model = {}, None
    for name, sources in RUNS.items():
        with Nexus.open(workspace, sources=[SOURCES[each] for each in sources]) as nexus:
            runs[name], model = Run.of(list(try_cases(track(cases), nexus))), nexus.stores.settings.model
    rows = [
        (name, " + ".join(RUNS[name]), r.quality, r.wrong, r.tokens, r.quality / r.tokens * 1000 if r.tokens else None)
        for name, r in runs.items()
    ]
    header = ("run", "sources", "accuracy", "wrong", "context tokens", "accuracy per 1,000 tokens")
    tables = (
        Table(said("front"), ("run", "cost per question", "accuracy", "on the front"), list(pareto(runs)), "scatter"),
        Table(said("effects"), ("effect", "on accuracy", "2.5%", "97.5%"), list(effects(runs)), "intervals"),
        Table(said("runs"), header, rows),
    )
    about = {"questions": str(len(cases)), "model": model.name if model else "none"}
    return Report(
        said("ablation"), tables=tables, notes=() if model else (said("ablation_without_model"),), about=about
    )


def effects(runs: Mapping[str, Run]) -> Iterator[tuple[str, float, float, float]]:
    """Every run asks the same questions, so the bootstrap resamples questions, not runs."""
    right = {name: numpy.array(run.right, dtype=float) for name, run in runs.items()}
    count = len(right["none"])
    samples = numpy.random.default_rng(0).integers(count, size=(RESAMPLES, count))
    for name, (added, taken) in CONTRASTS.items():
        gain = numpy.sum([right[each] for each in added], axis=0) - numpy.sum([right[each] for each in taken], axis=0)
        low, high = numpy.percentile(gain[samples].mean(axis=1), (2.5, 97.5)).tolist()
        yield name, float(gain.mean()), low, high


def pareto(runs: Mapping[str, Run]) -> Iterator[tuple[str, float, float, bool]]:
    points = {name: (run.cost, run.quality) for name, run in runs.items()}
    for name, (cost, quality) in points.items():
        beaten = any(c <= cost and q >= quality and (c, q) != (cost, quality) for c, q in points.values())
        yield name, cost, quality, not beaten
