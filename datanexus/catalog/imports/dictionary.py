"""A data dictionary as a draft: the database is drafted again, with the dictionary as its comments and keys."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from datanexus.catalog.draft import Draft
from datanexus.catalog.drafting.balances import add_balances
from datanexus.catalog.drafting.codes import code_lists, label_codes
from datanexus.catalog.drafting.entities import draft_tables
from datanexus.catalog.drafting.keys import MIN_TEXT_MATCH, match_share
from datanexus.catalog.drafting.labels import definition, term_of
from datanexus.catalog.drafting.survey import SAMPLE_ROWS, Progress, Scope, Surveyed, bound_schemas, survey
from datanexus.catalog.drafting.words import CLASSES, Name, in_singular, is_guess, tokens
from datanexus.catalog.imports.bound import Bound
from datanexus.catalog.imports.definition_sheets import Entry
from datanexus.catalog.imports.dictionary_sheets import Dictionary, read_dictionary
from datanexus.errors import InputError
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.glossary import fold
from datanexus.stores.warehouse.described import ForeignKey, Table
from datanexus.stores.warehouse.inspection import Inspection
from datanexus.workspace.sheets import read_sheets


def draft_dictionary(paths: Sequence[Path], ontology: Ontology, inspection: Inspection, progress: Progress) -> Draft:
    sheets = [sheet for path in paths for sheet in read_sheets(path)]
    schemas = bound_schemas(ontology.bindings)
    tables = Scope(schemas).chosen(inspection)
    dictionary, bound = read_dictionary(sheets, tables), ontology.derived(Bound)
    if not (dictionary.entries or dictionary.words or dictionary.codes):
        raise InputError("imports.not_a_dictionary", files=[str(path) for path in paths])
    mentioned = {title for title, _ in dictionary.entries}
    tables = [
        table for table in tables if table.title in mentioned or not schemas or bound.entity(table.name, table.schema)
    ]
    _spell_out(dictionary, tables)
    surveyed, skipped = survey([_commented(table, dictionary) for table in tables], inspection, SAMPLE_ROWS, progress)
    surveyed = _with_references([_with_key(_in_english(each, dictionary), dictionary) for each in surveyed], dictionary)
    draft = draft_tables(surveyed, ontology.settings.language, bound.dialect)
    lists = [*dictionary.codes, *code_lists(surveyed)]
    used = label_codes(draft, surveyed, lists, bound.dialect, partial(_also_called, dictionary, ontology))
    if unused := [each.titles[0] for each in dictionary.codes if each not in used]:
        dictionary.notes.append(Message("imports.unused_codes", {"names": unused}))
    _cite(draft, dictionary)
    _outdate_guesses(draft, dictionary, ontology)
    _keep_to_what_is_said(draft, dictionary, bound)
    add_balances(draft, surveyed)
    draft.notes = [*skipped, *dictionary.notes]
    return draft


def _spell_out(dictionary: Dictionary, tables: Sequence[Table]) -> None:
    """Names whatever has no logical name, if the standard words cover every part of its physical one."""
    for table in tables if dictionary.words else ():
        for column in ("", *(each.name for each in table.columns)):
            parts = re.findall(r"[^\W_]+", (column or table.name).lower())
            parts = parts if set(parts) <= dictionary.words.keys() else list(tokens(column or table.name))
            if not column:
                parts = [part for at, part in enumerate(parts) if at or part not in CLASSES["table_prefix"]]
            if parts and all(part in dictionary.words or part.isdigit() for part in parts):
                words = [dictionary.words.get(part, [part])[0] for part in parts]
                entry = dictionary.entries.setdefault((table.title, column), Entry(" + ".join(parts).upper()))
                entry.name = entry.name or (" " if words[0].isascii() else "").join(words)


def _commented(table: Table, dictionary: Dictionary) -> Table:
    def comment(column: str, own: str) -> str:
        entry = dictionary.entries.get((table.title, column))
        return entry.name or entry.about or own if entry else own

    columns = tuple(replace(each, comment=comment(each.name, each.comment)) for each in table.columns)
    return replace(table, columns=columns, comment=comment("", table.comment))


def _entries(table: Surveyed, dictionary: Dictionary) -> Iterator[tuple[str, Entry]]:
    title = table.table.title
    return ((name, dictionary.entries[title, name]) for name in table.fields if (title, name) in dictionary.entries)


def _in_english(table: Surveyed, dictionary: Dictionary) -> Surveyed:
    """An English logical name takes the place of the words guessed from the physical one."""

    def renamed(name: Name, entry: Entry | None) -> Name:
        english = next((each for each in (entry.name, *entry.also) if each.isascii()), "") if entry else ""
        return Name(tokens(Name((), english).title) or name.words, name.comment)

    fields = {
        name: replace(each, name=renamed(each.name, dictionary.entries.get((table.table.title, name))))
        for name, each in table.fields.items()
    }
    name = renamed(table.name, dictionary.entries.get((table.table.title, "")))
    return replace(table, fields=fields, name=Name((*name.words[:-1], *in_singular(name.words[-1:])), name.comment))


def _outdate_guesses(draft: Draft, dictionary: Dictionary, ontology: Ontology) -> None:
    """Labels that were guessed from a physical name give way to the dictionary's: `MTH` was no month after all."""
    bound = ontology.derived(Bound)
    for name, entity in draft.entities.items():
        owner = bound.entity_like(entity)
        known = {term: bound.attribute(owner, each.sql) for term, each in entity.attributes.items()} if owner else {}
        for term, own in {name: owner, **known}.items():
            origin = draft.origins.get(term, ("", ""))
            if own and origin in dictionary.entries and dictionary.entries[origin].name:
                labels = ontology.term(own).labels
                draft.outdated[term] = tuple(each for each in labels if is_guess(each.text, *origin))


