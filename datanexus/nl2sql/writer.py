"""Vanna, with its retrieval served from a `Context`. No other module imports it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, NoReturn

from vanna.legacy.base.base import VannaBase

from datanexus.nl2sql.context import Context
from datanexus.stores.model import Turn, assistant, system, user


class Writer(VannaBase):
    """Only `generate_sql` is used: Vanna's `ask` runs model-written Python, and its SQL runners commit writes."""

    def __init__(self, context: Context, dialect: str, chat: Callable[[Sequence[Turn]], str]) -> None:
        super().__init__({"dialect": dialect, "initial_prompt": context.instructions})  # type: ignore[no-untyped-call]
        self._context, self._chat = context, chat

    def write(self, corrections: Sequence[Turn] = ()) -> str:
        return self.generate_sql(self._context.request, corrections=corrections)

    def get_related_ddl(self, question: str, **_: Any) -> list[str]:
        return list(self._context.ddl)

    def get_related_documentation(self, question: str, **_: Any) -> list[str]:
        return list(self._context.documentation)

    def get_similar_question_sql(self, question: str, **_: Any) -> list[dict[str, str]]:
        return [asdict(example) for example in self._context.examples]

    def submit_prompt(self, prompt: list[Turn], corrections: Sequence[Turn] = (), **_: Any) -> str:
        first, *rest = prompt
        if self._context.instructions:
            # Vanna's own guidelines invite a query whose results would be shown to the model.
            first = system(first["content"].rpartition("===Response Guidelines")[0])
        return self._chat([first, *rest, *corrections])

    def extract_sql(self, llm_response: str) -> str:
        """Vanna's takes prose for SQL, cuts at a quoted `;` and turns a DELETE into its subquery."""
        return llm_response if self._context.instructions else super().extract_sql(llm_response)

    def system_message(self, message: str) -> Turn:
        return system(message)

    def user_message(self, message: str) -> Turn:
        return user(message)

    def assistant_message(self, message: str) -> Turn:
        return assistant(message)

    def log(self, message: str, title: str = "") -> None:
        """Vanna would print every prompt."""

    def _untrained(self, *_: Any, **__: Any) -> NoReturn:
        raise NotImplementedError("The ontology is the only training data.")

    generate_embedding = add_question_sql = add_ddl = add_documentation = _untrained
    get_training_data = remove_training_data = _untrained
