"""Readable names for tables and columns."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import inflection

from datanexus.catalog.drafting.keys import identifies
from datanexus.catalog.drafting.survey import Field, Surveyed
from datanexus.catalog.drafting.words import (
    CLASSES,
    SYNONYMS,
    Name,
    Words,
    in_korean,
    in_singular,
    is_word,
    shortens,
    split,
    tokens,
)
from datanexus.messages import Language, language_of
from datanexus.ontology import vocabulary
from datanexus.ontology.term import Label, Note, Term, concept

MAX_INITIALS = 3
_KOREAN_TABLE_SUFFIXES = ("마스터", "테이블", "기본", "정보", "원장", "내역", "이력", "목록")


def term_of(term_id: str, names: Iterable[str], comment: str = "") -> Term:
    """The first name in each language is the preferred one. A comment that is more than a name is the definition."""
    labels: dict[str, Label] = {}
    for name in filter(None, names):
        language = language_of(name)
        preferred = all(label.language != language for label in labels.values())
        labels.setdefault(name.lower(), Label(name, language, "pref" if preferred else "alt"))
    term = concept(term_id, *labels.values())
    if not comment or comment.lower() in labels:
        return term
    return term.merged(Term(term.iri, notes=definition(comment)))


def definition(text: str) -> tuple[Note]:
    return (Note(vocabulary.DEFINITION, text, language_of(text)),)


def told_apart(term: Term, uses: Mapping[str, int]) -> Term:
    """Prefers a label that no other term has, where one holds the shared label: "order date" to "date"."""
    labels = list(term.labels)
    for shared in (each for each in term.labels if each.kind == "pref" and uses[each.text.lower()] > 1):
        own = (each for each in labels if uses[each.text.lower()] == 1 and each.language == shared.language)
        if better := next((each for each in own if each.text.endswith(shared.text)), None):
            labels[labels.index(better)] = better._replace(kind="pref")
            labels[labels.index(shared)] = shared._replace(kind="alt")
    return replace(term, labels=tuple(labels))


def entity_names(table: Surveyed, language: Language) -> list[str]:
    """What the table is surely called."""
    words, title = table.name.words, table.name.title
    joined = [" ".join(words)]
    written = " ".join(in_singular(tokens(table.table.name)))
    if written.replace(" ", "") == "".join(words):
        joined.append(written)
    return list(filter(None, [title, *_translated(words, language), *joined]))


def entity_synonyms(words: Words) -> Iterator[str]:
    """Other words for it, and a plural that no stemmer would find."""
    yield from SYNONYMS.get(" ".join(words), ())
    plural = inflection.pluralize(words[-1])
    if not plural.startswith(words[-1][:-1]) and not plural.endswith("a"):
        yield " ".join((*words[:-1], plural))


def short_entity_names(table: Surveyed, names: Iterable[str]) -> Iterator[str]:
    """What it may be called for short, provided that nothing else is."""
    words = table.name.words
    if len(words) > 1 and words[-1] in CLASSES["table_suffix"]:
        yield " ".join(words[:-1])
    elif len(words) == 2 and any(field.name.words[0] == words[-1] for field in table.fields.values()):
        yield words[-1]
    for name in names:
        for suffix in _KOREAN_TABLE_SUFFIXES:
            if name.endswith(suffix) and len(name) > len(suffix) + 1:
                yield name.removesuffix(suffix).rstrip(" _")


def bare_words(table: Surveyed, field: Field) -> Words:
    """The column's name without the table's: "name" of `CUST_NM`, and of a column called just as its table is."""
    words, own = field.name.words, in_singular(table.name.words)
    if in_singular(words) in (own, own[-1:]) or (own[-1] in CLASSES["table_suffix"] and words == own[:-1]):
        return ("name",) if all(isinstance(value, str) for value in field.present) else words
    if ending := _after_initials(table, field):
        return ending
    for size in range(len(words) - 1, 0, -1):
        start = in_singular(words[:size])
        if start in (own, own[-size:]) or (start == own[:-1] and own[-1] in CLASSES["table_suffix"]):
            return words[size:]
    if len(words) > 2 and words[-2] == "of" and in_singular(words[-1:]) == own[-1:]:
        return words[:-2]
    return words[1:] if len(words) > 1 and len(words[0]) > 2 and own[0].startswith(words[0]) else words


def _after_initials(table: Surveyed, field: Field) -> Words:
    """The "name" of a boat's `bname`, and the "number" of a department's key `DNO`."""
    words, own = field.name.words, in_singular(table.name.words)
    if len(words) == 1 and words[0].endswith("id") and shortens(words[0][:-2], own):
        return ("id",)
    is_key = table.spelt(table.table.primary_key) == (field.column.name,)
    # Beside a first name, a member's `mname` is the middle one.
    is_person = any(other.name.words[-2:] == ("first", "name") for other in table.fields.values())
    endings = ("id", "no", "number", "code") if is_key else () if is_person else ("name",)
    text = "".join(words)
    for ending in filter(text.endswith, endings):
        initials = text.removesuffix(ending)
        if len(initials) <= MAX_INITIALS and shortens(initials, own) and not is_word(initials):
            return split(ending)
    return ()


def attribute_names(name: Name, bare: Words, owners: Sequence[str], language: Language, shared: bool) -> list[str]:
    """With and without its entity's name. Where other tables have a column so called, the longer is preferred."""
    plain = list(_rewordings(bare))
    full = [] if len(bare) >= len(name.words) or len(name.words[0]) == 1 else [" ".join(name.words)]
    english = [owner for owner in owners if owner.isascii()]
    qualified = [f"{owner} {each}" for owner in english for each in plain if f" {owner} " not in f" {each} "]
    qualified = [each for each in qualified if each.isascii()]
    first = qualified[:1] if (shared or bare != name.words) and not full else []
    korean = [name.title, *_translated(name.words, language)]
    return [*korean, *_korean_variants([*korean, *full, *plain], owners), *first, *full, *plain, *qualified]