def _with_key(table: Surveyed, dictionary: Dictionary) -> Surveyed:
    key = tuple(name for name, entry in _entries(table, dictionary) if entry.in_key)
    if not key or table.table.primary_key:
        return table
    if table.rows and not table.is_unique(key):
        dictionary.notes.append(Message("imports.key_repeats", {"table": table.table.title, "columns": key}))
        return table
    return replace(table, table=replace(table.table, primary_key=key))


def _with_references(tables: Sequence[Surveyed], dictionary: Dictionary) -> list[Surveyed]:
    by_name = {table.table.name.lower(): table for table in tables}
    declared = ((table, (*table.table.foreign_keys, *_references(table, by_name, dictionary))) for table in tables)
    return [replace(table, table=replace(table.table, foreign_keys=keys)) for table, keys in declared]


def _references(child: Surveyed, tables: Mapping[str, Surveyed], dictionary: Dictionary) -> Iterator[ForeignKey]:
    """Those that the dictionary states and the data bears out."""
    stated: dict[Surveyed, list[tuple[str, str]]] = defaultdict(list)
    for column, entry in _entries(child, dictionary):
        names = re.findall(r"[\w$#]+", entry.reference)
        if parent := next((tables[name.lower()] for name in names if name.lower() in tables), None):
            referred = [name for name in names if name.lower() != parent.table.name.lower()]
            whole_key = parent.table.primary_key if len(parent.table.primary_key) == 1 else ()
            stated[parent] += [
                (column, key) for name in (*referred, *whole_key, column) for key in parent.spelt([name])
            ][:1]
    for parent, pairs in stated.items():
        compound = len(pairs) > 1 and sorted(key for _, key in pairs) == sorted(parent.table.primary_key)
        for group in [pairs] if compound else [[pair] for pair in pairs]:
            columns, key = zip(*group, strict=True)
            if not child.rows or match_share(child, columns, parent, key) >= MIN_TEXT_MATCH:
                yield ForeignKey(columns, parent.table.name, key, parent.table.schema)
            else:
                place = {"table": child.table.title, "columns": columns, "parent": parent.table.title}
                dictionary.notes.append(Message("imports.reference_fails", place))


def _also_called(dictionary: Dictionary, ontology: Ontology, table: Surveyed, column: str) -> Iterator[str]:
    """What may name a column's group of codes, in this dictionary or in one imported before."""
    bound, entry = ontology.derived(Bound), dictionary.entries.get((table.table.title, column), Entry(""))
    entity = bound.entity(table.table.name, table.table.schema)
    term = ontology.term((entity and bound.column(entity, column)) or "")
    described = f"{entry.about} {entry.reference} {term.definition(ontology.settings.language) or ''}"
    yield from (entry.codes, *re.findall(r"\w{3,}", f"{entry.codes} {described}", re.ASCII))
    yield from (label.text for label in term.labels)


def _cite(draft: Draft, dictionary: Dictionary) -> None:
    """Gives each term its line as evidence, the dictionary's own names and description, and the words' synonyms."""
    synonyms = {word: others for word, *others in dictionary.words.values() if others}
    spelling = re.compile("|".join(map(re.escape, sorted(synonyms, key=len, reverse=True))) or "$^")
    entries = {
        term: dictionary.entries[origin] for term, origin in draft.origins.items() if origin in dictionary.entries
    }
    stated = {fold(name) for term, entry in entries.items() if term in draft.entities for name in entry.also}
    for term_id, entry in entries.items():
        term = draft.terms[term_id]
        names = [each.text for each in term.labels if each.kind == "pref" or fold(each.text) not in stated]
        names += entry.also
        names += [
            name.replace(word, other) for name in names for word in spelling.findall(name) for other in synonyms[word]
        ]
        notes = definition(entry.about) if entry.about not in ("", entry.name) else term.notes
        preferred = [each.text for each in term.labels if each.kind == "pref"]
        draft.terms[term_id] = replace(term_of(term_id, [*preferred, *names]), notes=notes)
        place = {
            "place": entry.place,
            "column": ".".join(filter(None, draft.origins[term_id])),
            "name": entry.name or entry.about,
        }
        draft.evidence[term_id][0] = Message("imports.from_dictionary", place)


def _keep_to_what_is_said(draft: Draft, dictionary: Dictionary, bound: Bound) -> None:
    """Of a table that is already bound, drops whatever was drafted without the dictionary's help."""
    mentioned, silent = {title for title, _ in dictionary.entries}, set()
    for name, entity in draft.entities.items():
        if bound.entity_like(entity) is None:
            continue
        unsaid = {
            each
            for each in (name, *entity.attributes)
            if each in draft.origins and draft.origins[each] not in dictionary.entries
        }
        kept = {term: each for term, each in entity.attributes.items() if term not in unsaid or term in draft.coded}
        update: dict[str, object] = {"attributes": kept, "where": None}
        if draft.origins[name][0] not in mentioned:
            silent.add(name)
            update |= {
                "attributes": {term: each for term, each in kept.items() if term in draft.coded},
                "name": None,
                "time": None,
            }
        draft.entities[name] = entity.model_copy(update=update)
        for term in unsaid - draft.coded:
            del draft.terms[term]
        draft.not_additive -= unsaid
    draft.relationships = [each for each in draft.relationships if each.child not in silent]
    draft.segments = {name: each for name, each in draft.segments.items() if each.entity not in silent}
