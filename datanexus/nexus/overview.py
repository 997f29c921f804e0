"""How the workspace is doing, in figures that hold no business data."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from datanexus.answer import Route, Status
from datanexus.errors import InputError
from datanexus.nexus.desk import Desk
from datanexus.nexus.review import Backlog, ReviewDesk
from datanexus.nexus.triples import TripleDesk
from datanexus.ontology.triple import Standing
from datanexus.stores.ledger import model_calls, usage
from datanexus.stores.ledger.model_calls import Spending
from datanexus.stores.ledger.schema import start_of

MAX_DAYS = 366


@dataclass(frozen=True)
class Day:
    day: date
    answered: int
    unanswered: int


@dataclass(frozen=True)
class Overview:
    questions: int
    statuses: dict[Status, int]
    routes: dict[Route, int]
    """Of the questions that were answered."""
    unanswered_rate: float | None
    """The share that was refused or asked back."""
    days: tuple[Day, ...]
    median_ms: float | None
    p95_ms: float | None
    model: Spending
    compliance: float | None
    """The share of the latest facts that still fit the glossary."""
    verdicts: dict[Standing, int]
    """Of all triples that were ever submitted."""
    backlog: Backlog


class OverviewDesk(Desk):
    def of_last(self, days: int = 30) -> Overview:
        """Today and the days before it, in the workspace's time zone."""
        self.caller.require("steward")
        if not 1 <= days <= MAX_DAYS:
            raise InputError("console.bad_days", limit=MAX_DAYS)
        today, zone = self.stores.settings.today(), self.stores.settings.timezone
        dates = [today - timedelta(back) for back in reversed(range(days))]
        start = start_of(dates[0], zone)
        with self.stores.ledger.read() as tx:
            daily = {d: usage.outcomes(tx, start_of(d, zone), start_of(d + timedelta(1), zone)) for d in dates}
            median, slowest = (usage.latency(tx, start, share) for share in (0.5, 0.95))
            spending = model_calls.spent(tx, start)
        statuses, routes = Counter[Status](), Counter[Route]()
        for (status, route), count in (each for outcomes in daily.values() for each in outcomes.items()):
            statuses[status] += count
            routes[route] += count if status == "answered" else 0
        triples, total = TripleDesk(self.stores, self.caller), statuses.total()
        conforming, judged = triples.compliance()
        return Overview(
            total,
            dict(statuses),
            dict(+routes),
            1 - statuses["answered"] / total if total else None,
            tuple(_day(*each) for each in daily.items()),
            median,
            slowest,
            spending,
            conforming / judged if judged else None,
            triples.tally(),
            ReviewDesk(self.stores, self.caller).backlog(),
        )


def _day(day: date, outcomes: dict[tuple[Status, Route], int]) -> Day:
    answered = sum(count for (status, _), count in outcomes.items() if status == "answered")
    return Day(day, answered, sum(outcomes.values()) - answered)
