"""Which structure template a question asks for. In the text, `@` stands for the article or identifier."""

import re
from collections.abc import Set
from typing import Literal

from datanexus.documents.reading.cues import cues_in
from datanexus.ontology.passage import PassageKind

Template = Literal[
    "DOCUMENT_LOOKUP",
    "ARTICLE_CITES",
    "ARTICLE_CITED_BY",
    "ARTICLE_IMPLEMENTS",
    "ARTICLE_IMPLEMENTED_BY",
    "ARTICLE_RELATED",
    "ARTICLE_PENALTIES",
    "REQUIREMENT_TRACE",
    "REQUIREMENT_PARENTS",
    "REQUIREMENT_CHILDREN",
    "REQUIREMENT_DECOMPOSITION",
    "REQUIREMENT_RELATED",
    "REQUIREMENT_TESTS",
    "TEST_REQUIREMENTS",
    "COMPONENT_REQUIREMENTS",
    "COMPONENT_TESTS",
    "CHILDREN_TESTS",
    "PARENTS_TESTS",
    "UNVERIFIED_REQUIREMENTS",
    "UNLINKED_TESTS",
    "IDENTIFIER_MENTIONS",
    "IDENTIFIER_MENTIONED_BY",
]

_NAMES_ITS_KIND = re.compile(
    r"(?:test case|test|requirement|시험|테스트(?: ?케이스)?|요구 ?사항) ?@"
    r"|@ ?(?:시험|테스트|요구 ?사항)(?=[은는이가을를의에])",
    re.IGNORECASE,
)
_ASKS_ARTICLES = re.compile(
    r"@ ?(?:[이가을를]|에서?) (?:\S+ ){0,2}?(?P<verb>\S+[는한된온]) (?:(?:다른|같은|동|타|법) ?)*(?:조문|조항)"
)
"""Articles that stand in some relation to `@`, whatever the verb."""
_ASKS_REQUIREMENTS = re.compile(
    r"\b(?:which|what) (?:[\w-]+ ){0,2}requirements? (?P<verb>(?:(?:do|does|is|are) @ )?\w+)"
    r"|@ ?(?:[이가을를]|에서?) (?:\S+ )?(?P<korean>\S+[는한된온]) (?:다른 )?요구",
    re.IGNORECASE,
)
_STATES = re.compile(
    r"is|are|has|.*\b(?:say|mean|state|impose|define|specify)s?|\S*(?:말|뜻|의미|정|요구|포함|속)(?:하는|한|된)"
)
"""Verbs by which a passage has its own content."""
_ASKS_CONTENT = re.compile(
    r"검증 ?(?:방법|방식|수준)|절차|기대 ?결과|목적"
    r"|\b(?:verification (?:method|level)|procedure|steps|expected|purpose)",
    re.IGNORECASE,
)
"""A field of the record itself, though its name may sound like a link."""
_OBLIGATION = re.compile(
    r"\b(?:must|shall|should|required?|allowed|(?:ha[sv]e?|needs?) to)\b|야 ?[하되합됩해돼]", re.IGNORECASE
)
_NEGATED = re.compile(
    r"지 않[는은] (?:\S+ )?(?:조|규정|요구|시험|테스트)|^(?:which|what|list|show)\b.*(?:\bnot|n't|never)\b",
    re.IGNORECASE,
)
_NEIGHBOUR = re.compile(r"@의? ?(?:바로 )?(?:앞|뒤|다음|이전|직전) ?조|\b(?:before|after|follow(?:s|ing)|preced\w+) @")
_EVERY = re.compile(
    r"\bboth\b|\bin common\b|공통|둘 다|동시에|@[을를] (?:모두|다|함께) (?!알려|찾|보여)", re.IGNORECASE
)
_ASKS_TESTS = re.compile(
    r"^(?:which|what|list|show|find|are there)?(?: the| all| any)* ?tests?\b(?! coverage)"
    r"|[없않된][는은]? (?:시험|테스트)(?!.*요구)",
    re.IGNORECASE,
)
_PASSIVE = re.compile(r"[^\W\d]*? ?(?:되|된|돼|됐|됩|받|당)|\w*ed\b")


def article_template(text: str, subordinate: bool) -> Template:
    cues = cues_in(text)
    if "cite" in cues:
        return "ARTICLE_CITES" if _acts(text, cues["cite"]) else "ARTICLE_CITED_BY"
    if "implement" in cues or (subordinate and "basis" in cues):
        passive = "implement" in cues and text.isascii() and not _acts(text, cues["implement"])
        lower = passive or re.search(r"규칙|부령|하위|@[을를]", text)
        return "ARTICLE_IMPLEMENTS" if subordinate and not lower else "ARTICLE_IMPLEMENTED_BY"
    if "penalty" in cues and re.search(r"위반|어기|어긴|어겼|violat|breach|break", text, re.IGNORECASE):
        return "ARTICLE_PENALTIES"
    if "related" in cues and re.search(
        r"조문|조항|규정|articles|provisions", text[cues["related"].end() :] + text[:15]
    ):
        return "ARTICLE_RELATED"
    if (asked := _ASKS_ARTICLES.search(text)) and not _STATES.fullmatch(asked["verb"]):
        acts = re.search("@ ?[이가]", text) and not re.search("나오|나온|등장|[되된]", asked["verb"])
        return "ARTICLE_CITES" if acts or re.search("@ ?에", text) else "ARTICLE_CITED_BY"
    return "DOCUMENT_LOOKUP"


