"""What the enforcer makes of one triple."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, get_args

from datanexus.enforcer.conflicts import Claim, Clash, Place
from datanexus.enforcer.lexicon import Meaning
from datanexus.messages import Language, Message, say
from datanexus.ontology.glossary import fold
from datanexus.ontology.proposal import Proposal
from datanexus.ontology.triple import ACTIONS, Standing, Verdict
from datanexus.stores.ledger.triples import Submission

_WORSE = {status: rank for rank, status in enumerate(ACTIONS)}


def review_key(name: str, place: Place) -> str:
    """All triples that share a doubtful name wait on one decision."""
    return f"{'predicate' if place == 'predicate' else 'term'}:{fold(name)}"


@dataclass(slots=True)
class Judgment:
    submission: Submission
    meanings: dict[Place, Meaning]
    claim: Claim | None
    """Set when all three names are known."""
    clashes: list[Clash] = field(default_factory=list)
    rejected_by_steward: bool = False
    """A steward has rejected something that it would wait on."""

    def standing(self, place: Place) -> Standing:
        doubted = any(clash.place == place for clash in self.clashes) if self.clashes else False
        status = "REVIEW" if doubted else self.meanings[place].status
        return "REJECT" if status == "REVIEW" and self.rejected_by_steward else status

    @property
    def status(self) -> Standing:
        return max(map(self.standing, self.meanings), key=_WORSE.__getitem__)

    @property
    def unknown_name(self) -> str | None:
        return next((each.name for each in self.meanings.values() if each.why == "unknown"), None)

    def doubts(self, language: Language) -> Iterator[Proposal]:
        """The decisions that it waits on."""
        triple = self.submission.triple
        evidence, documents = (triple.evidence or str(triple),), [triple.document] if triple.document else []
        for place, meaning in self.meanings.items():
            if meaning.status == "REVIEW":
                detail = _name_detail(meaning, place, language) | {"documents": documents, "about": self._about()}
                yield Proposal("name", review_key(meaning.name, place), meaning.name, evidence, detail=detail)
        if self.clashes:
            quoted = evidence if triple.evidence else ()
            yield Proposal("triple", triple.key, str(triple), quoted, detail=self._clash_detail(documents, language))

    def verdict(self, language: Language, review_ids: tuple[int, ...] = ()) -> Verdict:
        subject, predicate, target = self.meanings.values()
        claim, status = self.claim, self.status
        doubtful = next((each for each in self.meanings.values() if each.status == "REVIEW"), None)
        return Verdict(
            *(subject.name, predicate.name, target.name),
            *(status, ACTIONS[status]),
            *(self.standing("subject"), self.standing("predicate"), self.standing("object")),
            *(
                (claim.subject, claim.signature.iri, claim.object)
                if claim
                else (subject.uri, predicate.uri, target.uri)
            ),
            min(subject.similarity, predicate.similarity, target.similarity),
            self.reason(language),
            doubtful.candidates if doubtful else (),
            review_ids,
        )

    def reason(self, language: Language) -> str:
        return " ".join(reason.text(language) for reason in self._reasons()) or say("enforcer.exact", language)

    def _about(self) -> list[str]:
        """What its two ends are, or could be."""
        ends = (self.meanings["subject"], self.meanings["object"])
        candidates = (candidate.uri for end in ends if not end.datatype for candidate in end.candidates)
        return [*candidates, *(iri for end in ends for iri in end.like_rows)]

    def _clash_detail(self, documents: list[str], language: Language) -> dict[str, Any]:
        quotes = [each for clash in self.clashes for each in clash.quotes or ()]
        reasons = {each: " ".join(clash.message.text(each) for clash in self.clashes) for each in get_args(Language)}
        detail = {
            "reason": reasons[language],
            "reasons": reasons,
            "documents": [*documents, *(name for each in quotes for name in each.documents)],
        }
        if any(clash.quotes is None for clash in self.clashes):
            return detail
        return detail | {"about": [*self._about(), *(iri for each in quotes for iri in each.ends)]}

    def _reasons(self) -> Iterator[Message]:
        yield from (_explanation(meaning) for meaning in self.meanings.values() if meaning.why != "exact")
        yield from (clash.message for clash in self.clashes)
        if self.claim and self.claim.signature.turned:
            yield Message("enforcer.turned")
        if self.rejected_by_steward:
            yield Message("enforcer.steward_rejected")


def _explanation(meaning: Meaning) -> Message:
    terms = [candidate.label for candidate in meaning.candidates]
    return Message(f"enforcer.{meaning.why}", {"name": meaning.name, "terms": terms, "datatype": meaning.datatype})


def _name_detail(meaning: Meaning, place: Place, language: Language) -> dict[str, Any]:
    return {
        "why": meaning.why,
        "reason": _explanation(meaning).text(language),
        "predicate": place == "predicate",
        "type": meaning.new_type,
        "candidates": [asdict(candidate) for candidate in meaning.candidates],
    }
