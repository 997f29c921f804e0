"""The documents as they now stand, and the part of them that one caller may see."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from propcache import cached_property

from datanexus.answer.caller import Caller
from datanexus.documents.search.words import is_empty, is_korean, stem, stems, tokens, words
from datanexus.documents.structure.identifiers import family, identifier_key
from datanexus.documents.structure.numbering import parent_act
from datanexus.errors import NotFoundError
from datanexus.ontology.glossary import fold
from datanexus.ontology.passage import Document, Link, Passage, PassageKind, Relation
from datanexus.stores import Stores
from datanexus.stores.ledger import documents as ledger
from datanexus.workspace.live import LiveOntology

if TYPE_CHECKING:
    from datanexus.documents.search.index import TextIndex
    from datanexus.stores.warehouse.visibility import Visibility

DEFAULT_COLLECTION = "general"
MAX_MENTIONS = 200
Track = Callable[[Sequence[Any]], Iterable[Any]]
"""Passes on each piece of some work, and may show how far it has come."""


class Edition:
    """One revision of the documents, with what is derived from it on first use."""

    def __init__(self, stores: Stores, revision: int) -> None:
        self.stores, self.revision = stores, revision
        self.shelves: dict[frozenset[str], Shelf] = {}
        with stores.ledger.read() as tx:
            listed = ledger.listed(tx)
        self.documents = {each.name: replace(each, collection=collection_of(each, stores)) for each in listed}

    @cached_property
    def index(self) -> "TextIndex":
        from datanexus.documents.search.index import TextIndex

        return TextIndex(self.stores)

    @cached_property
    def defined(self) -> list[ledger.Definition]:
        with self.stores.ledger.read() as tx:
            return ledger.defined(tx)

    @cached_property
    def definitions(self) -> Counter[tuple[str, PassageKind]]:
        """How many identifiers of each kind a document defines."""
        return Counter((each.document, each.kind) for each in self.defined)


class Library:
    """One for each workspace: `stores.shared(Library)`."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._edition: Edition | None = None

    def current(self) -> Edition:
        revision = self._stores.ledger.revisions().get(ledger.TOPIC, 0)
        if self._edition is None or self._edition.revision != revision:
            self._edition = Edition(self._stores, revision)
        return self._edition


