"""The schema enforcer: nothing enters the graph unless the glossary knows it or a steward has approved it."""
