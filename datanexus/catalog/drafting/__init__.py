"""Drafts a glossary and bindings from a database's schema and a sample of its rows."""
