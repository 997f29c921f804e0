"""Cutting a document into passages, and finding the links that they make."""
