"""The DataHub server that the glossary follows."""

from datanexus.settings.section import Section


class DataHubSettings(Section):
    pass
