"""An outside graph database."""

from datanexus.settings.section import Section


class GraphSettings(Section):
    pass
