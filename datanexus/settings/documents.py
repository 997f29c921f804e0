"""How documents are read and searched."""

import re
from fnmatch import fnmatchcase

from pydantic import Field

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


class DocumentSettings(Section):
    collections: dict[str, Collection] = Field(
        default_factory=dict, description="Groups of documents, by name, for search and for data policies."
    )
    identifiers: IdentifierPatterns = Field(
        default_factory=IdentifierPatterns, description="Identifier patterns, beside those inferred from each file."
    )

    def collection_of(self, document: str, added_to: str) -> str:
        """The settings have the last word, so that a policy reaches documents that are already there."""
        named = (
            name for name, each in self.collections.items() if any(fnmatchcase(document, p) for p in each.documents)
        )
        return next(named, added_to)
