"""Asking a question."""

from datanexus.nexus.desk import Desk


class AskingDesk(Desk):
    pass
