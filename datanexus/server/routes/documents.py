"""Adding, listing and removing documents."""

from typing import Annotated

from fastapi import APIRouter, Form, UploadFile

from datanexus.documents.ingestion import Outcome
from datanexus.ontology.passage import Document
from datanexus.server.parameters import Line, file_name
from datanexus.server.roles import Steward, Viewer

router = APIRouter(prefix="/api/documents", tags=["documents"])


@router.get("")
def list_documents(nexus: Viewer) -> list[Document]:
    """Those that the caller may read."""
    return nexus.docs.list()


@router.post("")
def upload(file: UploadFile, nexus: Steward, collection: Annotated[Line, Form()] = "") -> Outcome:
    """The file's name gives its format. One that cannot be read has the `status` skipped, and a `reason`."""
    return nexus.docs.upload(file_name(file), file.file.read(), collection.strip() or None)


@router.delete("", status_code=204)
def remove_document(name: Line, nexus: Steward) -> None:
    """Takes its passages away, and the facts that were extracted from them."""
    nexus.docs.remove(name)
