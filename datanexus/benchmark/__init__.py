"""Measures a workspace on a test set."""
