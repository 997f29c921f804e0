"""HTTP. Routes only parse, call `Nexus` and show."""
