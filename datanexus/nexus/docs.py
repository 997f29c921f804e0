"""Documents: adding, removing, searching and opening them."""

import builtins
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from datanexus import documents
from datanexus.answer import Answer
from datanexus.documents import ingestion
from datanexus.documents.context import Context, context_of
from datanexus.documents.findings import Findings
from datanexus.documents.ingestion import Outcome
from datanexus.documents.library import Track, shelf_for
from datanexus.errors import InputError
from datanexus.nexus.desk import Desk, several
from datanexus.ontology.glossary import fold
from datanexus.ontology.passage import Document
from datanexus.workspace.text import MAX_FILE_BYTES, read_bytes

MAX_HITS = 200


class DocumentDesk(Desk):
    def add(
        self, paths: Iterable[str | Path], collection: str | None = None, track: Track = iter
    ) -> builtins.list[Outcome]:
        """Files and folders of this machine. One that cannot be read is skipped, and the rest go on."""
        self.caller.require("steward")
        files = list(dict.fromkeys(ingestion.files_under(Path(path).resolve() for path in several(paths))))
        outcomes: builtins.list[Outcome] = []
        read: dict[str, Path] = {}
        for path in track(files):
            outcomes.append(outcome := self._added(path, collection, beside=read))
            read |= {fold(name): path for name in (outcome.document, *outcome.others) if name}
        return ingestion.prepare_search(outcomes, self.caller, self.stores, track)

    def upload(self, name: str, content: bytes, collection: str | None = None) -> Outcome:
        """`name` gives the format and the document's name; nothing is written to that path."""
        self.caller.require("steward")
        outcome = self._added(Path(PureWindowsPath(name).name), collection, content)
        return ingestion.prepare_search([outcome], self.caller, self.stores)[0]

    def remove(self, name: str) -> Document:
        """Takes its passages and links away, and the facts that were extracted from them."""
        self.caller.require("steward")
        document = shelf_for(self.caller, self.stores).document(name)
        ingestion.remove(document.name, self.caller, self.stores)
        return document

    def list(self) -> builtins.list[Document]:
        listed = shelf_for(self.caller, self.stores).documents.values()
        return [each if self.caller.unrestricted else replace(each, file=Path(each.file).name) for each in listed]

    def search(self, text: str, limit: int = 5) -> Findings:
        if not 1 <= limit <= MAX_HITS:
            raise InputError("documents.bad_limit", limit=MAX_HITS)
        return documents.search(self.question(text), self.ontology, self.stores, limit)

    def ask(self, text: str) -> Answer:
        """From the documents alone."""
        question, ontology = self.question(text), self.ontology
        if match := documents.match(question, ontology, self.stores):
            return documents.answer(match, question, ontology, self.stores)
        return documents.present(documents.search(question, ontology, self.stores), question, ontology, self.stores)

    def open(self, passage: str) -> Context:
        """A cited passage with its neighbours, terms and links."""
        return context_of(passage, self.ontology, shelf_for(self.caller, self.stores))

    def _added(
        self, path: Path, collection: str | None, content: bytes | None = None, beside: Mapping[str, Path] = {}
    ) -> Outcome:
        shown = str(path).encode(errors="replace").decode()
        try:
            if shown != str(path):
                raise InputError("nexus.name_not_utf8", file=shown)
            if content and len(content) > MAX_FILE_BYTES:
                raise InputError("files.too_large", file=path, limit=MAX_FILE_BYTES // 2**20)
            raw = read_bytes(path) if content is None else content
            return ingestion.add(raw, path, collection, self.caller, self.ontology, self.stores, beside)
        except InputError as error:
            return Outcome(shown, "skipped", reason=error.text())
