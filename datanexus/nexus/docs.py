"""Documents: adding, removing, searching and opening them."""

from datanexus.nexus.desk import Desk


class DocumentDesk(Desk):
    pass
