"""SQL written by people and agents: running, checking and verifying it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from threading import Event
from time import perf_counter
from typing import Literal

from datanexus.answer import Answer, refused
from datanexus.catalog.semantics import Semantics, bound_term, visible_names
from datanexus.errors import AccessError, NotFoundError, Refusal
from datanexus.messages import Language
from datanexus.nexus.desk import Desk, several
from datanexus.nl2sql import verified
from datanexus.nl2sql.checks import WARNINGS, case_of, findings_of
from datanexus.nl2sql.presenting import presented
from datanexus.nl2sql.schema import Schema
from datanexus.ontology.edits import PutVerified
from datanexus.ontology.verified import VerifiedQuestion
from datanexus.review.clearance import Clearance
from datanexus.stores.ledger import audit, edits
from datanexus.stores.ledger.schema import as_key
from datanexus.stores.model.repair import Finding, Unsound
from datanexus.stores.warehouse.visibility import visibility


@dataclass(frozen=True)
class Fault:
    rule: str
    message: str


@dataclass(frozen=True)
class Check:
    verdict: Literal["pass", "fail"]
    findings: tuple[Fault, ...]


@dataclass(frozen=True)
class Verified:
    question: str
    sql: str
    verified_by: str
    broken: tuple[Fault, ...]
    """Why it is out of use, if it is."""


class QueryDesk(Desk):
    def sql(self, sql: str, cancel: Event | None = None) -> Answer:
        """Runs plain or semantic SQL through the gate, as written. What the checks find in it is given as notes."""
        started, question, ontology = perf_counter(), self.question("", cancel=cancel), self.ontology
        try:
            answer = presented(sql, question, ontology, self.stores)
        except AccessError as error:
            return refused("GOVERNED_SQL", error, question.language)
        except Refusal as error:
            answer = refused("GOVERNED_SQL", error, question.language)
            if error.code not in ("unknown_table", "unknown_column"):
                return answer
        found = self.check("", sql).findings
        return replace(
            answer,
            notes=(*answer.notes, *(each.message for each in found)),
            findings=tuple(each.rule for each in found),
            elapsed_ms=(perf_counter() - started) * 1000,
        )

    def check(self, question: str, sql: str, today: date | str | None = None, previous: Sequence[str] = ()) -> Check:
        """Judges SQL as an answer to a question. With no question, only the rules on the SQL itself apply."""
        asked = self.question(question, today, previous=several(previous))
        try:
            findings: Sequence[Finding] = findings_of(case_of(sql, asked, self.ontology, self.stores))
        except Unsound as error:
            findings = error.findings
        except (AccessError, Refusal) as error:
            findings = [Finding(error.code, error.message)]
        return Check(
            "pass" if all(each.rule in WARNINGS for each in findings) else "fail", _said(findings, asked.language)
        )

    def semantics(
        self, search: str = "", language: Language | None = None, limit: int = 100, offset: int = 0
    ) -> Semantics:
        """The metrics and other names that the caller can use in semantic SQL."""
        seen, language = visibility(self.ontology, self.caller), language or self.stores.settings.language
        names = visible_names(self.question(search).text, seen)
        terms = tuple(bound_term(name, seen, language) for name in names[offset : offset + limit])
        return Semantics(seen.ontology.derived(Schema).dialect, terms, len(names))

    def verify(
        self, question: str, sql: str, today: date | str | None = None, *, force: bool = False
    ) -> VerifiedQuestion:
        """Records the SQL as the answer. Raises `Unsound` if it fails a check, unless `force` overrules them."""
        self.caller.require("steward")
        edit = verified.vouch(self.question(question, today), sql, self.ontology, self.stores, force=force)
        assert edit.verified
        self._record(edit, "verify")
        return edit.verified

    def forget(self, question: str) -> None:
        self.caller.require("steward")
        if not (stored := verified.stored_as(question, self.ontology)):
            raise NotFoundError("queries.not_verified", question=question)
        self._record(PutVerified(stored, None), "forget")

    def verified(self) -> list[Verified]:
        self.caller.require("steward")
        ontology, language = self.ontology, self.stores.settings.language
        return [
            Verified(each.question, each.sql, each.verified_by, _said(verified.faults(each, ontology), language))
            for each in Clearance(self.caller, ontology, self.stores).readable(ontology.verified)
        ]

    def _record(self, edit: PutVerified, action: str) -> None:
        with self.stores.ledger.write() as tx:
            edits.record(tx, [edit], self.caller.name, f"verified:{as_key(edit.question)}")
            audit.record(tx, self.caller.name, action, edit.question, sql=edit.verified and edit.verified.sql)


def _said(findings: Sequence[Finding], language: Language) -> tuple[Fault, ...]:
    return tuple(Fault(each.rule, each.message.text(language)) for each in findings)
