"""Writes decisions down, and takes them back."""

from datanexus.errors import ConflictError, InputError, NotFoundError
from datanexus.review.rulings import Ruling
from datanexus.stores.ledger import audit, edits, queue
from datanexus.stores.ledger.queue import Item
from datanexus.stores.ledger.schema import Transaction

MAX_ID = 2**31


def origin(item_id: int) -> str:
    return f"review:{item_id}"


def find(tx: Transaction, item_id: int) -> Item:
    item = queue.get(tx, item_id) if 0 < item_id < MAX_ID else None
    if item is None:
        raise NotFoundError("review.no_such_item", id=item_id)
    return item


def undecided(tx: Transaction, item_id: int) -> Item:
    item = find(tx, item_id)
    if item.state != "open":
        raise _too_late(item)
    return item


def record(tx: Transaction, ruling: Ruling, steward: str) -> None:
    item = ruling.item
    if not queue.move(tx, item.id, "open", ruling.state, steward):
        raise _too_late(find(tx, item.id))
    edits.record(tx, ruling.edits, steward, origin(item.id))
    audit.record(tx, steward, ruling.state, origin(item.id), title=item.proposal.title, term=ruling.pin)


def take_back(tx: Transaction, item: Item, steward: str) -> None:
    if item.state in ("open", "settled"):
        raise InputError("review.not_decided", id=item.id)
    if not queue.move(tx, item.id, item.state, "open", steward):
        raise ConflictError("review.already_undone", id=item.id)
    edits.undo(tx, origin(item.id))
    audit.record(tx, steward, "undone", origin(item.id), title=item.proposal.title, was=item.state)


def _too_late(item: Item) -> ConflictError:
    if item.state == "settled":
        return ConflictError("review.already_settled", id=item.id)
    return ConflictError("review.already_decided", id=item.id, state=item.state, steward=item.decided_by)
