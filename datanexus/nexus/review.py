"""The stewards' queue."""

from datanexus.nexus.desk import Desk


class ReviewDesk(Desk):
    pass
