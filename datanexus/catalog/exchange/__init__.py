"""Glossaries in and out, as RDF or as a spreadsheet."""
