"""Passages as vectors from the model endpoint, kept in the cache with a file for each document."""

from hashlib import sha256
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from datanexus.documents.library import Shelf, Track
from datanexus.stores import Stores
from datanexus.stores.model import Meter
from datanexus.workspace.archives import ZIP_FAULTS
from datanexus.workspace.replacing import replace_file

EMBEDDED_CHARACTERS = 2000
Vectors = NDArray[np.float32]


class Embeddings:
    """One for each workspace: `stores.shared(Embeddings)`."""

    def __init__(self, stores: Stores) -> None:
        assert stores.model
        self._stores, self._model = stores, stores.model
        self._loaded: dict[str, tuple[list[str], Vectors]] = {}

    def prepare(self, shelf: Shelf, meter: Meter, track: Track = iter) -> list[tuple[list[str], Vectors]]:
        """Embeds the documents that have no vectors yet, and forgets those that are gone."""
        current = {each.digest for each in shelf.edition.documents.values()}
        loaded = self._loaded = {digest: each for digest, each in self._loaded.items() if digest in current}
        for document in track([each for each in shelf.documents.values() if each.digest not in loaded]):
            loaded[document.digest] = self._of(document.name, shelf, meter)
        return [loaded[document.digest] for document in shelf.documents.values()]

    def nearest(self, text: str, shelf: Shelf, meter: Meter, limit: int) -> dict[str, float]:
        """Cosine similarity by passage id."""
        asked = self._embed([text[:EMBEDDED_CHARACTERS]], meter)[0]
        if any(ids and vectors.shape[1] != len(asked) for ids, vectors in self.prepare(shelf, meter)):
            # The endpoint now serves another model under the same name.
            self._loaded = {}
            discard_vectors(self._stores)
        documents = [(ids, vectors) for ids, vectors in self.prepare(shelf, meter) if ids]
        if not documents:
            return {}
        ids = [id_ for each, _ in documents for id_ in each]
        similarity = np.concatenate([vectors @ asked for _, vectors in documents])
        return {ids[at]: float(similarity[at]) for at in np.argsort(-similarity)[:limit]}

    def _of(self, name: str, shelf: Shelf, meter: Meter) -> tuple[list[str], Vectors]:
        """Only passages whose text is new are sent to the endpoint."""
        passages = [each for each in shelf.of_document(name) if not each.deleted and each.kind != "supplement"]
        model = _hashed(f"{self._model.settings.url} {self._model.settings.embedding}")
        path = self._stores.cache / "vectors" / f"{_hashed(name)}-{model}.npz"
        known = _read(path)
        new = [each for each in passages if each.id not in known]
        texts = [f"{each.name} {each.title}\n{each.text}"[:EMBEDDED_CHARACTERS] for each in new]
        known |= zip((each.id for each in new), self._embed(texts, meter) if new else (), strict=True)
        ids, vectors = [each.id for each in passages], np.array([known[each.id] for each in passages], np.float32)
        if new or len(known) > len(ids):
            np.savez(packed := BytesIO(), ids=ids, vectors=vectors)
            replace_file(path, packed.getvalue())
        return ids, vectors

    def _embed(self, texts: list[str], meter: Meter) -> Vectors:
        vectors = np.array(self._model.embed(texts, meter), np.float32)
        unit: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        return unit


def discard_vectors(stores: Stores, document: str | None = None) -> None:
    """Of one document, or of all."""
    for path in stores.cache.glob(f"vectors/{_hashed(document) if document else ''}*.npz"):
        path.unlink(missing_ok=True)


def _hashed(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def _read(path: Path) -> dict[str, Vectors]:
    """A missing or damaged file holds nothing, and is made again."""
    try:
        with np.load(BytesIO(path.read_bytes())) as saved:
            return dict(zip(saved["ids"].tolist(), saved["vectors"], strict=True))
    except ZIP_FAULTS:
        return {}
