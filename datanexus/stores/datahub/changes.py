"""Changes to single aspects, as DataHub spells them in events and in ingestion files."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from datanexus.errors import InputError
from datanexus.stores.datahub import ASPECTS, Entities, entity_type, require_sdk

_MILLISECONDS: TypeAdapter[int] = TypeAdapter(Annotated[int, Field(gt=-(2**63), lt=2**63)])


@dataclass(frozen=True)
class AspectChange:
    urn: str
    aspect: str | None
    """None if the event only tells that the entity has changed."""
    value: Any = None
    time: int = 0


def changes_in(records: Iterable[Any]) -> list[AspectChange]:
    """Takes change logs, entity change events, proposals and snapshots, bare or in an Action's envelope.

    Changes to what DataNexus does not read are left out.
    """
    found = []
    for number, record in enumerate(records, 1):
        try:
            found += [each for each in _changes(record.get("event", record)) if _is_read(each)]
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
            raise InputError("datahub.bad_record", number=number, cause=str(error)[:200]) from None
    return found


def latest(changes: Iterable[AspectChange]) -> Entities:
    entities: Entities = {}
    for change in sorted(changes, key=lambda each: each.time):
        if change.aspect:
            entities.setdefault(change.urn, {})[change.aspect] = change.value
    return entities


def aspect_classes() -> Mapping[str, Any]:
    """The SDK's class for each aspect. The first call takes about a second."""
    require_sdk()
    from datahub.metadata.schema_classes import ASPECT_NAME_MAP

    return ASPECT_NAME_MAP


def _is_read(change: AspectChange) -> bool:
    names = ASPECTS.get(entity_type(change.urn))
    return bool(names and change.aspect in (None, *names))


def _changes(record: dict[str, Any]) -> Iterator[AspectChange]:
    if "proposedSnapshot" in record:
        (snapshot,) = record["proposedSnapshot"].values()
        for aspect in snapshot["aspects"]:
            ((class_name, value),) = aspect.items()
            name = class_name.rpartition(".")[2]
            yield _checked(AspectChange(snapshot["urn"], name[0].lower() + name[1:], value))
    elif "category" in record:
        removed = _REMOVES.get(record["operation"]) if record["category"] == "LIFECYCLE" else None
        time = _MILLISECONDS.validate_python(record["auditStamp"]["time"])
        yield AspectChange(record["entityUrn"], None if removed is None else "status", {"removed": removed}, time)
    elif "sourceUrn" in record:
        yield AspectChange(record["sourceUrn"], None)
    elif record["changeType"] and record.get("entityUrn"):
        yield _checked(_logged(record))


_REMOVES = {"SOFT_DELETE": True, "HARD_DELETE": True, "REINSTATE": False, "CREATE": False}


def _logged(record: dict[str, Any]) -> AspectChange:
    urn, name, deleted = record["entityUrn"], record.get("aspectName"), record["changeType"] == "DELETE"
    time = _MILLISECONDS.validate_python((record.get("created") or {}).get("time", 0))
    if name in (None, entity_type(urn) + "Key"):
        return AspectChange(urn, "status", {"removed": deleted}, time)
    if deleted:
        return AspectChange(urn, name, None, time)
    value = record["aspect"]["json"] if "json" in record["aspect"] else json.loads(record["aspect"]["value"])
    is_patch = record["changeType"] == "PATCH" and "created" not in record
    if is_patch and entity_type(urn).startswith("glossary"):
        raise InputError("datahub.patch")
    return AspectChange(urn, None if is_patch else name, value, time)


def _checked(change: AspectChange) -> AspectChange:
    """An aspect must fit DataHub's schema, so that whoever reads it can rely on its shape."""
    if change.value is None or not (change.aspect and _is_read(change)):
        return change
    classes = aspect_classes()
    from avro.errors import AvroException

    try:
        value = classes[change.aspect].from_obj(change.value).to_obj()
    except AvroException:
        raise InputError("datahub.bad_aspect", aspect=change.aspect) from None
    return AspectChange(change.urn, change.aspect, value, change.time)
