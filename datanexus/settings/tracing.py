"""Where traces are sent."""

from datanexus.settings.section import Section


class TracingSettings(Section):
    pass