def short_attribute_names(field: Field, bare: Words, siblings: Iterable[Field]) -> Iterator[str]:
    """The "release year" of "album release year", and the "status" of "status code", if no other column has them."""
    others = [" ".join(other.name.words) for other in siblings if other is not field]
    coded = len(bare) > 1 and bare[-1] == "code" and bare[-2] not in ("zip", "postal")
    for words in (bare[-2:] if len(bare) > 2 and not identifies(field) else (), bare[:-1] if coded else ()):
        grammatical = words and CLASSES["joining"].isdisjoint(bare) and bare[0] != "number"
        if (
            grammatical
            and not any(map(str.isdigit, bare))
            and not any(other.endswith(" ".join(words)) for other in others)
        ):
            yield " ".join(words)


def _rewordings(words: Words) -> Iterator[str]:
    text = " ".join(words)
    yield text
    yield from SYNONYMS.get(text, ())
    first, *rest = words
    if rest and first in ("is", "has", "if"):
        yield " ".join(rest)
    if len(words) == 3 and rest[0] == "of" and first != "number":
        yield f"{rest[1]} {first}"
    if rest and words[-1] in ("at", "on"):
        yield from (" ".join((*words[:-1], kind)) for kind in ("date", "time"))
    if rest and words[-1] in ("timestamp", "time") and "date" in words:
        yield " ".join(words[:-1])
    if rest and words[-1] in ("millions", "thousands", "usd", "krw", "kg", "mm", "cm", "m", "km", "flag"):
        yield " ".join(words[:-1])


def _korean_variants(names: Iterable[str], owners: Collection[str]) -> Iterator[str]:
    """가입일자 is also said 가입일, 고객등급코드 also 고객등급 and 등급."""
    for name in (name for name in names if not name.isascii()):
        forms = [name]
        for ending, spoken in (("일자", "일"), ("일시", "일"), ("년월", "월"), ("금액", "액")):
            if name.endswith(ending) and len(name) > len(ending) + 1:
                forms.append(name.removesuffix(ending) + spoken)
        if name.endswith("코드") and len(name) > 3:
            forms += [name[:-2].strip(), name[:-2].strip().removesuffix("구분")]
        if name.endswith("명") and len(name) > 2:
            forms.append(name[:-1] + " 이름")
        yield from (form for form in forms if len(form) > 1)
        for owner in (owner for owner in owners if not owner.isascii()):
            yield from (rest for form in forms if len(rest := form.removeprefix(owner).strip()) > 1)


def _translated(words: Words, language: Language) -> list[str]:
    korean = in_korean(words) if language == "ko" else None
    return [korean] if korean else []


def role_names(words: Words, title: str, parents: Collection[str]) -> Iterator[str]:
    """`SRC_STORE_CD` is the "source store", and for short the "source"."""
    text = " ".join(words)
    korean = title.removesuffix("코드").removesuffix("번호").removesuffix("ID").strip()
    yield korean
    shortened = (korean.removesuffix(parent).strip() for parent in parents if not parent.isascii())
    yield from (each for each in shortened if len(each) > 1)
    yield text
    for parent in [parent for parent in parents if parent.isascii()][:1]:
        rest = text.removesuffix(parent).strip()
        if rest and rest.split()[-1] not in CLASSES["joining"] | {"from", "via"}:
            yield rest if rest != text else f"{text} {parent}"
