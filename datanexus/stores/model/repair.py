"""Sends a model's query back with what is wrong with it, until it is sound."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from datanexus.errors import Refusal
from datanexus.messages import Language, Message, say
from datanexus.stores.model.meter import Meter
from datanexus.stores.model.turns import Turn, assistant, user
from datanexus.stores.tracing import span

T = TypeVar("T")
MAX_REPAIRS = 2
MAX_REASON_CHARACTERS = 300
DECLINING = "If the data described cannot answer the question, reply with CANNOT_ANSWER: and one short reason."

_DECLINED = re.compile(r"\W*CANNOT_ANSWER\W*(.*)", re.DOTALL)
_FENCED = re.compile(r"```(?:\w*[ \t]*\r?\n|(?:sql|cypher)\b)?(.*?)```", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class Finding:
    rule: str
    message: Message
    """Says how to repair it."""
    discreet: Message | None = None
    """What a model is told instead, where `message` quotes the database."""


class Unsound(Refusal):
    def __init__(self, findings: Iterable[Finding]) -> None:
        super().__init__("model.unsound")
        self.findings = tuple(findings)

    def text(self, language: Language = "en") -> str:
        return "\n".join([super().text(language), *(f"- {each.message.text(language)}" for each in self.findings)])


def until_sound(ask: Callable[[list[Turn]], str], accept: Callable[[str], T], meter: Meter) -> T:
    """`ask` takes the corrections so far and gives a reply; `accept` takes its code, and may raise `Unsound`."""
    corrections: list[Turn] = []
    for _ in range(MAX_REPAIRS):
        code = code_in(ask(corrections))
        try:
            return _counted(accept, code, meter)
        except Unsound as error:
            listed = "\n".join(f"- {(each.discreet or each.message).text()}" for each in error.findings)
            corrections += [assistant(code), user(say("model.repair", "en", findings=listed))]
    return _counted(accept, code_in(ask(corrections)), meter)


def code_in(reply: str) -> str:
    """The last fenced block or the whole reply, uncut: a second statement must be refused, not dropped."""
    said = reply.rpartition("</think>")[2]
    code: str = (_FENCED.findall(said) or [said])[-1].strip()
    if declined := _DECLINED.match(said) or _DECLINED.match(code):
        raise Refusal("model.cannot_answer", why=" ".join(declined[1].split())[:MAX_REASON_CHARACTERS])
    return code


def _counted(accept: Callable[[str], T], code: str, meter: Meter) -> T:
    with span("checks", input=code, findings=[]) as traced:
        try:
            return accept(code)
        except Unsound as error:
            traced["findings"] = [each.rule for each in error.findings]
            meter.findings.extend(traced["findings"])
            raise
