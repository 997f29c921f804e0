"""SQL written by people and agents: running, checking and verifying it."""

from datanexus.nexus.desk import Desk


class QueryDesk(Desk):
    pass
