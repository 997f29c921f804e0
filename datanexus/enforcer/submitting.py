"""Carries out verdicts: stores, queues or logs each triple."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from datanexus.enforcer.judging import judge
from datanexus.enforcer.judgment import Judgment
from datanexus.enforcer.knowledge import Knowledge
from datanexus.enforcer.meanings import Meanings
from datanexus.enforcer.staleness import mark_in_step
from datanexus.enforcer.superseding import supersede_rivals
from datanexus.messages import Language
from datanexus.ontology.proposal import Proposal, ProposalKind
from datanexus.ontology.triple import Triple, Verdict
from datanexus.stores.batching import batches
from datanexus.stores.ledger import Ledger, facts, queue, revisions, triples
from datanexus.stores.ledger.schema import Transaction
from datanexus.stores.ledger.triples import Earlier, Outcome, Submission

TURN = "judging"
"""The revision that writers take turns on, so that two hosts cannot each accept half of a cycle."""
BATCH = 10_000
MANY = 500
EXAMPLES = 3


def submit(
    given: Iterable[Triple], meanings: Meanings, ledger: Ledger, language: Language, *, dry_run: bool
) -> Iterator[Verdict]:
    """A verdict is given only once its batch is on disk. The ledger keeps its reason in the workspace's language."""
    knowledge, seen = None, None
    for batch in batches(given, BATCH):
        meanings.look_up(batch)
        with ledger.read() if dry_run else ledger.write() as tx:
            if not dry_run and revisions.bump(tx, TURN) == 1:
                mark_in_step(tx, meanings.ontology)
            if knowledge is None or seen != revisions.current(tx).get(facts.TOPIC):
                knowledge = Knowledge(meanings.ontology, tx, whole=len(batch) > MANY)
            knowledge.tx = tx
            earlier = triples.earlier(tx, (triple.key for triple in batch))
            submissions = [Submission(t, earlier[t.key].pins) if t.key in earlier else Submission(t) for t in batch]
            stored = {key for key, each in earlier.items() if each.action == "STORE"}
            judgments = judge(submissions, meanings, knowledge, stored)
            verdicts = _carry_out(tx, judgments, meanings.ontology.settings.language, earlier, dry_run=dry_run)
            seen = revisions.current(tx).get(facts.TOPIC)
        if language != meanings.ontology.settings.language:
            verdicts = [replace(x, reason=each.reason(language)) for each, x in zip(judgments, verdicts, strict=True)]
        yield from verdicts


def judge_again(
    tx: Transaction,
    submissions: Sequence[Submission],
    meanings: Meanings,
    *,
    approver: str | None = None,
    vouched: Container[str] = (),
) -> list[Verdict]:
    """Judges triples that are not stored, after something that they waited on has changed."""
    if not submissions:
        return []
    revisions.bump(tx, TURN)
    meanings.look_up([each.triple for each in submissions])
    judgments = judge(submissions, meanings, Knowledge(meanings.ontology, tx, whole=len(submissions) > MANY), vouched)
    for judgment in judgments:
        if judgment.claim and judgment.submission.triple.key in vouched:
            supersede_rivals(tx, judgment.claim, judgment.submission.triple.key)
    return _carry_out(tx, judgments, meanings.ontology.settings.language, {}, approver=approver)


def _carry_out(
    tx: Transaction,
    judgments: Sequence[Judgment],
    language: Language,
    earlier: Mapping[str, Earlier],
    *,
    approver: str | None = None,
    dry_run: bool = False,
) -> list[Verdict]:
    doubts = _open_doubts(tx, judgments, language)
    news = {at: each for at, each in doubts.items() if _action_before(judgments[at], earlier) != "STORE"}
    ids = {} if dry_run else _queue(tx, (proposal for each in news.values() for proposal in each))
    verdicts = [
        judgment.verdict(language, tuple(dict.fromkeys(ids[p.kind, p.key] for p in news.get(at, ()) if ids)))
        for at, judgment in enumerate(judgments)
    ]
    if not dry_run:
        fresh = {
            judgment.submission.triple.key: (judgment, verdict)
            for judgment, verdict in zip(judgments, verdicts, strict=True)
            if _action_before(judgment, earlier) != "STORE"
        }
        _record(tx, fresh, earlier, approver)
    return verdicts


def _action_before(judgment: Judgment, earlier: Mapping[str, Earlier]) -> str | None:
    before = earlier.get(judgment.submission.triple.key)
    return before.action if before else None


def _open_doubts(tx: Transaction, judgments: Sequence[Judgment], language: Language) -> dict[int, list[Proposal]]:
    """What each triple waits on, by position. One that waits on something already rejected is rejected with it."""
    doubts = {at: list(each.doubts(language)) for at, each in enumerate(judgments) if each.status == "REVIEW"}
    kinds: tuple[ProposalKind, ...] = ("name", "triple")
    rejected = {
        key
        for kind in kinds
        for key, (_, state) in queue.states(
            tx, kind, {p.key for ps in doubts.values() for p in ps if p.kind == kind}
        ).items()
        if state == "rejected"
    }
    for at, proposals in doubts.items():
        judgments[at].rejected_by_steward = any(proposal.key in rejected for proposal in proposals)
    return {at: proposals for at, proposals in doubts.items() if not judgments[at].rejected_by_steward}


def _queue(tx: Transaction, proposals: Iterable[Proposal]) -> dict[tuple[ProposalKind, str], int]:
    alike = defaultdict(list)
    for proposal in proposals:
        alike[proposal.kind, proposal.key].append(proposal)
    ids = queue.propose(tx, map(_merged, alike.values()), reopen=("settled", "approved", "remapped", "created"))
    return dict(zip(alike, ids, strict=True))


def _merged(alike: Sequence[Proposal]) -> Proposal:
    shown = list({each.evidence: each for each in alike}.values())[:EXAMPLES]
    lists = alike[0].detail.keys() & {"documents", "about"}
    detail = {**alike[0].detail, **{key: sorted({x for each in shown for x in each.detail[key]}) for key in lists}}
    return replace(alike[0], evidence=tuple(x for each in shown for x in each.evidence), detail=detail)


def _record(
    tx: Transaction, fresh: Mapping[str, tuple[Judgment, Verdict]], earlier: Mapping[str, Earlier], approver: str | None
) -> None:
    changed = [
        Outcome(judgment.submission, verdict.status, verdict.action, verdict.reason, judgment.unknown_name)
        for key, (judgment, verdict) in fresh.items()
        if key not in earlier or (earlier[key].action, earlier[key].reason) != (verdict.action, verdict.reason)
    ]
    triples.record(tx, changed)
    triples.wait(tx, fresh.keys(), [(item, key) for key, (_, verdict) in fresh.items() for item in verdict.review_ids])
    facts.add(
        tx, (_fact(judgment, verdict, approver) for judgment, verdict in fresh.values() if verdict.action == "STORE")
    )


def _fact(judgment: Judgment, verdict: Verdict, approver: str | None) -> dict[str, Any]:
    triple, ends = judgment.submission.triple, (judgment.meanings["subject"], judgment.meanings["object"])
    labels = {meaning.uri: meaning.candidates[0].label for meaning in ends}
    sources = ("valid_from", "valid_to", "document", "passage", "evidence", "extractor")
    return {name: getattr(triple, name) for name in sources} | {
        "subject": verdict.subject_uri,
        "predicate": verdict.predicate_uri,
        "object": verdict.object_uri,
        "datatype": ends[1].datatype,
        "subject_label": labels[verdict.subject_uri],
        "object_label": labels[verdict.object_uri],
        "approved_by": approver,
        "triple": triple.key,
    }
