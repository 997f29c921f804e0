"""Names in SQL: those that the bindings give, and those that the compiler makes up."""

import re
from collections.abc import Iterable
from functools import lru_cache

from sqlglot import Dialect, exp

_PLAIN = re.compile(r"[^\W\d][\w$#]*")
_QUOTED = re.compile(r'"(.+)"|`(.+)`|\[(.+)\]')
_RESERVED = frozenset(
    re.findall(
        r"\w+",
        """add all alter and any array as asc at between both by case cast check collate column constraint create cross
        current current_date current_time current_timestamp current_user dec default delete desc distinct div do drop
        else end except exists false fetch for foreign from full go grant group having if in index inner insert int
        intersect interval into is join key lateral leading left like limit mod natural new no not null of off offset on
        only or order out outer over primary references return right row rows select session_user set some sql table
        then to top transaction trailing true union unique update use user using values when where window with xor""",
    )
)
_MAX_BYTES = 56
"""PostgreSQL cuts names at 63 bytes; the rest is room for a number."""


@lru_cache(maxsize=4096)
def _spelling(name: str) -> tuple[str, bool]:
    if quoted := _QUOTED.fullmatch(name):
        return quoted[quoted.lastindex or 0].replace(name[-1] * 2, name[-1]), True
    return name, not _PLAIN.fullmatch(name) or name.casefold() in _RESERVED


def identifier(name: str) -> exp.Identifier:
    """A table's or column's name from the bindings. As in SQL, its letter case counts only inside quotes."""
    text, quoted = _spelling(name)
    return exp.Identifier(this=text, quoted=quoted)


def written(name: str, dialect: str) -> str:
    """How bindings spell a name that the database's catalogue holds: in quotes only if it needs them."""
    bare = exp.Identifier(this=name, quoted=False)
    folded = dialect in ("postgres", "snowflake", "oracle") and Dialect.get_or_raise(dialect).case_sensitive(name)
    return exp.Identifier(this=name, quoted=True).sql(dialect) if folded or identifier(name) != bare else name


class Names:
    """Hands out names that differ from each other in any letter case."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.casefold() for name in taken}

    def new(self, wanted: str) -> str:
        stem = re.sub(r"\W+", "_", wanted).encode()[:_MAX_BYTES].decode(errors="ignore")
        name, number = stem, 1
        while name.casefold() in self._taken:
            number += 1
            name = f"{stem}{number}"
        self._taken.add(name.casefold())
        return name

    def initials(self, term: str) -> str:
        """A table's alias as an analyst would choose it: `ol` for OrderLine."""
        letters = "".join(re.findall(r"^[a-z]|[A-Z]", term)).lower()[:3] or "t"
        return self.new(letters[0] if letters in _RESERVED else letters)
