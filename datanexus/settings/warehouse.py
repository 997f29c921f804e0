"""Limits on queries to the warehouse."""

from datanexus.settings.section import Section


class WarehouseSettings(Section):
    pass
