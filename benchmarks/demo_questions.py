"""A wide mix of questions that the demo answers without a model."""

from itertools import product

_KOREAN = (
    ("어제", "지난 주", "지난 달", "지난 분기", "올해"),
    ("", "지역별", "부서별", "매장별", "카테고리별", "VIP 고객의", "서울 지역", "온라인 주문의"),
    ("순매출", "총매출", "판매 수량", "매출원가"),
)
_ENGLISH = (
    ("net sales", "gross sales", "units sold", "discounts"),
    ("", "by region", "by store", "by channel", "by product", "by customer grade", "in Busan"),
    ("yesterday", "last week", "last month", "last quarter", "last year"),
)
_RANKED = (
    ("top 5",),
    ("stores", "products", "customers"),
    ("by net sales", "by gross sales"),
    ("last month", "this year"),
)
_TRENDS = (("월별", "분기별"), ("순매출", "주문 건수", "반품 건수"), ("추이",))
_TERMS = (
    (
        "영업본부의 하위 조직은?",
        "매출의 하위 개념들",
        "순매출의 상위 개념들",
        "VIP 고객의 정의 조건은?",
        "순매출의 정의는?",
    ),
)
_TERMS_IN_ENGLISH = (("What does",), ("net sales", "gross sales", "VIP customer", "valid order", "stock"), ("mean?",))


def _worded(*patterns: tuple[tuple[str, ...], ...]) -> list[str]:
    return [" ".join(filter(None, words)) for pattern in patterns for words in product(*pattern)]


ABOUT_DATA = _worded(_KOREAN, _ENGLISH, _RANKED, _TRENDS)
ABOUT_TERMS = _worded(_TERMS, _TERMS_IN_ENGLISH)
