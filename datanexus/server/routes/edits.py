"""Editing the glossary and the bindings, and the edits that are not yet in the files."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, UploadFile
from pydantic import BaseModel, Field, JsonValue, StringConstraints

from datanexus.catalog.browsing import Name
from datanexus.catalog.editing import BindingDraft, Deletion, Draft, TermDraft
from datanexus.catalog.history import Unsaved
from datanexus.catalog.impact import Impact
from datanexus.errors import InputError
from datanexus.ontology.glossary import Glossary
from datanexus.ontology.term import LabelKind
from datanexus.server.parameters import Body, Limit, Line, Offset, PageLanguage, Text, file_name
from datanexus.server.roles import Steward

MAX_DRAFTS = 100

Tag = Annotated[str, StringConstraints(max_length=35, pattern=r"^([a-zA-Z]+(-[a-zA-Z0-9]+)*)?$")]

router = APIRouter(prefix="/api/glossary", tags=["glossary"])


class WantedLabel(Body):
    text: Line
    language: Tag = ""
    kind: LabelKind = "pref"


class WantedTerm(Body):
    """A part that is given replaces that part of the term. An id that the glossary lacks makes a new term."""

    term: Line
    new: bool = Field(False, description="Refuse the edit if a term has that id.")
    labels: tuple[WantedLabel, ...] | None = None
    definitions: dict[Tag, Text] | None = Field(None, description="By language. An empty one is removed.")
    broader: tuple[Line, ...] | None = None
    related: tuple[Line, ...] | None = None

    def draft(self, glossary: Glossary) -> TermDraft:
        if self.new and glossary.get(self.term):
            raise InputError("console.id_taken", id=self.term)
        labels = None if self.labels is None else tuple(Name(**each.model_dump()) for each in self.labels)
        return TermDraft(self.term, labels, self.definitions, self.broader, self.related)


class WantedBinding(Body):
    section: Literal["metrics", "segments", "relationships", "values"]
    key: Line = Field(description="A term's id, or a relationship's. Empty for a new relationship.")
    body: dict[Line, JsonValue] | None = Field(description="As in `bindings.yaml`. Null removes the binding.")


class Wanted(Body):
    terms: list[WantedTerm] = Field([], max_length=MAX_DRAFTS)
    bindings: list[WantedBinding] = Field([], max_length=MAX_DRAFTS)
    deletions: list[Line] = Field([], max_length=MAX_DRAFTS, description="Terms to delete, with the links to them.")

    def drafts(self, glossary: Glossary) -> list[Draft]:
        terms = (each.draft(glossary) for each in self.terms)
        bindings = (BindingDraft(each.section, each.key, each.body) for each in self.bindings)
        return [*terms, *bindings, *map(Deletion, self.deletions)]


class Editing(Wanted):
    revision: int | None = Field(None, description="The preview's. If anybody has edited since, the status is 409.")


class Imported(BaseModel):
    terms: int
    edits: int
    conflicts: list[str]
    warnings: list[str]


@router.post("/preview")
def preview(given: Wanted, nexus: Steward, language: PageLanguage) -> Impact:
    """What the edit would touch, which numbers it would change, and in `breaks` why it would be refused."""
    return nexus.glossary.preview(given.drafts(nexus.ontology.glossary), language)


@router.post("/edits")
def edit(given: Editing, nexus: Steward) -> Impact:
    """Puts the edit in force, unless it would break a binding, a shape or a Critical competency question."""
    return nexus.glossary.edit(given.drafts(nexus.ontology.glossary), given.revision)


@router.post("/import")
def import_file(
    file: UploadFile,
    nexus: Steward,
    language: PageLanguage,
    overwrite: Annotated[bool, Form(description="Where the two disagree, take the file's side.")] = False,
    dry_run: Annotated[bool, Form()] = False,
) -> Imported:
    """SKOS, OWL or a spreadsheet. The file's name gives its format."""
    found = nexus.glossary.import_file(
        file_name(file), file.file.read(), overwrite=overwrite, dry_run=dry_run, language=language
    )
    conflicts, warnings = [each.text for each in found.conflicts], [each.text(language) for each in found.warnings]
    return Imported(terms=found.terms, edits=found.edits, conflicts=conflicts, warnings=warnings)


@router.get("/held")
def held(nexus: Steward, language: PageLanguage) -> list[str]:
    """Why a changed file or an edit is not in force. Meanwhile the last good ontology serves."""
    return [each.text(language) for each in nexus.glossary.held()]


@router.get("/edits")
def unsaved_edits(nexus: Steward, limit: Limit = 100, offset: Offset = 0) -> list[Unsaved]:
    """The edits that `datanexus save` has not yet written to the files, latest first."""
    return nexus.glossary.unsaved()[offset : offset + limit]


@router.delete("/edits", status_code=204)
def discard_edits(origin: Text, nexus: Steward) -> None:
    """Takes back the unsaved edits of one origin. Those of a decision are taken back by undoing it."""
    nexus.glossary.discard(origin)
