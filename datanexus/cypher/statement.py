"""The read-only part of Cypher that templates and models may write. Whatever is not listed here is refused."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from datanexus.errors import InputError

MAX_CYPHER_CHARACTERS = 20_000
MAX_NESTING = 20
MAX_TOKENS = 1_000
"""Ladybug reads a long run of operators slowly, and crashes on one of some thousands."""

LABEL = "Term"
TRANSLATED = ("name", "definition", "formula")
NODE_PROPERTIES = ("iri", "kind", *TRANSLATED, "condition", "labels", "owner", "table_name", "column_names")
LINK_PROPERTIES = ("predicate", "key", "operation", "valid_from", "valid_to", "document")
FUNCTIONS = ("count", "min", "max", "sum", "avg", "collect", "coalesce", "length", "size", "tolower", "toupper", "abs")
_CLAUSES = frozenset(("MATCH", "OPTIONAL", "WITH", "RETURN", "UNION"))
_KEYWORDS = _CLAUSES.union(
    ("WHERE", "ALL", "DISTINCT", "AS", "ORDER", "BY", "ASC", "DESC", "SKIP", "LIMIT", "AND", "OR", "NOT", "IN", "IS"),
    ("NULL", "TRUE", "FALSE", "CASE", "WHEN", "THEN", "ELSE", "END", "STARTS", "ENDS", "CONTAINS", "EXISTS"),
)
_OURS = re.compile(r"nexus\d+", re.IGNORECASE)
"""The variables that expansion adds."""
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
# No backslash is let through: the engines differ on escapes, and so on where a string ends.
_TOKEN = re.compile(
    r"""(?P<space>\s+|//[^\n]*|/\*.*?\*/)|(?P<string>'[^'\\]*'|"[^"\\]*")|`(?P<quoted>[^`\\]+)`"""
    r"|(?P<number>[0-9]+(?:\.[0-9]+)?)(?!\w)|\$(?P<parameter>[A-Za-z]\w*)|(?P<word>[^\W\d]\w*)"
    r"|(?P<sign>\.\.|<>|<=|>=|[-+*/%=<>()\[\]{},.:|])|(?P<other>.)",
    re.DOTALL,
)


class Token(NamedTuple):
    kind: str
    text: str
    before: str = ""

    @property
    def mark(self) -> str:
        """How the grammar knows it: a sign, a keyword in capitals, or nothing."""
        return self.text.upper() if self.kind in ("word", "sign") and self.text.isascii() else ""


class NodePattern(NamedTuple):
    variable: str | None
    properties: tuple[tuple[str, Token], ...]


class LinkPattern(NamedTuple):
    variable: str | None
    types: tuple[str, ...]
    """Predicates by id or label, or one `$parameter`. None at all stands for any."""
    direction: int
    walks: bool
    bound: int | None


class Chain(NamedTuple):
    variable: str | None
    nodes: tuple[NodePattern, ...]
    links: tuple[LinkPattern, ...]

    @property
    def pinned(self) -> bool:
        """Whether it runs between given nodes."""
        return bool(self.links) and all("iri" in dict(node.properties) for node in self.nodes)


class Patterns(NamedTuple):
    """What follows a MATCH."""

    chains: tuple[Chain, ...]
    filtered: bool
    """The condition of its own WHERE comes next, in brackets."""


@dataclass(frozen=True)
class Statement:
    pieces: tuple[Token | Patterns, ...]
    tokens: tuple[Token, ...]

    @property
    def parameters(self) -> set[str]:
        return {token.text for token in self.tokens if token.kind == "parameter"}

    @property
    def links(self) -> list[LinkPattern]:
        return [link for chain in self.chains for link in chain.links]

    @property
    def chains(self) -> list[Chain]:
        return [chain for piece in self.pieces if isinstance(piece, Patterns) for chain in piece.chains]

    @property
    def ordered(self) -> bool:
        return any(token.mark == "ORDER" for token in self.tokens)


def parse(cypher: str) -> Statement:
    if len(cypher) > MAX_CYPHER_CHARACTERS:
        raise _too_long()
    if len(tokens := _tokens(cypher.strip().removesuffix(";"))) > MAX_TOKENS:
        raise _too_long()
    parser = _Parser(tokens)
    while parser.next.kind != "end":
        parser.step()
    parser.end_condition()
    if parser.open:
        raise InputError("cypher.expected", wanted=parser.open[-1], found="")
    if not tokens or tokens[0].mark not in ("MATCH", "OPTIONAL") or all(each.mark != "RETURN" for each in tokens):
        raise InputError("cypher.not_a_query")
    return Statement(tuple(parser.pieces), tuple(tokens))


def _too_long() -> InputError:
    return InputError("cypher.too_long", limit=MAX_CYPHER_CHARACTERS, words=MAX_TOKENS, nesting=MAX_NESTING)


def _tokens(cypher: str) -> list[Token]:
    tokens, before = [], ""
    for match in _TOKEN.finditer(cypher):
        kind = match.lastgroup or "other"
        if kind in ("word", "quoted") and _OURS.fullmatch(match[kind]):
            raise InputError("cypher.not_allowed", found=match[kind], functions=FUNCTIONS)
        if kind == "space":
            before = "\n" if "\n" in before + match[0] else " "
        else:
            tokens.append(Token(kind, match[kind], before))
            before = ""
    return tokens


