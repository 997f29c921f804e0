"""A question whose SQL a steward vouches for."""

from datetime import date

from datanexus.ontology.bindings import Binding


class VerifiedQuestion(Binding):
    question: str
    sql: str
    verified_by: str = ""
    asked_on: date | None = None
    """The day that relative dates in the question were read against."""
    waived: tuple[str, ...] = ()
    """The checks that it failed when the steward verified it all the same."""
