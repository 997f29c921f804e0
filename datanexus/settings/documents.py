"""How documents are read and searched."""

import re

from pydantic import Field, field_validator

from datanexus.settings.section import Section


class Collection(Section):
    documents: tuple[str, ...] = Field(
        (), description="Names of the documents in it, however they were added; `*` stands for any text."
    )
    keywords: tuple[str, ...] = Field((), description="Words that, like its name, point a question at the collection.")


class IdentifierPatterns(Section):
    requirement: re.Pattern[str] | None = Field(None, description="A regular expression for requirements' identifiers.")
    test: re.Pattern[str] | None = Field(None, description="A regular expression for test cases' identifiers.")
    component: re.Pattern[str] | None = Field(None, description="A regular expression for components' identifiers.")

    @field_validator("*")
    @classmethod
    def _can_be_joined(cls, pattern: re.Pattern[str] | None) -> re.Pattern[str] | None:
        """They become parts of one pattern, in which these would clash or mean something else."""
        if pattern and re.search(r"\\[1-9]|\(\?P|^\(\?[a-z]*[ux][a-z]*\)", pattern.pattern):
            raise ValueError("leave out named groups, back-references, (?x) and (?u)")
        return pattern


class DocumentSettings(Section):
    collections: dict[str, Collection] = Field(
        default_factory=dict, description="Groups of documents, by name, for search and for data policies."
    )
    identifiers: IdentifierPatterns = Field(
        default_factory=IdentifierPatterns, description="Identifier patterns, beside those inferred from each file."
    )
