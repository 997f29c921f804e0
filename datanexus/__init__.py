"""DataNexus answers questions about a company's data, terms and documents, or says that it cannot."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from datanexus.nexus import Nexus

__all__ = ["Nexus"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `datanexus --help` does not pay for the engines.
    if name == "Nexus":
        from datanexus.nexus import Nexus

        return Nexus
    raise AttributeError(name)
