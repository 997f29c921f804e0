"""Users, tokens and sessions."""

from datanexus.nexus.desk import Desk


class UserDesk(Desk):
    pass
