"""What changed between two runs."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from datanexus.benchmark.outputs import said
from datanexus.benchmark.report import Figure, Gate, Report, Table
from datanexus.errors import InputError
from datanexus.workspace.text import read_text


def read_report(path: Path) -> Report:
    try:
        return TypeAdapter(Report).validate_json(read_text(path))
    except ValidationError:
        raise InputError("gates.not_a_report", file=path) from None


def compare(before: Report, after: Report) -> Report:
    """It fails if a question that passed before no longer does."""
    was = {each.name: each.value for each in before.figures}
    moved = [(each.name, was.get(each.name), each.value) for each in after.figures]
    rows = [(name, old, new, None if old is None or new is None else float(new - old)) for name, old, new in moved]
    earlier = {(each.id, each.question): each for each in before.results}
    pairs = [(old, new) for new in after.results if (old := earlier.get((new.id, new.question)))]
    changed = [(new.id, new.question, old.verdict, new.verdict) for old, new in pairs if old.verdict != new.verdict]
    worse = [bool(new.failures) and (not old.failures or old.verdict != new.verdict == "wrong") for old, new in pairs]
    tables = (
        Table(said("changed_questions"), ("id", "question", "before", "after"), changed),
        Table(said("changed_figures"), ("figure", "before", "after", "change"), rows),
    )
    return Report(said("comparison"), (Figure.mean("regressions", worse, Gate(0, True, True)),), tables=tables)
