"""Adding and removing documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Literal

from datanexus.answer.caller import Caller
from datanexus.documents.formats import READERS, read_content
from datanexus.documents.formats.lines import Content
from datanexus.documents.library import DEFAULT_COLLECTION, Track, closed_to, collection_of, shelf_for
from datanexus.documents.structure.document import Structure, placed, structure_of
from datanexus.documents.structure.statutes import bound_together
from datanexus.documents.terms import terms_in
from datanexus.errors import InputError, ServiceError
from datanexus.messages import say
from datanexus.ontology import Ontology
from datanexus.ontology.glossary import fold
from datanexus.ontology.passage import Document, Link, Passage
from datanexus.stores import Stores
from datanexus.stores.ledger import audit, facts
from datanexus.stores.ledger import documents as ledger
from datanexus.stores.ledger.schema import Transaction, now
from datanexus.stores.model import Meter


@dataclass(frozen=True)
class Outcome:
    file: str
    status: Literal["added", "replaced", "unchanged", "skipped"]
    document: str | None = None
    passages: int = 0
    reason: str | None = None
    """Why it was skipped."""
    warnings: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    """The further documents of a rule book."""


def files_under(paths: Iterable[Path]) -> Iterator[Path]:
    """A folder stands for the files of known formats in it, but for hidden ones and Office's lock files."""
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for file in sorted(path.rglob("*")):
            hidden = any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
            if file.suffix.lower() in READERS and file.is_file() and not hidden:
                yield file


def add(
    raw: bytes,
    path: Path,
    collection: str | None,
    caller: Caller,
    ontology: Ontology,
    stores: Stores,
    beside: Mapping[str, Path],
) -> Outcome:
    """Raises `InputError`, and changes nothing, if it cannot be read or would replace a file added `beside` it."""
    content = read_content(raw, path)
    parts = [_read(part, path, ontology, stores) for part in bound_together(content)]
    if clash := next((each.name for each in parts if fold(each.name) in beside), None):
        raise InputError("documents.same_title", file=path, other=beside[fold(clash)], name=clash)
    first, *others = (each.name for each in parts)
    outcome = Outcome(str(path), "unchanged", first, sum(len(each.passages) for each in parts), others=tuple(others))
    closed = closed_to(caller, stores)
    with stores.ledger.write() as tx:
        namesakes = [document for each in parts for document in ledger.named(tx, each.name)]
        former = list(dict.fromkeys([*namesakes, *_read_from(path, tx)]))
        if any(fold(collection_of(each, stores)) in closed for each in former):
            raise InputError("documents.closed", file=path)
        collection = collection or next((each.collection for each in former), content.field or DEFAULT_COLLECTION)
        documents = [_document(each, collection, path) for each in parts]
        held, wanted = ({(each.digest, each.collection, each.file) for each in some} for some in (former, documents))
        if held == wanted:
            return outcome
        for each in former:
            _withdraw(tx, each.name, [passage.id for part in parts for passage in part.passages])
        for document, part in zip(documents, parts, strict=True):
            ledger.store(tx, document, part.passages, part.links)
            audit.record(tx, caller.name, "document.add", document.name, collection=collection, file=path.name)
    warnings = tuple(_warnings(content, path, former, outcome))
    return replace(outcome, status="replaced" if former else "added", warnings=warnings)


def remove(name: str, caller: Caller, stores: Stores) -> None:
    from datanexus.documents.search.embeddings import discard_vectors

    discard_vectors(stores, name)
    with stores.ledger.write() as tx:
        _withdraw(tx, name, ())
        audit.record(tx, caller.name, "document.remove", name)


def prepare_search(outcomes: list[Outcome], caller: Caller, stores: Stores, track: Track = iter) -> list[Outcome]:
    """Does now what the next search would otherwise wait for. If the endpoint fails, the last outcome says so."""
    shelf = shelf_for(caller, stores)
    _ = shelf.edition.index
    if outcomes and stores.settings.model and stores.settings.model.embedding:
        from datanexus.documents.search.embeddings import Embeddings

        try:
            stores.shared(Embeddings).prepare(shelf, Meter("documents", caller.name), track)
        except ServiceError as error:
            warning = say("documents.not_embedded", "en", cause=error.message)
            return [*outcomes[:-1], replace(outcomes[-1], warnings=(*outcomes[-1].warnings, warning))]
    return outcomes


def _read(content: Content, path: Path, ontology: Ontology, stores: Stores) -> Structure:
    """Under the name that it will be stored by, and with its links to the glossary."""
    structure = structure_of(content, path.stem, stores.settings.documents.identifiers)
    if not structure.passages:
        raise InputError("documents.no_text", file=path)
    with stores.ledger.read() as tx:
        name = _name(structure, path, tx)
    passages = list(placed(structure.passages, name))
    return replace(structure, name=name, passages=passages, links=[*structure.links, *_term_links(passages, ontology)])


def _document(part: Structure, collection: str, path: Path) -> Document:
    digest = sha256(repr(part).encode()).hexdigest()
    return Document(part.name, part.kind, collection, str(path), len(part.passages), digest, now(), part.short_names)


def _warnings(content: Content, path: Path, former: Sequence[Document], outcome: Outcome) -> Iterator[str]:
    if outcome.others:
        yield say("documents.rule_book", "en", file=path, names=(outcome.document, *outcome.others))
    if content.scanned_pages:
        yield say("documents.scanned_pages", "en", file=path, pages=content.scanned_pages)
    for each in former:
        if (other := Path(each.file).name) != path.name:
            yield say("documents.took_place", "en", file=path, name=each.name, other=other)


def _withdraw(tx: Transaction, name: str, keep_passages: Sequence[str]) -> None:
    ledger.remove(tx, name)
    facts.retract_source(tx, name, keep_passages)


def _name(structure: Structure, path: Path, tx: Transaction) -> str:
    """A statute replaces its namesake. Any other file does so only if it has taken the place of that one's file."""
    if structure.kind == "statute" or not path.is_absolute():
        return structure.name
    if own := next((each.name for each in _read_from(path, tx) if each.kind != "statute"), None):
        return own
    longer = ("/".join(path.parts[-depth:]) for depth in range(2, len(path.parts) + 1))
    free = (
        name
        for name in (structure.name, *longer)
        if all(_is_gone(Path(each.file)) or each.file == str(path) for each in ledger.named(tx, name))
    )
    return next(free, str(path))


def _is_gone(file: Path) -> bool:
    """An upload never had a file here, so it is not taken to have moved."""
    return file.is_absolute() and not file.is_file()


def _read_from(path: Path, tx: Transaction) -> list[Document]:
    """Uploads have no folder, and two of one name may be unrelated."""
    return ledger.read_from(tx, str(path)) if path.is_absolute() else []


def _term_links(passages: Sequence[Passage], ontology: Ontology) -> Iterator[Link]:
    for passage in passages:
        for iri in terms_in(passage.text, ontology):
            yield Link(passage.id, "term", iri, iri, label=ontology.label(iri, ontology.settings.language))
