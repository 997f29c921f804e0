"""Documents, their passages, and the links that their text makes."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ColumnElement,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    String,
    Table,
    Text,
    delete,
    insert,
    select,
)

from datanexus.ontology.glossary import fold
from datanexus.ontology.passage import IDENTIFIED, Document, Link, Passage, PassageKind, Relation
from datanexus.stores.ledger import revisions
from datanexus.stores.ledger.schema import Transaction, metadata

TOPIC = "documents"

documents = Table(
    "documents",
    metadata,
    Column("name", String, primary_key=True),
    Column("kind", String, nullable=False),
    Column("collection", String, nullable=False),
    Column("file", String, nullable=False, index=True),
    Column("passages", Integer, nullable=False),
    Column("digest", String, nullable=False),
    Column("added_at", DateTime, nullable=False),
    Column("short_names", JSON, nullable=False),
    Column("folded", String, nullable=False, unique=True),
)
passages = Table(
    "passages",
    metadata,
    Column("locator", String, nullable=False),
    Column("kind", String, nullable=False, index=True),
    Column("text", Text, nullable=False),
    Column("title", String, nullable=False),
    Column("headings", JSON, nullable=False),
    Column("key", String, nullable=False),
    Column("outline", JSON, nullable=False),
    Column("page", Integer),
    Column("deleted", Boolean, nullable=False),
    Column("document", ForeignKey("documents.name", ondelete="CASCADE"), nullable=False),
    Column("id", String, primary_key=True),
    Column("position", Integer, nullable=False),
    Column("statute", String, nullable=False),
    Index(None, "document", "position"),
    Index(None, "statute", "key"),
)
links = Table(
    "passage_links",
    metadata,
    Column("source", String, nullable=False),
    Column("relation", String, nullable=False),
    Column("first", String, nullable=False),
    Column("last", String, nullable=False),
    Column("statute", String, nullable=False),
    Column("provision", String, nullable=False),
    Column("label", String, nullable=False),
    Column("place", String, nullable=False),
    Column("document", ForeignKey("documents.name", ondelete="CASCADE"), nullable=False),
    Index(None, "source", "document"),
    Index(None, "statute", "last"),
    Index(None, "document"),
)


class Definition(NamedTuple):
    """Where an identifier is defined, without its text."""

    document: str
    kind: PassageKind
    key: str
    locator: str
    title: str


def store(tx: Transaction, document: Document, parts: Sequence[Passage], made: Sequence[Link]) -> None:
    revisions.bump(tx, TOPIC)
    tx.execute(insert(documents), vars(document) | {"folded": fold(document.name)})
    rows = [
        vars(passage) | {"position": position, "statute": fold(passage.statute)}
        for position, passage in enumerate(parts)
    ]
    tx.execute(insert(passages), rows)
    if made:
        tx.execute(insert(links), [vars(link) | {"document": document.name} for link in made])


def remove(tx: Transaction, name: str) -> None:
    revisions.bump(tx, TOPIC)
    tx.execute(delete(documents).where(documents.c.name == name))


def listed(tx: Transaction) -> list[Document]:
    return _documents(tx)


def named(tx: Transaction, name: str) -> list[Document]:
    """One at most, whatever its case and spacing."""
    return _documents(tx, documents.c.folded == fold(name))


def read_from(tx: Transaction, file: str) -> list[Document]:
    return _documents(tx, documents.c.file == file)


def of_document(tx: Transaction, name: str) -> list[Passage]:
    return _passages(tx, passages.c.document == name)


def with_ids(tx: Transaction, ids: Collection[str]) -> list[Passage]:
    return _passages(tx, passages.c.id.in_(ids))


def of_kind(tx: Transaction, kind: PassageKind) -> list[Passage]:
    return _passages(tx, passages.c.kind == kind)


def between(tx: Transaction, statute: str, first: str, last: str) -> list[Passage]:
    """The passages of a folded statute, or with none those that define identifiers, whose keys lie in the range."""
    return _passages(tx, passages.c.statute == statute, passages.c.key.between(first, last))


def around(tx: Transaction, passage_id: str, reach: int) -> list[Passage]:
    found = tx.execute(select(passages.c.document, passages.c.position).where(passages.c.id == passage_id)).first()
    if found is None:
        return []
    nearby = passages.c.position.between(found.position - reach, found.position + reach)
    return _passages(tx, passages.c.document == found.document, nearby)


def titles(tx: Transaction) -> list[tuple[str, str]]:
    """Each with its document."""
    query = select(passages.c.document, passages.c.title).where(passages.c.kind != "supplement")
    return [(document, title) for document, title in tx.execute(query)]


def defined(tx: Transaction) -> list[Definition]:
    columns = (passages.c[name] for name in Definition._fields)
    return [Definition(*row) for row in tx.execute(select(*columns).where(passages.c.kind.in_(IDENTIFIED)))]


def cited_statutes(tx: Transaction) -> list[tuple[str, str]]:
    """Each after the document that cites it."""
    return [(row.document, row.statute) for row in tx.execute(select(links.c.document, links.c.statute).distinct())]


def links_from(tx: Transaction, key: str, document: str | None) -> list[tuple[str, Link]]:
    """Each with the document that makes it. An identifier's links may stand in any document."""
    return _links(tx, links.c.source == key, *([links.c.document == document] if document else []))


def links_to(tx: Transaction, statute: str, key: str) -> list[tuple[str, Link]]:
    return _links(
        tx, links.c.statute == statute, links.c.last >= key if statute else links.c.last == key, links.c.first <= key
    )


def links_of(tx: Transaction, relation: Relation) -> list[tuple[str, Link]]:
    return _links(tx, links.c.relation == relation)


def _documents(tx: Transaction, *conditions: ColumnElement[bool]) -> list[Document]:
    rows = tx.execute(select(documents).where(*conditions).order_by(documents.c.name))
    return [
        Document(name, kind, collection, file, count, digest, added_at, tuple(short_names))
        for name, kind, collection, file, count, digest, added_at, short_names, _ in rows
    ]


def _links(tx: Transaction, *conditions: ColumnElement[bool]) -> list[tuple[str, Link]]:
    query = select(links).where(*conditions).order_by(links.c.document, links.c.source, links.c.statute, links.c.first)
    return [(row.document, Link(*row[:-1])) for row in tx.execute(query)]


def _passages(tx: Transaction, *conditions: ColumnElement[bool]) -> list[Passage]:
    rows = tx.execute(select(passages).where(*conditions))
    return [
        Passage(locator, kind, text, title, tuple(headings), key, tuple(outline), page, deleted, document, id_)
        for locator, kind, text, title, headings, key, outline, page, deleted, document, id_, *_ in sorted(
            rows, key=lambda row: (row.document, row.position)
        )
    ]
