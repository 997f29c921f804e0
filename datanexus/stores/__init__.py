"""The outside world of one workspace. Each store connects on first use."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar

from datanexus.settings import Settings

if TYPE_CHECKING:
    from datanexus.stores.ledger import Ledger
    from datanexus.stores.model import Model
    from datanexus.stores.warehouse import Warehouse

T = TypeVar("T")
LEDGER_TABLES = ("review_marks", "waiting_triples")
"""By these a ledger is known, under whatever address it is reached."""


class Stores:
    def __init__(self, root: Path, settings: Settings) -> None:
        self.root = root
        self.settings = settings
        self._opened: dict[Callable[..., Any], Any] = {}
        self._lock = RLock()
        self._closing = ExitStack()

    def shared(self, build: Callable[["Stores"], T]) -> T:
        """`build(self)`, made once and, if it has a `close`, closed with the workspace. It outlives ontologies."""
        if build not in self._opened:
            with self._lock:
                if build not in self._opened:
                    made: Any = build(self)
                    self._opened[build] = self._closing.enter_context(closing(made)) if hasattr(made, "close") else made
        store: T = self._opened[build]
        return store

    @property
    def ledger(self) -> "Ledger":
        from datanexus.stores.ledger import Ledger

        return self.shared(Ledger)

    @property
    def warehouse(self) -> "Warehouse":
        from datanexus.stores.warehouse import Warehouse

        return self.shared(Warehouse)

    @property
    def model(self) -> "Model | None":
        if self.settings.model is None:
            return None
        from datanexus.stores.model import Model

        return self.shared(Model)

    @property
    def cache(self) -> Path:
        """A folder for whatever can be rebuilt."""
        folder = self.root / ".cache"
        folder.mkdir(exist_ok=True)
        return folder

    def close(self) -> None:
        self._closing.close()
        self._opened.clear()
