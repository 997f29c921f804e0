"""The plans of questions that were just asked, since many people ask the same."""

from functools import _lru_cache_wrapper, lru_cache
from time import monotonic

from datanexus.answer.question import Question
from datanexus.errors import NexusError
from datanexus.ontology import Ontology
from datanexus.reader.deciding import area_of
from datanexus.reader.reading import Declined, Understood, Unread, read
from datanexus.reader.values import STALE_SECONDS
from datanexus.stores import Stores
from datanexus.stores.warehouse.visibility import visibility

MAX_REMEMBERED_READINGS = 1_024


def read_once(question: Question, ontology: Ontology, stores: Stores) -> Understood | Declined | Unread:
    """A plan rests on the stored values that the caller may see, so it lasts no longer than they do."""
    try:
        data = stores, stores.warehouse.version(), monotonic() // STALE_SECONDS
    except NexusError:
        return read(question, ontology, stores)
    area = question.area or area_of(question, ontology)
    asked = question.text, question.today, question.language, question.previous, area
    held = ontology.derived(remembered_readings)((asked, visibility(ontology, question.caller).key, data))
    if held:
        return held[0]
    if isinstance(reading := read(question, ontology, stores), Understood):
        held.append(reading)
    return reading


def remembered_readings(ontology: Ontology) -> "_lru_cache_wrapper[list[Understood]]":
    return lru_cache(MAX_REMEMBERED_READINGS)(lambda _: [])
