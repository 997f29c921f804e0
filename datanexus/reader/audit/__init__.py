"""Last checks on a plan. Each tells whether the question asks for something that the plan does not do."""

from datanexus.reader.audit import fillers, scopes, speech, traces
from datanexus.reader.decided import Decided
from datanexus.reader.doubts import Unmet

CHECKS = (*speech.CHECKS, *traces.CHECKS, *scopes.CHECKS)


def audit(decided: Decided) -> None:
    of_fillers = (check for tag, check in fillers.CHECKS.items() if tag in decided.scene.said)
    for check in (*CHECKS, *of_fillers):
        if check(decided):
            raise Unmet(check.__name__.replace("_", " "))
