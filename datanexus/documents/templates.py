"""The structure templates: each is a walk along links from one passage."""

import re
from collections.abc import Callable, Iterator, Sequence

from datanexus.documents.library import Shelf
from datanexus.documents.links import CITING, Step, backward, onward, principal
from datanexus.documents.reading.intents import Template
from datanexus.documents.reading.matches import Match
from datanexus.documents.structure.numbering import parent_act
from datanexus.ontology.glossary import fold
from datanexus.ontology.passage import Passage, PassageKind, Relation

_NAMING: tuple[Relation, ...] = ("covers", "verifies", "mentions")
Direction = Callable[[Passage, tuple[Relation, ...], Shelf, str], Iterator[Step]]

ONE_STEP: dict[Template, tuple[Direction, tuple[Relation, ...], PassageKind | None]] = {
    "ARTICLE_CITES": (onward, CITING, None),
    "ARTICLE_CITED_BY": (backward, CITING, None),
    "ARTICLE_IMPLEMENTS": (onward, ("implements",), None),
    "ARTICLE_IMPLEMENTED_BY": (backward, ("implements",), None),
    "REQUIREMENT_PARENTS": (onward, ("covers",), None),
    "REQUIREMENT_CHILDREN": (backward, ("covers",), None),
    "REQUIREMENT_TESTS": (backward, ("verifies",), None),
    "TEST_REQUIREMENTS": (onward, ("verifies",), None),
    "COMPONENT_REQUIREMENTS": (backward, _NAMING, "requirement"),
    "COMPONENT_TESTS": (backward, _NAMING, "test"),
    "IDENTIFIER_MENTIONS": (onward, _NAMING, None),
    "IDENTIFIER_MENTIONED_BY": (backward, _NAMING, None),
}
BOTH_WAYS: dict[Template, tuple[Template, Template]] = {
    "ARTICLE_RELATED": ("ARTICLE_CITES", "ARTICLE_CITED_BY"),
    "REQUIREMENT_RELATED": ("IDENTIFIER_MENTIONS", "IDENTIFIER_MENTIONED_BY"),
}
THEN_TESTS: dict[Template, Template] = {
    "CHILDREN_TESTS": "REQUIREMENT_DECOMPOSITION",
    "PARENTS_TESTS": "REQUIREMENT_PARENTS",
}
_PUNISHES = re.compile(r"(?:징역|금고|벌금|과료|과태료)[에를] (?:처|부과)|(?:과징금|이행강제금)을 부과")
_APART_FROM = re.compile(r"(?<![가-힣])(?:이?외[의에]|제외|말고|빼고)|other than|outside|except")
_COMPONENTS = re.compile(r"components|컴포넌트|구성 ?요소", re.IGNORECASE)


def walk(template: Template, passage: Passage, shelf: Shelf, provision: str = "") -> list[Step]:
    if template in BOTH_WAYS:
        both = (step for each in BOTH_WAYS[template] for step in walk(each, passage, shelf, provision))
        return [step for step in both if not step.reached or step.reached.kind == passage.kind]
    if template in THEN_TESTS:
        return _with_tests([], walk(THEN_TESTS[template], passage, shelf), shelf)
    if template == "ARTICLE_PENALTIES":
        citing = walk("ARTICLE_CITED_BY", passage, shelf, provision)
        return [step for step in citing if step.reached and punishes(step.reached)]
    if template == "REQUIREMENT_DECOMPOSITION":
        return _repeated("REQUIREMENT_CHILDREN", passage, shelf)
    if template == "REQUIREMENT_TRACE":
        below = _repeated("REQUIREMENT_CHILDREN", passage, shelf)
        return _repeated("REQUIREMENT_PARENTS", passage, shelf) + _with_tests([passage], below, shelf)
    direction, relations, kind = ONE_STEP[template]
    steps = direction(passage, relations, shelf, provision)
    return [step for step in steps if not kind or (step.reached and step.reached.kind == kind)]


def punishes(article: Passage) -> bool:
    return bool(_PUNISHES.search(article.text))


def in_scope(step: Step, match: Match) -> bool:
    """Whether the step ends in the statutes that the question limits it to, if it does."""
    if not step.link.statute:
        only_components = match.template_id == "IDENTIFIER_MENTIONS" and _COMPONENTS.search(match.frame)
        return not only_components or bool(step.reached and step.reached.kind == "component")
    home, reached = fold(step.origin.document), fold(step.reached.document) if step.reached else step.link.statute
    if match.among:
        return (reached in map(fold, match.among)) != bool(_APART_FROM.search(match.frame))
    if ranks := [
        rank
        for rank, said in (("시행령", "시행 ?령|대통령령|decree"), ("규칙", "시행 ?규칙|부령"))
        if re.search(said, match.frame)
    ]:
        return reached.endswith(tuple(ranks))
    if re.search(r"(?<![가-힣])(?:같은|동|이|본) ?(?:법|영)|same (?:act|law|statute)", match.frame):
        return reached == home
    if re.search(r"(?:다른|타) ?법|other (?:act|law|statute)", match.frame):
        return reached != home
    return (
        reached == parent_act(home)
        or parent_act(home) == home
        or not re.search(r"모법|법률|(?<![가-힣])법 ?(?:조|의|몇)", match.frame)
    )


def unlinked(kind: PassageKind, component: Passage | None, shelf: Shelf) -> list[Passage]:
    """Requirements that no test verifies, or tests that verify nothing and are no step of one that does."""
    links = [link for _, link in shelf.links_of("verifies") if link.source in shelf.defined]
    if kind == "test":
        linked = {link.source for link in links}
        linked |= {key for key in shelf.defined if key.rpartition(".")[0] in linked}
    else:
        linked = {link.first for link in links}
    named = (step.reached for step in backward(component, _NAMING, shelf)) if component else shelf.of_kind(kind)
    return principal((each for each in named if each and each.kind == kind and each.key not in linked), shelf)


def _with_tests(starts: Sequence[Passage], steps: list[Step], shelf: Shelf) -> list[Step]:
    requirements = principal([*starts, *(step.reached for step in steps if step.reached)], shelf)
    return steps + [step for each in requirements for step in walk("REQUIREMENT_TESTS", each, shelf)]


def _repeated(template: Template, start: Passage, shelf: Shelf) -> list[Step]:
    steps: list[Step] = []
    frontier, seen = [start], {start.key}
    for passage in frontier:
        for step in walk(template, passage, shelf):
            steps.append(step)
            if step.reached and step.reached.key not in seen:
                seen.add(step.reached.key)
                frontier.append(step.reached)
    return steps
