"""Vetted Cypher templates."""

import builtins
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from datanexus import cypher
from datanexus.answer import Answer
from datanexus.cypher.library import FOLDER, Library, Templates
from datanexus.cypher.parameters import frozen, typed
from datanexus.cypher.template import Template
from datanexus.errors import NexusError, Problem
from datanexus.messages import Language, Message
from datanexus.nexus.desk import Desk


@dataclass(frozen=True)
class Listed:
    id: str
    parameters: Mapping[str, str]
    """The type of each."""
    example: str
    file: str | None
    """None for a built-in template."""


class TemplateDesk(Desk):
    def list(self) -> builtins.list[Listed]:
        return [
            Listed(
                each.id,
                {name: parameter.type for name, parameter in each.written.parameters.items()},
                each.written.example.question,
                each.file if _is_own(each) else None,
            )
            for _, each in sorted(self._templates.by_id.items())
        ]

    def run(self, template_id: str, params: Mapping[str, object], language: Language | None = None) -> Answer:
        """A term or relation is given by label, id or IRI. Every template also takes `as_of`, `depth` and `kind`."""
        template, ontology = self._templates.get(template_id), self.ontology
        question = self.question("")
        question = replace(question, language=language or question.language)
        values = typed(template, params, ontology, self.stores, self.caller)
        return cypher.answer_match(cypher.Match(template.id, 1.0, frozen(values)), question, ontology, self.stores)

    def check(self) -> builtins.list[Problem]:
        """Why files are left out, and which of the workspace's own examples fail."""
        self.caller.require("steward")
        own = filter(_is_own, self._templates.by_id.values())
        failing = (Problem(why, each.file) for each in own for why in self.failures(each.id))
        return list(dict.fromkeys([*cypher.template_problems(self.stores.root, self.ontology), *failing]))

    def failures(self, template_id: str) -> Iterator[Message]:
        """What goes wrong when the template's example is asked."""
        example, ontology = self._templates.get(template_id).written.example, self.ontology
        question = self.question(example.question, example.today)
        try:
            matched = cypher.match(question, ontology, self.stores)
            if not matched or matched.template_id != template_id:
                yield Message("templates.example_unmatched", {"question": example.question, "id": template_id})
                return
            cells = {cell for row in cypher.answer_match(matched, question, ontology, self.stores).rows for cell in row}
            if missing := [each for each in example.expect if each not in cells]:
                yield Message("templates.example_lacks", {"question": example.question, "missing": missing})
        except NexusError as error:
            yield error.message

    @property
    def _templates(self) -> Templates:
        return self.stores.shared(Library).current(fresh=True)


def _is_own(template: Template) -> bool:
    return template.file.startswith(f"{FOLDER}/")
