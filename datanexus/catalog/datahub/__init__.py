"""Keeps the glossary in step with DataHub."""
