"""What a steward's data policies keep from them, among what others have asked and submitted."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from datanexus import documents
from datanexus.answer.caller import Caller
from datanexus.ontology import Ontology
from datanexus.ontology.verified import VerifiedQuestion
from datanexus.stores import Stores
from datanexus.stores.ledger import users
from datanexus.stores.ledger.queue import Mark
from datanexus.stores.named_rows import hidden_among
from datanexus.stores.warehouse.visibility import Filter, Visibility, visibility


@dataclass(frozen=True)
class Clearance:
    steward: Caller
    ontology: Ontology
    stores: Stores

    @cached_property
    def is_whole(self) -> bool:
        """No policy applies, and nothing is masked."""
        return not self._seen.key

    @cached_property
    def is_narrowed(self) -> bool:
        """A policy hides more than the personal data that is masked for everybody."""
        return not _covers(self._seen, self._by_default)

    @cached_property
    def hides_rows(self) -> bool:
        """A name that the steward cannot place could be that of a hidden row. An admin reads those in the audit."""
        named = {entity: each.name for entity, each in self.ontology.bindings.entities.items() if each.name}
        concealed = (self._seen.filters(entity) or self._seen.hides(name) for entity, name in named.items())
        return self.steward.role != "admin" and any(concealed)

    def hidden_marks(self, marks: Collection[Mark]) -> set[Mark]:
        hidden = {
            "document": documents.hidden(self.steward, self.stores),
            "about": self.hidden_iris(name for sort, name in marks if sort == "about"),
            "asker": self.hidden_askers(name for sort, name in marks if sort == "asker"),
        }
        return {mark for mark in marks if mark.name in hidden[mark.sort]}

    def hidden_iris(self, iris: Iterable[str]) -> set[str]:
        return hidden_among(iris, self.ontology, self.stores, self.steward)

    def hidden_askers(self, names: Iterable[str]) -> set[str]:
        """Those who see something that the steward does not, which their questions could name.

        An admin reads every question in the audit. A name that is no user's, such as the operator's, has no policy.
        """
        others = set(names) - {self.steward.name}
        if self.is_whole or self.steward.role == "admin" or not others:
            return set()
        with self.stores.ledger.read() as tx:
            known = [user for user in users.everyone(tx) if user.name in others]
        views = {user.name: visibility(self.ontology, user.caller) for user in known}
        covered = cache(lambda theirs: _covers(self._seen, theirs))
        return {name for name in others if not covered(views.get(name, self._by_default))}

    def readable(self, verified: Collection[VerifiedQuestion]) -> list[VerifiedQuestion]:
        """A verified question can name all that its verifier sees."""
        hidden = self.hidden_askers(each.verified_by for each in verified)
        return [each for each in verified if each.verified_by not in hidden]

    @cached_property
    def _seen(self) -> Visibility:
        return visibility(self.ontology, self.steward)

    @property
    def _by_default(self) -> Visibility:
        return self.ontology.derived(_under_no_policy)


def _under_no_policy(ontology: Ontology) -> Visibility:
    return Visibility(ontology, ((), ()))


def _covers(mine: Visibility, theirs: Visibility) -> bool:
    return (
        mine.hidden_collections <= theirs.hidden_collections
        and all(any(_within(other, own) for other in theirs.row_filters) for own in mine.row_filters)
        and all(theirs.hides(term) for term in mine.ontology.bindings.kinds if mine.hides(term))
    )


def _within(inner: Filter, outer: Filter) -> bool:
    return (
        inner.term == outer.term and inner.reach >= outer.reach and {*(inner.values or ())} <= {*(outer.values or ())}
    )
