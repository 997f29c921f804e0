"""What an identifier looks like, in any specification."""

import re
from collections.abc import Iterator

from datanexus.ontology.passage import IDENTIFIED, PassageKind
from datanexus.settings.documents import IdentifierPatterns

MAX_SERIES = 500
THROUGH = re.compile(r" ?(?:[~∼…]|\.{2,3}|부터|내지|through) ?")
_PART = r"[-_.][A-Za-z0-9]{1,20}"
_ANY = (
    r"(?=[A-Za-z_.-]{1,40}\d)[A-Za-z][A-Za-z0-9]{0,40}"
    rf"(?:(?:{_PART}){{0,7}}(?![-_.][A-Za-z][a-z]{{2,}}\b){_PART})?(?: (?:bis|ter)\b)?"
)
_FLAGS = re.compile(r"(?:\(\?([aims]+)\))?")
_SEPARATOR = re.compile(r"(?<!\d)[-_. ]+|[-_. ]+(?!\d)")


def identifier_pattern(patterns: IdentifierPatterns) -> re.Pattern[str]:
    """The workspace's own patterns, then any word of letters and digits in parts."""
    scoped = (f"(?{_FLAGS.sub(_as_scoped, pattern.pattern, 1)})" for _, pattern in _set(patterns))
    own = f"(?P<declared>{'|'.join(scoped) or '(?!)'})"
    return re.compile(rf"(?<![A-Za-z0-9_])(?:{own}|{_ANY})(?![A-Za-z0-9])")


def declared_kind(identifier: str, patterns: IdentifierPatterns) -> PassageKind | None:
    return next((kind for kind, pattern in _set(patterns) if pattern.fullmatch(identifier)), None)


def identifier_key(identifier: str) -> str:
    """One spelling whatever the case and separators, which count only between digits."""
    return re.sub(r"[-_ ]", ".", _SEPARATOR.sub("", identifier.casefold()))


def series(first: str, last: str) -> list[str]:
    """The identifiers between two of one series, as in `SYS-001~SYS-004`."""
    ends = [re.fullmatch(r"(.*?)(\d{1,6})", each) for each in (first, last)]
    if not (ends[0] and ends[1]) or identifier_key(ends[0][1]) != identifier_key(ends[1][1]):
        return []
    numbers = range(int(ends[0][2]) + 1, int(ends[1][2]))[:MAX_SERIES]
    return [f"{ends[0][1]}{number:0{len(ends[0][2])}}" for number in numbers]


def is_distinctive(identifier: str) -> bool:
    """Whether it can be told for an identifier by its looks alone, as `S1` and `A400` cannot."""
    return bool(re.search(r"[-_.]|[A-Za-z]{2}\d\d", identifier))


def family(identifier: str) -> str:
    """What the identifiers of one series share: the letters before the first separator or digit."""
    return re.split(r"[-_. \d]", identifier, maxsplit=1)[0].casefold()


def _as_scoped(flags: re.Match[str]) -> str:
    """A leading `(?i)` is an error inside a longer pattern, where it has to be `(?i:…)`."""
    return f"{flags[1] or ''}:"


def _set(patterns: IdentifierPatterns) -> Iterator[tuple[PassageKind, re.Pattern[str]]]:
    return ((kind, pattern) for kind in IDENTIFIED if (pattern := getattr(patterns, kind)))
