"""Reads a question into a plan, with no model: tag, cover, attach, decide, and say it back."""
