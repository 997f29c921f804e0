"""The engine suite: a sample's questions must get the same answers on another engine as on SQLite."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from datanexus import demo
from datanexus.answer.caller import OPERATOR
from datanexus.conformance.cases import Case, Outcome, Side, plan_cases, question_cases
from datanexus.conformance.porting import joined_columns, ported
from datanexus.nexus import Nexus
from datanexus.ontology import Ontology
from datanexus.settings import Settings
from datanexus.settings.warehouse import WarehouseSettings
from datanexus.stores import Stores
from datanexus.stores.scratch import scratch_copy


@dataclass(frozen=True)
class Difference:
    case: str
    expected: Outcome
    found: Outcome


@dataclass(frozen=True)
class Report:
    questions: int
    plans: int
    skipped: int
    """Questions that the sample does not answer by governed SQL, and plans that its bindings give no meaning."""
    differences: tuple[Difference, ...]


def check_engine(
    url: str,
    sample: Path | None = None,
    questions: Path | None = None,
    watch: Callable[[Sequence[Case]], Iterable[Case]] = iter,
) -> Report:
    """Copies the sample, by default the demo, into new tables at `url`, and drops them afterwards."""
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        if sample is None:
            demo.create(sample := scratch / "demo")
        with Nexus.open(sample, model=None, graph=None, policies=(), ledger=f"sqlite:///{scratch}/ledger") as nexus:
            embedded = Side(nexus, replace(nexus.ontology, verified=()))
            cases = [*question_cases(sample, questions), *plan_cases(embedded.ontology)]
            with _copied(embedded, url, scratch) as engine:
                return _compare(watch(cases), embedded, engine)


@contextmanager
def _copied(embedded: Side, url: str, scratch: Path) -> Iterator[Side]:
    source, ontology = embedded.nexus.stores, embedded.ontology
    kept = source.settings.model_dump(include={"language", "timezone", "fiscal_year_start"})
    limits = WarehouseSettings(max_rows=source.settings.warehouse.max_rows, key_check_seconds=3600)
    settings = Settings.model_validate({**kept, "database": url, "warehouse": limits})
    target = Stores(scratch, settings)
    # The connections close first, since DuckDB lets nothing write to a file that is being read.
    with scratch_copy(source, target, joined_columns(ontology)) as tables, Nexus(target, OPERATOR) as nexus:
        yield Side(nexus, Ontology(settings, ontology.glossary, ported(ontology, tables, target.warehouse.dialect)))


def _compare(cases: Iterable[Case], embedded: Side, engine: Side) -> Report:
    compared, skipped, differences = {"question": 0, "plan": 0}, 0, []
    for case in cases:
        expected = case.run(embedded)
        if expected.rows is None:
            skipped += 1
            continue
        compared[case.kind] += 1
        if not (found := case.run(engine)).agrees_with(expected):
            differences.append(Difference(case.name, expected, found))
    return Report(compared["question"], compared["plan"], skipped, tuple(differences))
