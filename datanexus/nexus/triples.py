"""Triples in, verdicts out, and the facts that were stored."""

from datanexus.nexus.desk import Desk


class TripleDesk(Desk):
    pass
