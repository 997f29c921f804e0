"""Lets through one statement that only reads, and only with the allowed syntax and functions."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from sqlglot import TokenType, exp
from sqlglot.errors import ErrorLevel, UnsupportedError

from datanexus.compiler.parsing import MAX_SQL_NESTING, statements
from datanexus.errors import Refusal
from datanexus.stores.warehouse.allowed import FUNCTION_NAMES, NODES

MAX_SQL_CHARACTERS = 100_000

_STARTS = (TokenType.SELECT, TokenType.WITH, TokenType.L_PAREN, TokenType.FROM)
_WORDS = re.compile(r"[\w$#]+( \w+)*")
_TABLE_PARTS = {"this", "db", "catalog", "alias", "joins"}


def parse(text: str, dialect: str) -> exp.Expr:
    if len(text) > MAX_SQL_CHARACTERS:
        raise Refusal("warehouse.sql_too_long", limit=MAX_SQL_CHARACTERS)
    return _only_statement(text, dialect)


def check(query: exp.Expr, dialect: str, functions: Collection[str]) -> list[exp.Table]:
    """Refuses what is not allowed, and gives the query's references to tables."""
    if not isinstance(query, exp.Select | exp.SetOperation | exp.Subquery):
        raise Refusal("warehouse.not_read_only")
    tables = []
    for node in query.walk():
        kind = type(node)
        if kind not in NODES:
            _check_unlisted(node, dialect, functions)
        elif kind in _SOUND and not _SOUND[kind](node):
            raise Refusal("warehouse.syntax_not_allowed", syntax=_excerpt(node, dialect))
        if isinstance(node, exp.Table):
            tables.append(node)
    return tables


def printed(query: exp.Expr, dialect: str) -> str:
    """Without comments, which MySQL can execute."""
    try:
        return query.sql(dialect, comments=False, unsupported_level=ErrorLevel.RAISE)
    except UnsupportedError as error:
        raise Refusal("warehouse.syntax_not_allowed", syntax=error) from None
    except RecursionError:
        raise Refusal("warehouse.sql_too_deep", limit=MAX_SQL_NESTING) from None


def proofread(sql: str, query: exp.Expr, dialect: str, functions: Collection[str]) -> None:
    """The database gets the text, not the tree: a string that the printer failed to escape must not become SQL."""
    tables = check(_only_statement(sql, dialect, room=3), dialect, functions)
    if sorted(table.name for table in tables) != sorted(table.name for table in query.find_all(exp.Table)):
        raise Refusal("warehouse.not_read_only")


def _only_statement(text: str, dialect: str, room: int = 1) -> exp.Expr:
    found = statements(text, dialect, starts=_STARTS, room=room)
    if len(found) != 1:
        raise Refusal("warehouse.not_read_only")
    return found[0]


def _check_unlisted(node: exp.Expr, dialect: str, functions: Collection[str]) -> None:
    if isinstance(node, exp.DML | exp.DDL | exp.Into | exp.Lock | exp.Command):
        raise Refusal("warehouse.not_read_only")
    if not isinstance(node, exp.Func):
        raise Refusal("warehouse.syntax_not_allowed", syntax=_excerpt(node, dialect))
    name = (node.name if isinstance(node, exp.Anonymous) else _excerpt(node, dialect).partition("(")[0]).lower()
    if name not in FUNCTION_NAMES and name not in functions:
        raise Refusal("warehouse.function_not_allowed", name=name)


def _excerpt(node: exp.Expr, dialect: str) -> str:
    return node.sql(dialect, comments=False, unsupported_level=ErrorLevel.IGNORE)[:80]


def _plain_table(table: exp.Table) -> bool:
    return isinstance(table.this, exp.Identifier) and {k for k, part in table.args.items() if part} <= _TABLE_PARTS


_SOUND: Mapping[type[exp.Expr], Callable[[Any], object]] = {
    exp.Table: _plain_table,
    # These two are printed as they stand.
    exp.Var: lambda word: _WORDS.fullmatch(word.name),
    exp.Identifier: lambda name: name.quoted or _WORDS.fullmatch(name.name),
    # SQLite reads `x IN name` as a table.
    exp.In: lambda test: not test.args.get("field"),
    exp.Lateral: lambda lateral: isinstance(lateral.this, exp.Subquery),
    # A cast to a type of the database's own runs that type's code.
    exp.DataType: lambda kind: kind.this != exp.DataType.Type.USERDEFINED,
}