def identifier_template(text: str, kind: PassageKind) -> Template:
    text = _NAMES_ITS_KIND.sub("@", text)
    cues = cues_in(text)
    if kind == "component":
        wanted: dict[str, Template] = {"test": "COMPONENT_TESTS", "requirement": "COMPONENT_REQUIREMENTS"}
        return next((template for cue, template in wanted.items() if cue in cues), "DOCUMENT_LOOKUP")
    if _ASKS_CONTENT.search(text) and ("requirement" if kind == "test" else "test") not in cues:
        return "DOCUMENT_LOOKUP"
    if kind == "test" and (cues.keys() & {"requirement", "cover", "verify", "trace"} or re.search(r"@ test", text)):
        return "TEST_REQUIREMENTS"
    if kind == "requirement" and (template := _requirement_template(text, cues)):
        return template
    if "cite" in cues:
        return "IDENTIFIER_MENTIONS" if _acts(text, cues["cite"]) else "IDENTIFIER_MENTIONED_BY"
    return "DOCUMENT_LOOKUP"


def wanted_kind(text: str) -> PassageKind | None:
    """What a question that names no identifier looks for first."""
    cues = cues_in(text)
    if "requirement" in cues or _OBLIGATION.search(text):
        return "requirement"
    return "test" if "test" in cues else None


def unlinked_template(text: str) -> Template | None:
    cues = cues_in(text)
    testing = cues.keys() & {"test", "verify", "cover"} or re.search(r"(?i)\bun(?:tested|verified|covered)", text)
    if not testing or not {"lack", "requirement"} <= cues.keys():
        return None
    return "UNLINKED_TESTS" if _ASKS_TESTS.search(text) else "UNVERIFIED_REQUIREMENTS"


def is_unanswerable(template: Template, text: str) -> bool:
    """The template would give the opposite of what is asked, or the passage itself for its neighbour."""
    if template == "DOCUMENT_LOOKUP":
        return bool(_NEIGHBOUR.search(text))
    return template not in ("UNVERIFIED_REQUIREMENTS", "UNLINKED_TESTS") and bool(_NEGATED.search(text))


def asks_shared(text: str) -> bool:
    """Whether only what is linked to every reference is wanted."""
    return bool(_EVERY.search(text))


def _requirement_template(text: str, cues: dict[str, re.Match[str]]) -> Template | None:
    if "trace" in cues or {"parent", "child"} <= cues.keys():
        return "REQUIREMENT_TRACE"
    if cues.keys() & {"test", "verify"}:
        return _tests_template(text, cues.keys())
    if "decompose" in cues:
        return "REQUIREMENT_DECOMPOSITION"
    if "derive" in cues and not cues.keys() & {"parent", "child"}:
        origin = re.search(r"(?:from|to) @|@ ?(?:에서|으?로부터|에게서|을|를)|@ ?의? ?(?:파생|도출)", text)
        return "REQUIREMENT_CHILDREN" if origin else "REQUIREMENT_PARENTS"
    if "child" in cues or re.search(r"@(?: as| (?:in|under) (?:their|the)|[을를] 상위)", text):
        return "REQUIREMENT_CHILDREN"
    if "parent" in cues:
        return "REQUIREMENT_PARENTS"
    if "cover" in cues:
        return "REQUIREMENT_PARENTS" if _acts(text, cues["cover"]) else "REQUIREMENT_CHILDREN"
    if {"related", "requirement"} <= cues.keys():
        return "REQUIREMENT_RELATED"
    if "cite" not in cues and (asked := _ASKS_REQUIREMENTS.search(text)):
        if _STATES.fullmatch(asked["verb"] or asked["korean"]):
            return None
        subject = "@" in (asked["verb"] or "") or re.search("@ ?[이가]", text)
        return "REQUIREMENT_PARENTS" if subject else "REQUIREMENT_CHILDREN"
    return None


def _tests_template(text: str, cues: Set[str]) -> Template:
    """The tests of `@`, of the requirements that it leads to, or both."""
    if not cues & {"parent", "child", "decompose"} and not {"derive", "requirement"} <= cues:
        return "REQUIREMENT_TESTS"
    if re.search(r"(?:of|from|under) @|@(?:의|에서)? (?:[상하]위|파생|부모|자식)", text):
        return "PARENTS_TESTS" if "parent" in cues else "CHILDREN_TESTS"
    return "REQUIREMENT_TRACE" if re.search(r"\band\b|[와과] |및", text) else "REQUIREMENT_TESTS"


def _acts(text: str, verb: re.Match[str]) -> bool:
    """Whether `@` does the citing or covering: by its particle in Korean, and by word order in English."""
    at = text.find("@")
    passive = bool(_PASSIVE.match(text, verb.end()))
    if verb[0].isascii():
        if at > verb.start():
            return bool(re.search(r"\b(?:by|in|from|within)\b", text[verb.end() : at]))
        return not (passive and re.search(r"\b(?:is|are|was|been|gets?)\b", text[: verb.start()]))
    particle = text[text.rfind("@") + 1 :].lstrip()
    if particle.startswith(("을", "를")) or re.search("[피역]$", text[: verb.start()]):
        return False
    return particle.startswith("에") or not (passive or "어디" in text)
