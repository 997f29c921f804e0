"""A question that names a document, yet asks for a figure from the data: "returns last month under article 3"."""

import re
from dataclasses import replace

from datanexus.answer.question import Question
from datanexus.language.periods import find_periods
from datanexus.ontology import Ontology
from datanexus.reader.reading import Understood, Unread
from datanexus.router.readings import read_once
from datanexus.stores import Stores

_NAMING = re.compile(
    r"(?:\b(?:under|per|by|in|for|according to|based on|as defined in)\s+)?(?:the\s+)?"
    r"@\S*(?:\s+(?:(?:따[른라르]|의[한해하]|기준|적용|위반|해당|대상|관련)\S*|(?:of|the)\b|@\S*))*",
    re.IGNORECASE,
)
_TALLY = re.compile(
    r"몇 ?[건명개곳]|[건개]수|\s수[는가를]?\b|합계|총액|평균|\b(?:how many|number of|total|average|sum|count)\b",
    re.IGNORECASE,
)


def asks_for_a_figure(frame: str, question: Question, ontology: Ontology, stores: Stores) -> bool:
    """`frame` has `@` for what is named. A metric alone is not enough, for a rule may well say how much the fee is."""
    rest = " ".join(_NAMING.sub(" ", frame).split())
    tallied = bool(_TALLY.search(rest))
    dated = bool(find_periods(rest, question.today, ontology.settings.fiscal_year_start))
    reading = read_once(replace(question, text=rest, previous=()), ontology, stores)
    if isinstance(reading, Understood):
        return tallied or dated or bool(reading.plan.limit or (reading.plan.measures and reading.plan.groups))
    return tallied and dated and (not isinstance(reading, Unread) or reading.about_data)
