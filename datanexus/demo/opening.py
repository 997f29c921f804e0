"""What the demo's ledger holds, and what it shows a newcomer."""

from datanexus.errors import NotFoundError
from datanexus.nexus import Nexus

USER = "demo"
SAMPLES = (
    "지난 달 VIP 고객의 순매출 합계는 얼마인가?",
    "Top 3 stores by net sales last year",
    "2025년 3월 기준 영업본부의 하위 조직은?",
    "A 공장 이슈가 B 제품 공급망에 미친 영향은?",
    "순매출은 총매출에서 무엇을 차감한 값인가?",
)


def fill_ledger(nexus: Nexus) -> None:
    """Adds the workspace's documents and triples. Doing it again changes nothing."""
    root = nexus.stores.root
    nexus.docs.add(root.glob("documents"))
    for path in sorted(root.glob("triples/*")):
        list(nexus.triples.submit_file(path))


def new_token(nexus: Nexus) -> str:
    """For a user who may do everything. Tokens from earlier runs stay valid."""
    try:
        return nexus.users.issue(USER).token
    except NotFoundError:
        return nexus.users.add(USER, "admin").token
