"""Who may see which rows, attributes and documents."""

from datanexus.settings.section import Section


class Policy(Section):
    pass
