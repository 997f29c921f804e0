"""The HTTP server: sign-in, limits and retention."""

from datanexus.settings.section import Section


class ServerSettings(Section):
    pass
