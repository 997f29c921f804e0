"""How documents are read and searched."""

from datanexus.settings.section import Section


class DocumentSettings(Section):
    pass
