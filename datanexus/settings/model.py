"""The language model's endpoint."""

from datanexus.settings.section import Section


class ModelSettings(Section):
    pass
