"""Terms and bindings from what a team already has."""

from datanexus.nexus.desk import Desk


class ImportDesk(Desk):
    pass