@dataclass
class _Parser:
    tokens: list[Token]
    at: int = 0
    pieces: list[Token | Patterns] = field(default_factory=list)
    variables: set[str] = field(default_factory=set)
    open: list[str] = field(default_factory=list)
    cases: int = 0
    conditions: list[int] = field(default_factory=list)
    """How deep in brackets each unfinished WHERE of a MATCH began."""

    @property
    def next(self) -> Token:
        return self.tokens[self.at] if self.at < len(self.tokens) else Token("end", "")

    def step(self) -> None:
        previous, token = self.tokens[self.at - 1].mark if self.at else "", self._take()
        if token.mark == "}" or (token.mark in _CLAUSES and previous not in ("STARTS", "ENDS", "AS")):
            self.end_condition()
        if token.kind in ("word", "quoted"):
            self.pieces.append(self._word(token, previous))
            if token.mark == "MATCH" and previous != "AS":
                self._patterns()
        elif token.mark == ".":
            self.pieces.append(Token("property", self._property((*NODE_PROPERTIES, *LINK_PROPERTIES))))
        else:
            self._sign(token, previous)
            self.pieces.append(token)
        if previous != "AS":
            self.cases = max(0, self.cases + (token.mark == "CASE") - (token.mark == "END"))
        if len(self.open) + self.cases > MAX_NESTING:
            raise _too_long()

    def end_condition(self) -> None:
        if self.conditions and self.conditions[-1] == len(self.open):
            self.conditions.pop()
            self.pieces.append(Token("sign", ")"))

    def _word(self, token: Token, previous: str) -> Token:
        """Variables are written out quoted, so that no name can become a keyword of either engine."""
        if previous == "AS":
            self.variables.add(token.text)
        elif token.mark in _KEYWORDS or (token.mark.lower() in FUNCTIONS and self.next.mark in ("(", "{")):
            return token
        if token.text not in self.variables or self.next.mark == "(":
            raise InputError("cypher.not_allowed", found=token.text, functions=FUNCTIONS)
        return token._replace(kind="variable")

    def _sign(self, token: Token, previous: str) -> None:
        mark, following = token.mark, self.next.mark
        subquery = previous in ("EXISTS", "COUNT") and following == "MATCH"
        if (mark == "-" and following in ("[", "-", ">")) or (mark == "{" and not subquery) or mark == ":":
            raise InputError("cypher.stray_pattern")
        if token.kind == "other" or mark == "|" or (mark == "/" and following in ("/", "*")):
            raise InputError("cypher.not_allowed", found=token.text, functions=FUNCTIONS)
        if mark in _BRACKETS:
            self.open.append(_BRACKETS[mark])
        elif mark in _BRACKETS.values() and (not self.open or self.open.pop() != mark):
            raise InputError("cypher.unbalanced", found=mark)

    def _patterns(self) -> None:
        chains = [self._chain()]
        while self._accept(","):
            chains.append(self._chain())
        links = [link for chain in chains for link in chain.links]
        if any(link.walks for link in links) and (len(chains) > 1 or len(links) > 1):
            raise InputError("cypher.crowded_walk")
        if filtered := self._accept("WHERE"):
            self.conditions.append(len(self.open))
        elif self.next.mark not in (*_CLAUSES, "}") and self.next.kind != "end":
            raise InputError("cypher.not_allowed", found=self.next.text, functions=FUNCTIONS)
        self.pieces.append(Patterns(tuple(chains), filtered))

    def _chain(self) -> Chain:
        if variable := self._variable():
            self._expect("=")
        nodes, links = [self._node()], []
        while self.next.mark in ("<", "-"):
            links.append(self._link())
            nodes.append(self._node())
        return Chain(variable, tuple(nodes), tuple(links))

    def _node(self) -> NodePattern:
        self._expect("(")
        variable, properties = self._variable(), list[tuple[str, Token]]()
        if self._accept(":") and (label := self._take().text) != LABEL:
            raise InputError("cypher.unknown_label", found=label, label=LABEL)
        if self._accept("{"):
            while not properties or self._accept(","):
                name = self._property(NODE_PROPERTIES)
                self._expect(":")
                properties.append((name, self._of_kind("string", "parameter")))
            self._expect("}")
        self._expect(")")
        return NodePattern(variable, tuple(properties))

    def _link(self) -> LinkPattern:
        backward = self._accept("<")
        self._expect("-")
        variable, types, walks, bound = None, list[str](), False, None
        if self._accept("["):
            variable = self._variable()
            while self._accept("|" if types else ":"):
                self._accept(":")
                name = self._of_kind("word", "quoted", "parameter")
                types.append(f"${name.text}" if name.kind == "parameter" else name.text)
            if walks := self._accept("*"):
                bound = self._bound()
            self._expect("]")
        self._expect("-")
        if walks and variable:
            raise InputError("cypher.crowded_walk")
        return LinkPattern(variable, tuple(types), self._accept(">") - backward, walks, bound)

    def _bound(self) -> int | None:
        least = self._take().text if self.next.kind == "number" else None
        most = (self._take().text if self.next.kind == "number" else None) if self._accept("..") else least
        if least not in (None, "1") or (most is not None and not re.fullmatch(r"[1-9][0-9]{0,3}", most)):
            raise InputError("cypher.bad_bound")
        return int(most) if most else None

    def _variable(self) -> str | None:
        if self.next.kind not in ("word", "quoted"):
            return None
        self.variables.add(self.next.text)
        return self._take().text

    def _property(self, known: tuple[str, ...]) -> str:
        if (name := self._take().text) not in known:
            raise InputError("cypher.unknown_property", found=name, known=known)
        return name

    def _of_kind(self, *kinds: str) -> Token:
        if self.next.kind not in kinds:
            raise InputError("cypher.expected", wanted=kinds, found=self.next.text)
        return self._take()

    def _take(self) -> Token:
        token = self.next
        self.at += token.kind != "end"
        return token

    def _accept(self, mark: str) -> bool:
        return self.next.mark == mark and bool(self._take())

    def _expect(self, mark: str) -> None:
        if not self._accept(mark):
            raise InputError("cypher.expected", wanted=mark, found=self.next.text)
