"""SQL text into trees, within limits.

sqlglot's compiled parser has none of its own: it overflows the stack on text that nests without brackets, and its time
doubles with each JOIN that has no ON.
"""

from collections.abc import Collection

from sqlglot import Dialect, Token, TokenType, exp
from sqlglot.errors import ParseError, SqlglotError

from datanexus.errors import Refusal

MAX_SQL_NESTING = 40
MAX_SQL_WORDS = 20_000
MAX_CLAUSES = 120
MAX_TREE_DEPTH = 150
MAX_PARSED_NODES = 200_000

_OPENING = {TokenType.L_PAREN, TokenType.L_BRACKET, TokenType.L_BRACE, TokenType.CASE}
_CLOSING = {TokenType.R_PAREN, TokenType.R_BRACKET, TokenType.R_BRACE, TokenType.END}
_PREFIXES = {TokenType.NOT, TokenType.DASH, TokenType.PLUS, TokenType.TILDE}
_LISTED = {TokenType.NUMBER, TokenType.STRING, TokenType.COMMA}


def statements(
    text: str,
    dialect: str | None,
    *,
    into: type[exp.Expr] | None = None,
    starts: Collection[TokenType] | None = None,
    room: int = 1,
) -> list[exp.Expr]:
    """`starts` holds the words that the text may begin with. `room` multiplies the limits on its shape."""
    reader = Dialect.get_or_raise(dialect)
    try:
        tokens = reader.tokenize(text)
        if tokens and starts and tokens[0].token_type not in starts:
            raise Refusal("warehouse.not_read_only")
        _check_tokens(tokens, room)
        parser = reader.parser(max_nodes=MAX_PARSED_NODES)
        trees = parser.parse_into(into, tokens, text) if into else parser.parse(tokens, text)
    except ParseError as error:
        raise _refusal(error) from None
    except (SqlglotError, ValueError, TypeError, AttributeError, LookupError):
        # sqlglot's builders fail in all these ways on a function that is given the wrong arguments.
        raise Refusal("warehouse.unreadable_sql") from None
    except RecursionError:
        raise Refusal("warehouse.sql_too_deep", limit=MAX_SQL_NESTING) from None
    return [_shallow(tree, room) for tree in trees if tree and tree.key != "semicolon"]


def only_tree(text: str, dialect: str | None, into: type[exp.Expr] | None = None) -> exp.Expr:
    trees = statements(text, dialect, into=into)
    if len(trees) != 1:
        raise Refusal("warehouse.unreadable_sql")
    return trees[0]


def _refusal(error: ParseError) -> Refusal:
    where = error.errors[0] if error.errors else {}
    cause = where.get("description", error)
    if str(MAX_PARSED_NODES) in str(cause):
        return Refusal("warehouse.sql_too_complex")
    return Refusal("warehouse.bad_sql", cause=cause, near=where.get("highlight"))


def _check_tokens(tokens: list[Token], room: int) -> None:
    depth = prefixes = 0
    for token in tokens:
        kind = token.token_type
        depth = max(0, depth + (kind in _OPENING) - (kind in _CLOSING))
        prefixes = prefixes + 1 if kind in _PREFIXES else 0
        if depth + prefixes > room * MAX_SQL_NESTING:
            raise Refusal("warehouse.sql_too_deep", limit=MAX_SQL_NESTING)
    kinds = [token.token_type for token in tokens if token.token_type not in _LISTED]
    clauses = kinds.count(TokenType.FROM) + kinds.count(TokenType.JOIN)
    if len(kinds) > MAX_SQL_WORDS or clauses > room * MAX_CLAUSES:
        raise Refusal("warehouse.sql_too_complex")


def _shallow(tree: exp.Expr, room: int) -> exp.Expr:
    """Each operator of `a OR b OR c` is a level, and what reads a tree recurses on them."""
    level = [tree]
    for _ in range(room * MAX_TREE_DEPTH):
        if not (level := [part for node in level for part in node.iter_expressions()]):
            return tree
    raise Refusal("warehouse.sql_too_complex")
