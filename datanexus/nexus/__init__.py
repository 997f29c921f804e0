"""The Python API. Every other door calls it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from datanexus.answer.caller import OPERATOR, Caller
from datanexus.errors import AccessError
from datanexus.nexus.asking import AskingDesk
from datanexus.stores import Stores
from datanexus.workspace.settings_file import read_settings

if TYPE_CHECKING:
    from datanexus.nexus.chat import ChatDesk
    from datanexus.nexus.docs import DocumentDesk
    from datanexus.nexus.doctor import DoctorDesk
    from datanexus.nexus.glossary import GlossaryDesk
    from datanexus.nexus.imports import ImportDesk
    from datanexus.nexus.operations import OperationsDesk
    from datanexus.nexus.overview import OverviewDesk
    from datanexus.nexus.queries import QueryDesk
    from datanexus.nexus.review import ReviewDesk
    from datanexus.nexus.templates import TemplateDesk
    from datanexus.nexus.triples import TripleDesk
    from datanexus.nexus.users import UserDesk
    from datanexus.nexus.words import WordDesk


class Nexus(AskingDesk):
    """An open workspace. It is safe to share between threads. Each topic is imported on first use."""

    @classmethod
    def open(cls, workspace: str | Path = ".", **settings: Any) -> Self:
        """Keyword arguments override the settings file."""
        root = Path(workspace).resolve()
        return cls(Stores(root, read_settings(root, settings)), OPERATOR)

    def acting_as(self, caller: Caller | str) -> Self:
        """The same open workspace, under a user's role and data policies."""
        if not isinstance(caller, str):
            return type(self)(self.stores, caller)
        if (user := self.users.get(caller)).disabled:
            raise AccessError("nexus.user_disabled", name=user.name)
        return type(self)(self.stores, user.caller)

    def close(self) -> None:
        self.stores.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def chat(self) -> "ChatDesk":
        from datanexus.nexus.chat import ChatDesk

        return ChatDesk(self.stores, self.caller)

    @property
    def glossary(self) -> "GlossaryDesk":
        from datanexus.nexus.glossary import GlossaryDesk

        return GlossaryDesk(self.stores, self.caller)

    @property
    def triples(self) -> "TripleDesk":
        from datanexus.nexus.triples import TripleDesk

        return TripleDesk(self.stores, self.caller)

    @property
    def review(self) -> "ReviewDesk":
        from datanexus.nexus.review import ReviewDesk

        return ReviewDesk(self.stores, self.caller)

    @property
    def docs(self) -> "DocumentDesk":
        from datanexus.nexus.docs import DocumentDesk

        return DocumentDesk(self.stores, self.caller)

    @property
    def imports(self) -> "ImportDesk":
        from datanexus.nexus.imports import ImportDesk

        return ImportDesk(self.stores, self.caller)

    @property
    def queries(self) -> "QueryDesk":
        from datanexus.nexus.queries import QueryDesk

        return QueryDesk(self.stores, self.caller)

    @property
    def templates(self) -> "TemplateDesk":
        from datanexus.nexus.templates import TemplateDesk

        return TemplateDesk(self.stores, self.caller)

    @property
    def users(self) -> "UserDesk":
        from datanexus.nexus.users import UserDesk

        return UserDesk(self.stores, self.caller)

    @property
    def words(self) -> "WordDesk":
        from datanexus.nexus.words import WordDesk

        return WordDesk(self.stores, self.caller)

    @property
    def operations(self) -> "OperationsDesk":
        from datanexus.nexus.operations import OperationsDesk

        return OperationsDesk(self.stores, self.caller)

    @property
    def overview(self) -> "OverviewDesk":
        from datanexus.nexus.overview import OverviewDesk

        return OverviewDesk(self.stores, self.caller)

    @property
    def doctor(self) -> "DoctorDesk":
        from datanexus.nexus.doctor import DoctorDesk

        return DoctorDesk(self.stores, self.caller)