@dataclass(frozen=True, eq=False)
class Shelf:
    """Every read of passages and links for a caller goes through here, so none can pass a data policy."""

    edition: Edition
    documents: Mapping[str, Document]
    closed: frozenset[str] = frozenset()
    """The collections that the caller may not read."""

    @property
    def stores(self) -> Stores:
        return self.edition.stores

    @cached_property
    def index(self) -> "TextIndex":
        whole = self.edition.index
        return whole.within(self.documents) if len(self.documents) < len(self.edition.documents) else whole

    @cached_property
    def cited_statutes(self) -> frozenset[str]:
        with self.stores.ledger.read() as tx:
            return frozenset(statute for document, statute in ledger.cited_statutes(tx) if document in self.documents)

    @cached_property
    def by_name(self) -> Mapping[str, Document]:
        """By folded name, official short names included."""
        bearers = Counter(fold(name) for each in self.documents.values() for name in each.short_names)
        short = {fold(name): each for each in self.documents.values() for name in each.short_names}
        return {name: each for name, each in short.items() if bearers[name] == 1} | {
            fold(name): each for name, each in self.documents.items()
        }

    @cached_property
    def statutes(self) -> Mapping[str, Document]:
        return {name: each for name, each in self.by_name.items() if each.kind == "statute"}

    @cached_property
    def acts(self) -> Mapping[str, str]:
        """By folded name, those that only a 시행령 or 시행규칙 here serves included."""
        return {fold(act): act for act in (parent_act(each.name) for each in self.statutes.values())}

    @cached_property
    def defined(self) -> Mapping[str, tuple[PassageKind, str]]:
        """The kind and spelling of each identifier, by key."""
        return {each.key: (each.kind, each.locator) for each in self.edition.defined if each.document in self.documents}

    @cached_property
    def components(self) -> Mapping[str, str]:
        """Keys, by the key of each component's identifier and of its title."""
        seen = (each for each in self.edition.defined if each.kind == "component" and each.document in self.documents)
        return {name: each.key for each in seen for name in (identifier_key(each.title), each.key)}

    @cached_property
    def by_initial(self) -> Mapping[str, Mapping[str, Document]]:
        names: dict[str, dict[str, Document]] = defaultdict(dict)
        for folded, document in self.by_name.items():
            names[folded[:1]][folded] = document
        return names

    @cached_property
    def pointers(self) -> Mapping[str, set[str]]:
        """The documents that each phrase points at: a collection's name or keyword, or a document's own name."""
        collections = self.stores.settings.documents.collections
        pointed: dict[str, set[str]] = defaultdict(set)
        for each in self.documents.values():
            keywords = collections[each.collection].keywords if each.collection in collections else ()
            for phrase in {each.name, *each.short_names, each.collection, *keywords} - {DEFAULT_COLLECTION}:
                pointed[stems(phrase)].add(each.name)
        return pointed

    @cached_property
    def title_words(self) -> list[str]:
        """The commonest first."""
        with self.stores.ledger.read() as tx:
            titles = " ".join(title for document, title in ledger.titles(tx) if document in self.documents)
        usable = (word for word in words(titles) if word.isalpha() and len(word) > 1 and not is_empty(word))
        return [word for word, _ in Counter(stem(word) if is_korean(word) else word for word in usable).most_common()]

    @cached_property
    def families(self) -> frozenset[str]:
        return frozenset(family(name) for _, name in self.defined.values() if any(map(str.isdigit, name)))

    def mentioning(self, identifier: str) -> list[Passage]:
        """The passages that have it, though none may define it."""
        parts = map(re.escape, re.split(r"[-_ ]", identifier))
        spelt = re.compile(rf"(?<![a-z0-9]){'[-_ ]?'.join(parts)}(?![a-z0-9])", re.IGNORECASE)
        holding = self.with_ids(self.index.holding(tokens(identifier).split(), MAX_MENTIONS))
        return [each for each in holding.values() if spelt.search(f"{each.title} {each.text}")]

    def document(self, name: str) -> Document:
        if found := self.documents.get(name) or self.by_name.get(fold(name)):
            return found
        raise NotFoundError("documents.no_document", name=name)

    def of_document(self, name: str) -> list[Passage]:
        with self.stores.ledger.read() as tx:
            return ledger.of_document(tx, self.document(name).name)

    def with_ids(self, ids: Collection[str]) -> dict[str, Passage]:
        with self.stores.ledger.read() as tx:
            return {passage.id: passage for passage in self._seen(ledger.with_ids(tx, ids))}

    def around(self, passage_id: str, reach: int) -> list[Passage]:
        with self.stores.ledger.read() as tx:
            return self._seen(ledger.around(tx, passage_id, reach))

    def of_kind(self, kind: PassageKind) -> list[Passage]:
        with self.stores.ledger.read() as tx:
            return self._seen(ledger.of_kind(tx, kind))

    def keyed(self, statute: str, first: str, last: str = "") -> list[Passage]:
        """A statute's articles, or with no statute an identifier's definitions."""
        with self.stores.ledger.read() as tx:
            return self._seen(ledger.between(tx, fold(statute), first, last or first))

    def links_from(self, passage: Passage) -> list[tuple[str, Link]]:
        with self.stores.ledger.read() as tx:
            return self._made(ledger.links_from(tx, passage.key, passage.document if passage.statute else None))

    def links_to(self, passage: Passage) -> list[tuple[str, Link]]:
        short = (fold(name) for name in self.documents[passage.document].short_names if passage.statute)
        names = [fold(passage.statute), *(name for name in short if name in self.statutes)]
        with self.stores.ledger.read() as tx:
            return self._made(link for name in names for link in ledger.links_to(tx, name, passage.key))

    def links_of(self, relation: Relation) -> list[tuple[str, Link]]:
        with self.stores.ledger.read() as tx:
            return self._made(ledger.links_of(tx, relation))

    def _seen(self, passages: Iterable[Passage]) -> list[Passage]:
        return [passage for passage in passages if passage.document in self.documents]

    def _made(self, links: Iterable[tuple[str, Link]]) -> list[tuple[str, Link]]:
        return [(document, link) for document, link in links if document in self.documents]


def collection_of(document: Document, stores: Stores) -> str:
    """The settings have the last word, so that a policy reaches documents that are already there."""
    # A second file of one name is known by its path, and still belongs where the first does.
    file = Path(document.file)
    names = map(fold, (document.name, document.name if document.kind == "statute" else file.stem, file.name))
    for name, (collection, each) in product(names, stores.settings.documents.collections.items()):
        # Brackets belong to the name, as in "[대외비] 인사규정".
        if any(fnmatchcase(name, fold(pattern).replace("[", "[[]")) for pattern in each.documents):
            return collection
    return document.collection


def visibility_of(caller: Caller, stores: Stores) -> "Visibility":
    from datanexus.stores.warehouse.visibility import visibility

    return visibility(stores.shared(LiveOntology).current(), caller)


def closed_to(caller: Caller, stores: Stores) -> frozenset[str]:
    """Folded names of the collections that the caller may not read."""
    return frozenset(map(fold, visibility_of(caller, stores).hidden_collections if stores.settings.policies else ()))


def shelf_for(caller: Caller, stores: Stores) -> Shelf:
    edition = stores.shared(Library).current()
    closed = closed_to(caller, stores) if edition.documents else frozenset()
    if closed not in edition.shelves:
        seen = {name: each for name, each in edition.documents.items() if fold(each.collection) not in closed}
        edition.shelves[closed] = Shelf(edition, seen, closed)
    return edition.shelves[closed]
