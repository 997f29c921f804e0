"""The full-text index. It is derived from the ledger, and whichever process finds it behind brings it up to date."""

import shutil
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from hashlib import sha256
from logging import getLogger
from math import log
from pathlib import Path

from filelock import FileLock
from tantivy import Document as Entry
from tantivy import Index, Occur, Query, Schema, SchemaBuilder

from datanexus.documents.search.words import tokens
from datanexus.documents.structure.statutes import NOTE
from datanexus.errors import ServiceError
from datanexus.ontology.passage import Document, Passage
from datanexus.stores import Stores
from datanexus.stores.ledger import documents as ledger

FIELD_WEIGHTS = {"text": 1.0, "title": 0.4, "headings": 0.2}
ASIDES = ("supplement", "pending")
"""Kinds of passage that the main body outranks."""


class TextIndex:
    def __init__(self, stores: Stores) -> None:
        self._schema = _schema()
        self._limits: tuple[Query, ...] = ()
        # Tokens made by other word lists would not meet a question's, so each edition has a folder of its own.
        sources = [Path(__file__), *sorted(Path(__file__).parent.glob("words.*"))]
        edition = sha256(b"".join(path.read_bytes() for path in sources))
        folder = stores.cache / f"passages-{edition.hexdigest()[:8]}"
        with FileLock(stores.cache / "passages.lock"):
            try:
                self._open(folder, stores)
            except ValueError:
                self._rebuild(folder, stores)

    def within(self, documents: Collection[str]) -> "TextIndex":
        """Finds, and counts, only in those documents: a word's rarity would otherwise tell what the others hold."""
        view = copy(self)
        view._limits = (*self._limits, Query.term_set_query(self._schema, "document", list(documents)))
        return view

    def rarity(self, token: str) -> float:
        """BM25's inverse document frequency; 0 for a token that no passage holds."""
        count = self._count("text", token)
        return self._idf(count) if count else 0.0

    def topicality(self, token: str) -> float:
        """The share of its passages that have the token in their title: high for subjects, low for chance words."""
        return (self._count("title", token) + 0.1) / (self._count("text", token) + 2) + 0.02

    @property
    def greatest_rarity(self) -> float:
        return self._idf(1)

    def best(self, weights: Mapping[str, float], limit: int, part: str = "body") -> dict[str, float]:
        """BM25 scores by passage id. A part is `body`, `aside` or a kind of passage."""
        wanted = (
            Query.boost_query(self._term(field, token), weight * share)
            for token, weight in weights.items()
            for field, share in FIELD_WEIGHTS.items()
        )
        query = Query.boolean_query([(Occur.Should, each) for each in wanted])
        return self._scores(self._all([query], self._term("part", part)), limit)

    def holding(self, every: Iterable[str], limit: int) -> dict[str, float]:
        return self._scores(self._all([self._term("text", token) for token in every]), limit)

    def _all(self, scored: Sequence[Query], *filters: Query) -> Query:
        clauses = [*scored, *(Query.const_score_query(each, 0.0) for each in (*filters, *self._limits))]
        return Query.boolean_query([(Occur.Must, each) for each in clauses])

    def _scores(self, query: Query, limit: int) -> dict[str, float]:
        hits = self._searcher.search(query, limit, count=False).hits
        return {self._searcher.doc(address)["id"][0]: score for score, address in hits}

    def _count(self, field: str, token: str) -> int:
        count = self._searcher.doc_freq(field, token)
        if count and self._limits:
            return int(self._searcher.search(self._all([self._term(field, token)]), 1).count)  # type: ignore[attr-defined]
        return count

    def _term(self, field: str, token: str) -> Query:
        return Query.term_query(self._schema, field, token, "freq" if field in FIELD_WEIGHTS else "basic")

    def _idf(self, count: int) -> float:
        return log(1 + (max(self._searcher.num_docs - count, 0) + 0.5) / (count + 0.5))

    def _rebuild(self, folder: Path, stores: Stores) -> None:
        """Tantivy raises the same error for a damaged index and for a full disk."""
        shutil.rmtree(folder)
        try:
            self._open(folder, stores)
        except ValueError as error:
            getLogger(__name__).warning("%s", error)
            raise ServiceError("documents.index_unwritable") from None

    def _open(self, folder: Path, stores: Stores) -> None:
        folder.mkdir(exist_ok=True)
        index = Index(self._schema, str(folder))
        index.config_reader("manual")
        self._searcher = index.searcher()
        held = {digest for digest, _ in self._searcher.terms_with_prefix("digest", "", Query.all_query())}
        with stores.ledger.read() as tx:
            wanted = {document.digest: document for document in ledger.listed(tx)}
            if held == wanted.keys():
                return
            writer = index.writer(64_000_000, 1)
            for digest in held - wanted.keys():
                writer.delete_documents_by_term("digest", digest)
            for digest in sorted(wanted.keys() - held):
                for passage in ledger.of_document(tx, wanted[digest].name):
                    writer.add_document(_entry(passage, wanted[digest]))
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()


def _schema() -> Schema:
    builder = SchemaBuilder()
    for name in ("id", "document", "digest", "part"):
        builder.add_text_field(name, stored=name == "id", tokenizer_name="raw", index_option="basic")
    for name in FIELD_WEIGHTS:
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="freq")
    return builder.build()


def _entry(passage: Passage, document: Document) -> Entry:
    return Entry(
        id=passage.id,
        document=document.name,
        digest=document.digest,
        part=[] if passage.deleted else ["aside" if passage.kind in ASIDES else "body", passage.kind],
        text=tokens(f"{passage.title} {NOTE.sub('', passage.text)}"),
        title=tokens(passage.title),
        headings=tokens(" ".join((document.name, *passage.headings))),
    )
