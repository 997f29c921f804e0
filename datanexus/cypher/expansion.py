"""A statement as one engine's Cypher, in which every pattern sees only what holds on the day and the caller may see."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from datanexus.cypher.relations import Relation
from datanexus.cypher.statement import TRANSLATED, Chain, LinkPattern, NodePattern, Patterns, Statement, Token
from datanexus.messages import Language
from datanexus.stores.graph.elements import NODE, TABLES, Dialect, table_of


@dataclass
class Expansion:
    dialect: Dialect
    language: Language
    relations: Mapping[tuple[str, ...], Relation]
    """For the types of each link pattern."""
    reach: int
    """The most steps that any walk takes."""
    guarded: Collection[str]
    """The properties by which a node may be hidden from the caller."""
    parameters: dict[str, list[str]] = field(default_factory=dict)
    _numbers: Iterator[int] = field(default_factory=lambda: count(1))

    def of(self, statement: Statement) -> str:
        return "".join(
            self._patterns(piece) if isinstance(piece, Patterns) else piece.before + self._token(piece)
            for piece in statement.pieces
        )

    def _token(self, token: Token) -> str:
        if token.kind == "property":
            return f".{self._property(token.text)}"
        return {"variable": "`{}`", "parameter": "${}"}.get(token.kind, "{}").format(token.text)

    def _property(self, name: str) -> str:
        return f"{name}_{self.language}" if name in TRANSLATED else name

    def _patterns(self, patterns: Patterns) -> str:
        conditions: list[str] = []
        chains = ", ".join(self._chain(chain, conditions) for chain in patterns.chains)
        conditions += ["("] if patterns.filtered else []
        return (
            f" {chains}" + (f"\nWHERE {' AND '.join(conditions)}" if conditions else "") + " " * (not patterns.filtered)
        )

    def _chain(self, chain: Chain, conditions: list[str]) -> str:
        names = [self._name(node.variable) for node in chain.nodes]
        nodes = list(map(self._node, names, chain.nodes))
        named = f"`{chain.variable}` = " if chain.variable else ""
        if chain.links and chain.links[0].walks:
            # One condition on both ends: given one for each, Ladybug tests every node in the graph before it walks.
            conditions += [*self._seen(*names), f"{names[0]}.iri <> {names[1]}.iri"]
            return named + self._walk(chain, *nodes)
        conditions += [condition for name in names for condition in self._seen(name)]
        written, earlier = nodes[0], list[str]()
        for link, node in zip(chain.links, nodes[1:], strict=True):
            name = self._name(link.variable)
            # Neo4j never takes one link twice in a pattern. Ladybug has to be told.
            conditions += [*self._link_conditions(name, link), *(f"{name}.key <> {each}.key" for each in earlier)]
            written += self._arrow(link, f"{name}:{self._tables(link)}") + node
            earlier.append(name)
        return named + written

    def _walk(self, chain: Chain, start: str, end: str) -> str:
        """One shortest route to each node; between two given nodes, all the shortest."""
        link, step, node = chain.links[0], self._name(None), self._name(None)
        every, most = chain.pinned, min(link.bound or self.reach, self.reach)
        allowed = " AND ".join([*self._link_conditions(step, link), *self._seen(node)])
        if self.dialect == "ladybug":
            walk = f":{self._tables(link)}* {'ALL ' * every}SHORTEST 1..{most} ({step}, {node} | WHERE {allowed})"
            return start + self._arrow(link, walk) + end
        arrow = self._arrow(link, f"{step}:{self._tables(link)}")
        return f"{'ALL' if every else 'ANY'} SHORTEST {start}((){arrow}({node}) WHERE {allowed}){{1,{most}}}{end}"

    def _node(self, name: str, node: NodePattern) -> str:
        given = ", ".join(f"{self._property(key)}: {self._token(value)}" for key, value in node.properties)
        return f"({name}:{NODE} {{{given}}})" if given else f"({name}:{NODE})"

    def _arrow(self, link: LinkPattern, inside: str) -> str:
        direction = link.direction * self.relations[link.types].direction
        return f"{'<' * (direction < 0)}-[{inside}]-{'>' * (direction > 0)}"

    def _tables(self, link: LinkPattern) -> str:
        return "|".join(sorted({table_of(iri) for iri in self.relations[link.types].iris}) or TABLES[:1])

    def _link_conditions(self, name: str, link: LinkPattern) -> Iterator[str]:
        parameter = f"nexus_links{list(self.relations).index(link.types)}"
        self.parameters[parameter] = list(self.relations[link.types].iris) or [""]
        yield f"{name}.predicate IN ${parameter} AND {name}.valid_from <= $nexus_day AND $nexus_day < {name}.valid_to"
        if "document" in self.guarded:
            yield f"NOT coalesce({name}.document, '') IN $nexus_documents"

    def _seen(self, *names: str) -> Iterator[str]:
        lists = {key: "documents" if key == "document" else "things" for key in self.guarded}
        if tests := [f"coalesce({name}.{key}, '') IN $nexus_{lists[key]}" for name in names for key in lists]:
            yield f"NOT ({' OR '.join(tests)})"

    def _name(self, variable: str | None) -> str:
        return f"`{variable}`" if variable else f"nexus{next(self._numbers)}"
