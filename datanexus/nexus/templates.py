"""Vetted Cypher templates."""

from datanexus.nexus.desk import Desk


class TemplateDesk(Desk):
    pass
