"""One Answer from the answers to a question's parts."""

from dataclasses import replace
from typing import Any

from datanexus.answer import Answer, Reason, Usage
from datanexus.messages import Language, say
from datanexus.router.choice import Choice
from datanexus.router.routes import Case

Parts = list[tuple[str, Choice]]
"""Each as a question that stands alone, with its route."""


def ask_back(options: tuple[str, ...], language: Language) -> Answer:
    text = say("router.which_reading", language)
    return Answer("clarify", "GOVERNED_SQL", text, options=options, reason=Reason("ambiguous", text))


def joined(parts: Parts, case: Case) -> Answer:
    """The rows are those of the first part that has data. A part that fails is named, and the rest still answer."""
    language = case.question.language
    answers = [(text, each.run(replace(case.question, text=text), case.ontology, case.stores)) for text, each in parts]
    good = [answer for _, answer in answers if answer.status == "answered"]
    if not good:
        return answers[0][1]
    missing = [say("router.part_missing", language, part=text, cause=a.text) for text, a in answers if a not in good]
    lead = next((answer for answer in good if answer.route == "GOVERNED_SQL"), good[0])
    gathered: dict[str, Any] = {
        name: tuple(dict.fromkeys(item for answer in good for item in getattr(answer, name)))
        for name in ("terms", "citations", "conflicts", "notes")
    }
    return replace(
        lead,
        template_id="COMPOUND",
        text="\n\n".join([*(answer.text for answer in good), *missing]),
        reading="\n".join(answer.reading for answer in good if answer.reading),
        confidence=min(answer.confidence for answer in good),
        parts=tuple(part for _, answer in answers for part in answer.parts or (answer,)),
        model_calls=sum(answer.model_calls for _, answer in answers),
        usage=sum((answer.usage for _, answer in answers), Usage()),
        **gathered,
    )
