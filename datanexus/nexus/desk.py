"""One topic of the Python API, acting for one caller."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, TypeVar, cast

from datanexus.answer.caller import Caller
from datanexus.answer.question import Question
from datanexus.errors import InputError
from datanexus.messages import language_of
from datanexus.ontology import Ontology
from datanexus.stores import Stores
from datanexus.workspace.days import read_day
from datanexus.workspace.live import LiveOntology

T = TypeVar("T")

MAX_QUESTION_CHARACTERS = 4000
YEARS = range(1900, 3000)
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff]")


@dataclass(frozen=True)
class Desk:
    stores: Stores
    caller: Caller

    @property
    def ontology(self) -> Ontology:
        return self.stores.shared(LiveOntology).current()

    def question(self, text: str, today: date | str | None = None, **context: Any) -> Question:
        """The caller's question, dated and with its language told."""
        if len(text) > MAX_QUESTION_CHARACTERS:
            raise InputError("nexus.question_too_long", limit=MAX_QUESTION_CHARACTERS)
        settings = self.stores.settings
        day = _day(today) if today else settings.today()
        text = _UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", text)).strip()
        return Question(text, day, language_of(text, settings.language), self.caller, **context)


def several(given: Iterable[T]) -> tuple[T, ...]:
    """One name or path needs no list. Taken for one, it would be read letter by letter."""
    return tuple(cast("Iterable[T]", [given] if isinstance(given, str | Path) else given))


def _day(given: date | str) -> date:
    try:
        day = given if isinstance(given, date) else read_day(given)
    except (AttributeError, ValueError):
        raise InputError("nexus.bad_date", given=given) from None
    # Periods are counted back and on from it, and the calendar ends at the years 1 and 9999.
    if day.year not in YEARS:
        raise InputError("nexus.far_date", given=given, first=YEARS[0], last=YEARS[-1])
    return day
