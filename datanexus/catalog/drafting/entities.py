"""Surveyed tables as entities, with their attributes, relationships and segments."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from sqlglot import exp

from datanexus.catalog.draft import Draft
from datanexus.catalog.drafting import labels
from datanexus.catalog.drafting.attributes import attribute_of, column_of, flag_values, is_not_additive
from datanexus.catalog.drafting.keys import Reference, identifies, keys_and_references, stem
from datanexus.catalog.drafting.sexes import name_sexes
from datanexus.catalog.drafting.survey import Field, Surveyed
from datanexus.catalog.drafting.words import CLASSES, Name, Words, in_singular, is_word, shortens, tokens
from datanexus.compiler.names import written
from datanexus.messages import Language, Message
from datanexus.ontology.bindings import Attribute, Entity, Relationship, Segment

_RESERVED = frozenset({"period", "semantic", "measure"})
_NAMING = (("name",), ("full", "name"))
_LESSER_NAMING = (("title",), ("username",), ("user", "name"), ("company", "name"), ("label",))


def draft_tables(tables: Sequence[Surveyed], language: Language, dialect: str) -> Draft:
    return _Drafting(tables, language, dialect).draft


class _Drafting:
    def __init__(self, tables: Sequence[Surveyed], language: Language, dialect: str) -> None:
        self.draft, self._language, self._dialect = Draft(), language, dialect
        self._keys, references = keys_and_references(tables)
        self._references: dict[Surveyed, list[Reference]] = defaultdict(list)
        for each in references:
            self._references[each.child].append(each)
        self._names = _entity_names(tables, language)
        self._entity_labels = {name for names in self._names.values() for name in names}
        self._column_names = Counter(field.name.words for table in tables for field in table.fields.values())
        self._ids = {table: self._entity_term(table) for table in tables}
        for table in tables:
            self.draft.entities[self._ids[table]] = self._entity(table)
        self.draft.relationships += map(self._relationship, references)
        uses = Counter(label.text.lower() for term in self.draft.terms.values() for label in term.labels)
        name_sexes(self.draft, tables, uses)
        for name in self.draft.bindings.attributes:
            self.draft.terms[name] = labels.told_apart(self.draft.terms[name], uses)

    def _entity_term(self, table: Surveyed) -> str:
        words = table.name.words
        term_id = self.draft.new_id((*words, "row") if words[0] in _RESERVED else words)
        term = labels.term_of(term_id, [*self._names[table], *labels.entity_synonyms(words)], table.table.comment)
        self.draft.origins[term_id] = table.table.title, ""
        return self.draft.add(term, Message("onboarding.from_table", {"table": table.table.title}))

    def _entity(self, table: Surveyed) -> Entity:
        key, references = self._keys[table], self._references[table]
        referring = {column for each in references for column in each.columns}
        joining = {*key, *referring}
        attributes, fields = {}, {}
        for column, field in table.fields.items():
            if field.name.says("secret") or field.name.words[-2:] == ("api", "key"):
                self.draft.notes.append(
                    Message("onboarding.secret_column", {"column": f"{table.table.title}.{column}"})
                )
                continue
            term_id = self._attribute_term(table, field)
            attributes[term_id] = attribute_of(table, field, column in joining, self._dialect)
            fields[term_id] = field
            self.draft.not_additive.update([term_id] if is_not_additive(table, field) else [])
        own = [f for name, f in table.fields.items() if name not in joining and not _is_bookkeeping(f.name)]
        has_facts = any(each.aggregate == "sum" or each.type == "date" for each in attributes.values())
        where = self._live_rows(table)
        self._add_segments(table)
        return Entity(
            table=written(table.table.name, self._dialect),
            db_schema=table.table.schema and written(table.table.schema, self._dialect),
            key=self._written(key),
            name=self._name(table, fields, attributes),
            time=_time(table, key, {name: field for name, field in fields.items() if attributes[name].type == "date"}),
            where=where,
            bridge=len(references) == 2 and (not own or (referring <= set(key) and not has_facts)),
            attributes=attributes,
        )

    def _written(self, columns: Sequence[str]) -> tuple[str, ...]:
        return tuple(written(column, self._dialect) for column in columns)

    def _attribute_term(self, table: Surveyed, field: Field) -> str:
        name, bare, owners = field.name, labels.bare_words(table, field), self._names[table]
        reference = next((each for each in self._references[table] if each.columns == (field.column.name,)), None)
        if reference:
            name = Name(_reference_words(reference), name.comment)
            bare = name.words
        names = labels.attribute_names(name, bare, owners, self._language, self._column_names[name.words] > 1)
        if reference or (field.column.name,) == self._keys[table]:
            names = [each for each in names if each.isascii() or each.endswith(name.title[-2:])]
        else:
            names += [*labels.short_attribute_names(field, bare, table.fields.values())]
            names += _count_names(bare, self._entity_labels)
        if name.words == field.name.words:
            names.append(" ".join(tokens(field.column.name)))
        taken = self._entity_labels
        if quality := " ".join(_quality(table, field)):
            taken = taken | {quality, f"is {quality}", f"has {quality}", *(f"{owner} {quality}" for owner in owners)}
            names.insert(0, f"{quality} flag")
        names = [each for each in names if each and each not in taken] or [f"{owners[0]} {bare[-1]}"]
        term = labels.term_of(self.draft.new_id((*table.name.words, *bare)), names, field.column.comment)
        self.draft.origins[term.id] = table.table.title, field.column.name
        return self.draft.add(
            term, Message("onboarding.from_column", {"column": ".".join(self.draft.origins[term.id])})
        )

    def _name(self, table: Surveyed, fields: Mapping[str, Field], attributes: dict[str, Attribute]) -> str | None:
        """Adds a full name to the attributes where people have a first and a last one."""
        referring = {column for each in self._references[table] for column in each.columns}
        own = {name: field for name, field in fields.items() if field.column.name not in referring}
        texts = {name: field for name, field in own.items() if attributes[name].type == "text"}
        by_words = {labels.bare_words(table, field): name for name, field in reversed(texts.items())}
        by_title = {field.name.title.replace(" ", ""): name for name, field in texts.items()}
        titles = [owner.replace(" ", "") + ending for owner in [*self._names[table], ""] for ending in ("명", "이름")]
        if found := next(filter(None, [*map(by_words.get, _NAMING), *map(by_title.get, [*titles, "성명"])]), None):
            return found
        if ("first", "name") in by_words and ("last", "name") in by_words:
            first, last = (
                column_of(fields[by_words[part, "name"]].column.name, self._dialect) for part in ("first", "last")
            )
            joined = exp.DPipe(this=exp.DPipe(this=first, expression=exp.Literal.string(" ")), expression=last)
            names = labels.attribute_names(Name(("name",)), ("name",), self._names[table], self._language, True)
            term_id = self.draft.add(
                labels.term_of(self.draft.new_id((*table.name.words, "name")), [*names, "full name"])
            )
            attributes[term_id] = Attribute(sql=joined.sql(self._dialect))
            return term_id
        key_stems = {stem(table.fields[column]) for column in self._keys[table]}
        named_as_key = (name for name, field in texts.items() if field.name.head == "name" and stem(field) in key_stems)
        described = (
            by_words.get(("description",))
            if len(own) == 2 and len(self._keys[table]) == 1 and not self._references[table]
            else None
        )
        return next(filter(None, [*named_as_key, *map(by_words.get, _LESSER_NAMING), described]), None)

    def _live_rows(self, table: Surveyed) -> str | None:
        """The condition that leaves out rows marked as deleted."""
        for column, field in table.fields.items():
            node, flag = column_of(column, self._dialect), flag_values(field)
            if field.name.words in (("deleted", "at"), ("deleted", "date")) and None in field.values:
                live: exp.Expr = node.is_(exp.null())
            elif (
                field.name.words in (("deleted",), ("is", "deleted"), ("deleted", "flag"))
                and flag
                and flag[1] is not None
            ):
                live = exp.func("COALESCE", node, exp.convert(flag[1])).eq(exp.convert(flag[1]))
            else:
                continue
            self.draft.notes.append(Message("onboarding.deleted_rows", {"table": table.table.title, "column": column}))
            return live.sql(self._dialect)
        return None

    def _add_segments(self, table: Surveyed) -> None:
        for column, field in table.fields.items():
            quality, flag = _quality(table, field), flag_values(field)
            if not quality or not flag:
                continue
            korean = field.name.title.removesuffix("여부").strip() if field.name.title.endswith("여부") else ""
            adjectives = {True: " ".join(quality), False: korean}
            names = [f"{word} {owner}" for owner in self._names[table] if (word := adjectives[owner.isascii()])]
            if not names or adjectives[True] not in self._entity_labels:
                names.append(adjectives[True])
            term = labels.term_of(self.draft.new_id((*quality, *table.name.words)), names)
            where = column_of(column, self._dialect).eq(exp.convert(flag[0])).sql(self._dialect)
            self.draft.add(term, Message("onboarding.from_column", {"column": f"{table.table.title}.{column}"}))
            self.draft.segments[term.id] = Segment(entity=self._ids[table], where=where)

    def _relationship(self, reference: Reference) -> Relationship:
        child, parent = reference.child, reference.parent
        rivals = [each for each in self._references[child] if each.parent is parent]
        words, role = _role_words(reference), None
        if words:
            title = child.fields[reference.columns[0]].name.title
            names = [name for name in labels.role_names(words, title, self._names[parent]) if name]
            own = [
                name for name in names[:1] if parent is child or (len(rivals) > 1 and name not in self._names[parent])
            ]
            if names := [name for name in names if name in own or name not in self._entity_labels]:
                role = self.draft.add(labels.term_of(self.draft.new_id((*child.name.words, *words, "role")), names))
        default = not words and len(rivals) > 1 and sum(not _role_words(each) for each in rivals) == 1
        relationship = Relationship.model_validate(
            {
                "from": self._ids[child],
                "to": self._ids[parent],
                "columns": self._written(reference.columns),
                "role": role,
                "default": default,
            }
        )
        self.draft.evidence[relationship.id].append(
            Message("onboarding.declared_key")
            if reference.match == "declared"
            else Message("onboarding.matching_values", {"share": f"{reference.match:.0%}", "table": parent.table.title})
        )
        return relationship


def _entity_names(tables: Sequence[Surveyed], language: Language) -> dict[Surveyed, list[str]]:
    sure = {table: labels.entity_names(table, language) for table in tables}
    short = {table: list(dict.fromkeys(labels.short_entity_names(table, sure[table]))) for table in tables}
    uses = Counter(name for table in tables for name in {*sure[table], *short[table]})
    return {table: sure[table] + [name for name in short[table] if uses[name] == 1] for table in tables}


def _quality(table: Surveyed, field: Field) -> Words:
    """What a yes-or-no column says of a row. The word names the rows that say yes, and so cannot name the column."""
    words, flag = labels.bare_words(table, field), flag_values(field)
    if not flag or flag[0] is None or field.name.says("audit"):
        return ()
    return words[1:] if words[0] in ("is", "has", "if") else words[:-1] if field.name.head == "flag" else ()


def _role_words(reference: Reference) -> Words:
    """What the column says beyond naming the parent, if anything."""
    field, key = reference.child.fields[reference.columns[0]], reference.parent.fields[reference.key[0]]
    words, parent = stem(field), in_singular(reference.parent.name.words)
    plain = words in ((), parent, parent[-len(words) :], parent[: len(words)], stem(key))
    if plain or shortens("".join(words), parent) or len(reference.columns) > 1:
        return ()
    return field.name.words[: len(words)]


def _reference_words(reference: Reference) -> Words:
    """A referring column is labelled as the id that it holds, and leaves the plain word to the parent or the role."""
    field, key = reference.child.fields[reference.columns[0]], reference.parent.fields[reference.key[0]]
    words, bare = field.name.words, labels.bare_words(reference.parent, key)
    if words == key.name.words and len(bare) == 1 and bare[0] in CLASSES["identifier"] and not is_word(words[0]):
        return (*reference.parent.name.words, *bare)
    if len(words) == 1 and identifies(field):
        return (*reference.parent.name.words, words[0] if words[0] in CLASSES["identifier"] else "id")
    if identifies(field) or field.name.head == "name":
        return words
    return (*words, key.name.head if key.name.is_a("identifier") else "id" if identifies(key) else "name")


def _count_names(words: Words, entity_labels: set[str]) -> list[str]:
    """A stored count is "the number of" its things, unless those can be counted in a table of their own."""
    counted = words[1:] if words[0] == "number" else words[:-1] if words[-1] == "count" else ()
    if not counted or counted[0] == "of" or " ".join(in_singular(counted)) in entity_labels:
        return []
    return [f"number of {' '.join(counted)}", f"{' '.join(counted)} count"]


def _is_bookkeeping(name: Name) -> bool:
    return name.says("audit") or name.says("created")


def _time(table: Surveyed, key: Sequence[str], dates: Mapping[str, Field]) -> str | None:
    """The date on which a row happened: the one named after the table, else the first of its life."""
    for name, field in dates.items():
        if CLASSES["date"].issuperset(labels.bare_words(table, field)):
            return name
    early = {n: f for n, f in dates.items() if not f.name.says("later_date") and not f.name.says("audit")}
    in_key = next((name for name, field in dates.items() if field.column.name in key), None)
    return min(early, key=lambda name: early[name].name.says("created"), default=in_key)
