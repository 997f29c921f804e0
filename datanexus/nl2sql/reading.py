"""Says in the glossary's words what a query computes. It is read off the SQL, so it cannot flatter it."""

from sqlglot import exp

from datanexus.compiler.trees import conjuncts
from datanexus.messages import Language, catalogue, say
from datanexus.nl2sql.query import groups_of
from datanexus.nl2sql.schema import Origin, Schema
from datanexus.ontology import Ontology
from datanexus.reader.meanings import Meanings


class Reading:
    def __init__(self, tree: exp.Expr, ontology: Ontology, language: Language) -> None:
        self.ontology, self.language = ontology, language
        self.terms: list[str] = []
        """Those named so far."""
        self._schema = ontology.derived(Schema)
        found = ((each, self._schema.tables.find(each)) for each in tree.find_all(exp.Table))
        self._steps = {each.alias for each in tree.find_all(exp.Subquery) if each.alias}
        self._tables = [(each.alias_or_name.lower(), table) for each, table in found if table]

    def query(self, node: exp.Expr) -> str:
        steps = [self._say("step", name=cte.alias, query=self.query(cte.this)) for cte in getattr(node, "ctes", ())]
        clauses = self._select(node) if isinstance(node, exp.Select) else [self._words_for(node)]
        if order := node.args.get("order"):
            clauses.append(self._say("order", it=[self._ordered(each, node) for each in order.expressions]))
        for clause in filter(None, map(node.args.get, ("limit", "offset"))):
            clauses.append(
                self._say(
                    "offset" if clause.key == "offset" else "limit", it=clause.expression or clause.args.get("count")
                )
            )
        return "; ".join([*steps, *clauses])

    def term(self, node: exp.Expr) -> str | None:
        """The attribute, segment or metric that an expression is, if it is just one."""
        kinds = self.ontology.bindings.kinds
        if isinstance(node, exp.Anonymous) and node.name.upper() == "MEASURE" and node.expressions:
            return node.expressions[0].name if node.expressions[0].name in kinds else None
        if not isinstance(node, exp.Column):
            return None
        source = node.parent_select and node.parent_select.args.get("from_")
        if source and source.name.lower() == "semantic" and node.name in kinds:
            return node.name
        owners = (table for alias, table in self._tables if node.table.lower() in ("", alias))
        names = {self._schema.attribute(Origin(table, node.name.lower())) for table in owners} - {None}
        return names.pop() if len(names) == 1 else None

    def codes(self, term: str) -> dict[str, str]:
        """The label of each of an attribute's stored codes."""
        is_attribute = term in self.ontology.bindings.attributes
        return self.ontology.derived(Meanings).code_labels(term, self.language) if is_attribute else {}

    def words(self, node: exp.Expr) -> str:
        if term := self.term(node):
            role = node.table if isinstance(node, exp.Column) and node.table in self.ontology.bindings.roles else None
            return " ".join(self._label(each) for each in (role, term) if each)
        if isinstance(node, exp.Subquery | exp.Select):
            return f"[{self.query(node.unnest())}]"
        return self._words_for(node)

    def _select(self, select: exp.Select) -> list[str]:
        shown = [self.words(each.unalias()) for each in select.selects]
        clauses = [self._say("different" if select.args.get("distinct") else "shows", it=shown)]
        first, joins = select.args.get("from_"), select.args.get("joins") or []
        if sources := [self._source(each) for each in (first, *joins) if each and each.name.lower() != "semantic"]:
            clauses.append(self._say("from", it=sources))
        tests = [each for join in joins if (on := join.args.get("on")) for each in conjuncts(on) if not _pairs(each)]
        if where := select.args.get("where"):
            tests += [each for each in conjuncts(where.this) if not self._joins(each)] if joins else [where.this]
        if tests:
            clauses.append(self._say("where", it=[self.words(each) for each in tests]))
        if groups := groups_of(select):
            clauses.append(self._say("groups", it=[self.words(_output(each, select)) for each in groups]))
        kept = filter(None, map(select.args.get, ("having", "qualify")))
        return clauses + [self._say("having", it=self.words(each.this)) for each in kept]

    def _joins(self, test: exp.Expr) -> bool:
        """Whether a condition in WHERE only pairs a key with what refers to it."""
        tables = dict(self._tables)
        sides = [
            each for each in test.iter_expressions() if isinstance(each, exp.Column) and each.table.lower() in tables
        ]
        domains = [self._schema.domain(Origin(tables[each.table.lower()], each.name.lower())) for each in sides]
        return _pairs(test) and len(domains) == 2 and not domains[0].isdisjoint(domains[1]) and domains[0] != domains[1]

    def _source(self, clause: exp.Expr) -> str:
        node = clause.this
        table = self._schema.tables.find(node) if isinstance(node, exp.Table) else None
        name = (
            self._label(table.entities[0]) if table else node.name if isinstance(node, exp.Table) else self.words(node)
        )
        if isinstance(node, exp.Subquery) and node.alias:
            name = self._say("step", name=node.alias, query=self.query(node.unnest()))
        return self._say("optional", it=name) if clause.args.get("side") == "LEFT" else name

    def _ordered(self, ordered: exp.Expr, query: exp.Expr) -> str:
        return self._say(
            "descending" if ordered.args.get("desc") else "ascending", it=self.words(_output(ordered.this, query))
        )

    def _words_for(self, node: exp.Expr) -> str:
        """A node with a phrase in the catalogue is said with that. Any other stays SQL, around its parts' words."""
        if isinstance(node, exp.Literal):
            subject = self.term(node.parent.this) if isinstance(node.parent, exp.Predicate) else None
            return self.codes(subject or "").get(node.name, node.name)
        if isinstance(node, exp.Count) and (not node.this or node.this.is_star or node.this.is_int):
            return self._say("rows")
        if isinstance(node, exp.Column | exp.Identifier):
            stepped = isinstance(node, exp.Column) and node.table in self._steps
            return self._say("period") if node.name.lower() == "period" else node.sql() if stepped else node.name
        if isinstance(node, exp.DateTrunc | exp.TimestampTrunc):
            return self._say("bucket", it=self.words(node.this), unit=node.text("unit").lower())
        if f"sql_{node.key}" in catalogue(self.language, "queries") and not node.args.get("negate"):
            parts = [self.words(each) for each in node.iter_expressions() if each.arg_key not in _CLAUSES]
            return say(f"queries.sql_{node.key}", self.language, first=parts[:1], rest=parts[1:], all=parts)
        return self._in_words(node.copy(), node).sql(self._schema.dialect, comments=False)

    def _in_words(self, spoken: exp.Expr, node: exp.Expr) -> exp.Expr:
        for part, original in zip(list(spoken.iter_expressions()), node.iter_expressions(), strict=True):
            if isinstance(original, _SYNTAX):
                self._in_words(part, original)
            elif original.find(exp.Column, exp.Count):
                part.replace(exp.var(self.words(original)))
        return spoken

    def _label(self, term: str) -> str:
        self.terms.append(term)
        return self.ontology.label(term, self.language)

    def _say(self, phrase: str, **params: object) -> str:
        return say(f"queries.reads_{phrase}", self.language, **params)


_CLAUSES = ("with_", "order", "limit", "offset")
_SYNTAX = (exp.If, exp.Order, exp.Ordered, exp.Where)
"""Parts that their parent prints by taking them apart."""


def _pairs(condition: exp.Expr) -> bool:
    return isinstance(condition, exp.EQ) and all(isinstance(each, exp.Column) for each in condition.iter_expressions())


def _output(node: exp.Expr, query: exp.Expr) -> exp.Expr:
    """What a position or an alias stands for."""
    outputs = query.selects if isinstance(query, exp.Query) else []
    if node.is_int and 0 < int(node.name) <= len(outputs):
        return outputs[int(node.name) - 1].unalias()
    return next((each.unalias() for each in outputs if isinstance(node, exp.Column) and each.alias == node.name), node)
