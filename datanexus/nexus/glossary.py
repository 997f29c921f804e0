"""The glossary: import, export, DataHub, impact, edits and saving."""

from datanexus.nexus.desk import Desk


class GlossaryDesk(Desk):
    pass
