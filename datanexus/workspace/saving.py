"""Writes the ledger's edits into the workspace's files, for a pull request."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from uuid import uuid4

from datanexus.ontology.edits import Edit
from datanexus.skos import rewriting
from datanexus.skos.writing import turtle
from datanexus.stores import Stores
from datanexus.stores.ledger import edits
from datanexus.workspace import yaml_rewriting
from datanexus.workspace.assembly import assemble
from datanexus.workspace.contents import SAVES, Contents, Source, read_contents, turtle_file
from datanexus.workspace.merging import DATAHUB
from datanexus.workspace.overlay import overlay
from datanexus.workspace.replacing import rewrite_file

_SAVES_HEADING = "# Which edits of the ledger these files hold. Commit it with them; in a merge, keep both sides."


def save(stores: Stores) -> list[str]:
    """The files that were written. Their mark goes in last, so after a crash the edits are still laid over them."""
    with stores.ledger.write() as tx:
        edits.begin(tx)
        files = read_contents(stores.root)
        if not (ids := edits.unsaved_ids(tx, files.saves)):
            return []
        unsaved = [each.edit for each in edits.recorded(tx, ids[0])]
        assemble(stores.settings, overlay(files, unsaved))
        written = write_edits(stores.root, files, unsaved)
        mark = edits.mark_saved(tx, ids[-1], uuid4().hex)
        rewrite_file(stores.root / SAVES, lambda text: f"{text.rstrip() or _SAVES_HEADING}\n{mark}\n")
        return [*written, SAVES]


def write_edits(root: Path, contents: Contents, made: Iterable[Edit]) -> list[str]:
    """Terms are written before the bindings that may name them."""
    return [name for name, change in _changes(contents, overlay(contents, made)) if rewrite_file(root / name, change)]


def _changes(before: Contents, after: Contents) -> Iterator[tuple[str, Callable[[str], str]]]:
    for source, terms in after.sources.items():
        if terms != before.sources.get(source, {}):
            yield turtle_file(source), partial(_turtle, source, terms)
    for old, new in ((before.bindings, after.bindings), (before.verified, after.verified)):
        if old.content != new.content:
            yield new.name, partial(yaml_rewriting.rewritten, wanted=new.content)


def _turtle(source: str, terms: Source, text: str) -> str:
    return turtle(terms.values()) if source == DATAHUB or not text.strip() else rewriting.rewritten(text, terms)
