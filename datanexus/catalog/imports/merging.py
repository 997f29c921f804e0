"""What a draft would add to an ontology, as proposals. Whatever the ontology already binds keeps its term."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Literal

from datanexus.catalog.draft import Draft, as_yaml, claim
from datanexus.catalog.imports.bound import Bound, plain
from datanexus.catalog.imports.naming import amendments
from datanexus.catalog.imports.proposing import proposal
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.bindings import Attribute, Entity, Metric, Relationship, Segment, Value
from datanexus.ontology.edits import AmendTerm, Edit, PutBinding
from datanexus.ontology.proposal import Proposal

_BORROWED = re.compile(r"'[^']*'|(\w+)\.(\w+)")
_FORMULA_PART = re.compile(r"[^\W\d]\w*")


Source = Literal["database", "dictionary", "queries", "dbt", "osi"]


class Merging:
    """`reserved` gives the subject of the open proposal that has claimed an id."""

    def __init__(self, draft: Draft, ontology: Ontology, source: Source, reserved: Mapping[str, str]) -> None:
        self._draft, self._ontology, self._source, self._reserved = draft, ontology, source, reserved
        self._amend = source != "database"
        """A second look at the database adds only what is new, and leaves every edit as it is."""
        self._bound = ontology.derived(Bound)
        self._taken = {name.lower() for name in (*ontology.bindings.kinds, *(term.id for term in ontology.glossary))}
        self._ids: dict[str, str] = {}
        self._drafted_as: dict[str, str] = {}
        self._values: dict[str, list[tuple[str, Value]]] = {}
        for name, value in draft.values.items():
            self._values.setdefault(value.attribute, []).append((name, value))
        self._titles: dict[str, Message] = {}
        """For each id that is not yet bound, the proposal that binds it."""

    def proposals(self) -> Iterator[Proposal]:
        """Each comes after those that it needs."""
        for name, entity in self._draft.entities.items():
            self._name_entity(name, entity)
        for name, entity in self._draft.entities.items():
            yield from self._entity(name, entity)
        for relationship in self._draft.relationships:
            yield from self._relationship(relationship)
        for name, segment in self._draft.segments.items():
            yield from self._segment(name, segment)
        for name, metric in self._draft.metrics.items():
            yield from self._metric(name, metric)

    def _name_entity(self, name: str, entity: Entity) -> None:
        found, key = self._bound_entity(name, entity), _entity_key(entity)
        owner = self._assign(name, found, key)
        title = Message("imports.entity_title", {"name": self._label(name)})
        for term, attribute in entity.attributes.items():
            known = self._bound.attribute(found, attribute.sql) if found else None
            self._assign(term, term if self._source == "queries" else known, key)
        self._titles |= {self._ids[each]: title for each in (name, *entity.attributes) if self._is_new(each)}
        if found and entity.key and not self._ontology.bindings.entities[found].key:
            self._titles[owner] = title

    def _bound_entity(self, name: str, entity: Entity) -> str | None:
        """Another semantic layer's figures hold only for just its rows."""
        if self._source == "queries":
            return name
        return self._bound.same_rows(entity) if self._source in ("dbt", "osi") else self._bound.entity_like(entity)

    def _entity(self, name: str, drafted: Entity) -> Iterator[Proposal]:
        path, new = ("entities", self._ids[name]), self._is_new(name)
        attributes = {self._ids[term]: each for term, each in drafted.attributes.items()}
        roles = {"name": self._ids.get(drafted.name or ""), "time": self._ids.get(drafted.time or "")}
        entity = drafted.model_copy(update={"attributes": attributes, **roles})
        changed = {each: edits for each in (name, *drafted.attributes) if (edits := self._term_edits(each))}
        edits = [edit for made in changed.values() for edit in made]
        edits += [PutBinding(path, as_yaml(entity))] if new else self._entity_edits(path, entity)
        if new or self._amend:
            edits += self._value_edits(drafted)
        evidence = [message for each in changed or [name] for message in self._draft.evidence[each]]
        title = Message("imports.entity_title", {"name": self._label(name)})
        yield from self._proposal(_entity_key(drafted), title, edits, evidence, ())

    def _entity_edits(self, path: tuple[str, ...], entity: Entity) -> Iterator[Edit]:
        known = self._ontology.bindings.entities[path[1]]
        unsummable, coded = (self._renamed(each, entity) for each in (self._draft.not_additive, self._draft.coded))
        for name, attribute in entity.attributes.items():
            if name not in known.attributes:
                yield PutBinding((*path, "attributes", name), as_yaml(attribute))
            elif self._amend:
                gains = _gains(known.attributes[name], attribute, name in unsummable, name in coded)
                yield from (PutBinding((*path, "attributes", name, key), value) for key, value in gains.items())
        time = known.attributes.get(entity.time or "")
        for key, value in as_yaml(entity).items():
            fits = key != "time" or time is None or time.type == "date" or entity.attributes[value].format
            lacks = key in ("key", "name", "time") and not getattr(known, key) and fits
            if (self._amend and lacks) or (key == "where" and self._source == "queries" and value != known.where):
                yield PutBinding((*path, key), value)

    def _renamed(self, names: set[str], entity: Entity) -> set[str]:
        return {each for each in entity.attributes if self._drafted_as.get(each) in names}

    def _value_edits(self, entity: Entity) -> Iterator[Edit]:
        for name, drafted in (each for attribute in entity.attributes for each in self._values.get(attribute, ())):
            value = drafted.model_copy(update={"attribute": self._ids[drafted.attribute]})
            term_id = self._assign(name, self._bound.by_meaning.get(self._bound.meaning(value)), _entity_key(entity))
            yield from self._term_edits(name)
            if self._is_new(name):
                yield PutBinding(("values", term_id), as_yaml(value))

    def _relationship(self, drafted: Relationship) -> Iterator[Proposal]:
        child, parent = self._ids[drafted.child], self._ids[drafted.parent]
        columns = self._columns_for_bound_key(drafted)
        title = Message("imports.relationship_title", {"child": child, "columns": drafted.columns, "parent": parent})
        if columns is None:
            self._draft.notes.append(Message("imports.other_key", {"what": title}))
            return
        key = f"relationship:{child}({','.join(map(plain, columns))})>{parent}"
        known = self._bound.relationship(child, columns, parent)
        role = self._assign(drafted.role, known.role if known else None, key) if drafted.role else None
        if known and not (drafted.role and self._amend):
            return
        default = drafted.default and not any(each.default for each in self._bound.between(child, parent))
        made = drafted.model_copy(
            update={"child": child, "parent": parent, "columns": columns, "role": role, "default": default}
        )
        edits = self._term_edits(drafted.role) if drafted.role else []
        if not known:
            edits.append(PutBinding(("relationships", made.id), as_yaml(made)))
        elif not known.role:
            edits.append(PutBinding(("relationships", known.id, "role"), role))
        yield from self._proposal(key, title, edits, self._draft.evidence[drafted.id], (child, parent))

    def _columns_for_bound_key(self, drafted: Relationship) -> tuple[str, ...] | None:
        """In the order of the key that the parent already has, if it is the same key."""
        known = self._ontology.bindings.entities.get(self._ids[drafted.parent])
        key = self._draft.entities[drafted.parent].key
        if known is None or not known.key or known.key == key:
            return drafted.columns
        referring = dict(zip(map(plain, key), drafted.columns, strict=False))
        return (
            tuple(referring[plain(part)] for part in known.key)
            if referring.keys() == set(map(plain, known.key))
            else None
        )

    def _segment(self, name: str, drafted: Segment) -> Iterator[Proposal]:
        where, borrowed = self._borrowing(drafted.where)
        segment = Segment(entity=self._ids[drafted.entity], where=where, time=self._ids.get(drafted.time or ""))
        yield from self._defined(name, "segments", segment, (segment.entity, *borrowed))

    def _metric(self, name: str, drafted: Metric) -> Iterator[Proposal]:
        if drafted.formula:
            formula = _FORMULA_PART.sub(lambda part: self._ids[part[0]], drafted.formula)
            metric, needs = drafted.model_copy(update={"formula": formula}), _FORMULA_PART.findall(formula)
        else:
            sql, borrowed = self._borrowing(drafted.sql or "")
            entity, time = self._ids[drafted.entity or ""], self._ids.get(drafted.time or "")
            only = tuple(self._ids[each] for each in drafted.only)
            metric = drafted.model_copy(update={"entity": entity, "sql": sql, "only": only, "time": time})
            needs = [entity, time or entity, *only, *borrowed]
        yield from self._defined(name, "metrics", metric, needs)

    def _defined(self, name: str, section: str, binding: Segment | Metric, needs: Iterable[str]) -> Iterator[Proposal]:
        meaning = self._bound.meaning(binding)
        term_id = self._assign(name, self._bound.by_meaning.get(meaning), meaning)
        title = Message(f"imports.{section}_title", {"name": self._label(name), "meaning": _spelt(binding)})
        edits = self._term_edits(name)
        if self._is_new(name):
            edits.append(PutBinding((section, term_id), as_yaml(binding)))
            self._titles[term_id] = title
        yield from self._proposal(meaning, title, edits, self._draft.evidence[name], needs)

    def _borrowing(self, sql: str) -> tuple[str, list[str]]:
        """The expression with the ids of parents' attributes renamed, and those ids."""
        borrowed = []

        def renamed(found: re.Match[str]) -> str:
            if found[1] not in self._ids or found[2] not in self._ids:
                return found[0]
            borrowed.append(self._ids[found[2]])
            return f"{self._ids[found[1]]}.{borrowed[-1]}"

        return _BORROWED.sub(renamed, sql), borrowed

    def _assign(self, name: str, bound: str | None, key: str) -> str:
        """The bound term, else the one unbound term of that name, else a new one."""
        term_id = bound or self._unbound_namesake(name)
        while term_id is None:
            wanted = claim(name, self._taken)
            term_id = wanted if self._reserved.get(wanted, self._key(key)) == self._key(key) else None
        self._ids[name] = term_id
        self._drafted_as[term_id] = name
        return term_id

    def _unbound_namesake(self, name: str) -> str | None:
        labels = (
            [each.text for each in self._draft.terms[name].labels if each.kind == "pref"]
            if name in self._draft.terms
            else []
        )
        found = {
            term.id for label in labels for term in self._bound.unbound_called(label) if term.id not in self._drafted_as
        }
        return found.pop() if len(found) == 1 else None

    def _term_edits(self, name: str) -> list[Edit]:
        drafted, known = self._draft.terms.get(name), self._ontology.glossary.get(self._ids[name])
        if drafted is None or (not self._amend and not self._is_new(name)):
            return []
        if known:
            return amendments(known, drafted, self._draft.outdated.get(name, ()))
        iri = v.TERM + self._ids[name]
        return [AmendTerm(iri, replace(drafted, iri=iri))]

    def _is_new(self, name: str) -> bool:
        return self._ids[name] not in self._ontology.bindings.kinds

    def _label(self, name: str) -> str:
        drafted = self._draft.terms.get(name) if self._amend or self._is_new(name) else None
        term = drafted or self._ontology.term(self._ids[name])
        return term.label(self._ontology.settings.language)

    def _key(self, subject: str) -> str:
        return f"{self._source}:{subject}"

    def _proposal(
        self, subject: str, title: Message, edits: list[Edit], evidence: Iterable[Message], needs: Iterable[str]
    ) -> Iterator[Proposal]:
        first = [Message("imports.needs", {"what": self._titles[each]}) for each in needs if each in self._titles]
        if edits:
            yield proposal(self._key(subject), title, edits, [*evidence, *first], self._ontology)


def _gains(known: Attribute, drafted: Attribute, not_additive: bool, coded: bool) -> dict[str, object]:
    gains: dict[str, object] = {}
    if coded and known.type == "number":
        gains |= {"sql": drafted.sql, "type": None, "aggregate": None}
    elif known.aggregate == "sum" and not_additive:
        gains["aggregate"] = "none"
    if known.type != "date" and drafted.format:
        gains |= {"sql": drafted.sql, "type": "date", "format": drafted.format, "aggregate": None}
    if (
        known.type == "number"
        and known.aggregate in (None, "none")
        and drafted.aggregate in ("sum", "avg")
        and not coded
    ):
        gains["aggregate"] = drafted.aggregate
    if drafted.personal and not known.personal:
        gains["personal"] = True
    if drafted.codes.keys() - known.codes.keys():
        gains["codes"] = {**drafted.codes, **known.codes}
    return gains


def _entity_key(entity: Entity) -> str:
    return "entity:" + ".".join(
        plain(part) for part in (entity.db_schema, entity.table, entity.query, entity.where) if part
    )


def _spelt(binding: Segment | Metric) -> str:
    if isinstance(binding, Segment):
        return binding.where
    return " · ".join([binding.formula or binding.sql or "", *binding.only])
