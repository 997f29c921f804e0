"""A check tells whether a question asks for something that its plan does not do."""

from collections.abc import Callable

from datanexus.reader.decided import Decided

Check = Callable[[Decided], bool]
CHECKS: list[tuple[frozenset[str], Check]] = []


def check(*tags: str) -> Callable[[Check], Check]:
    """With tags, it runs only on a question that has a light word or an operator with one of them.

    A kind of token, such as "period" or "verb", serves as a tag too.
    """

    def enter(function: Check) -> Check:
        CHECKS.append((frozenset(tags), function))
        return function

    return enter
