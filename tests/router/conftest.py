import pytest

GLOSSARY = """
:Order a skos:Concept ; skos:prefLabel "주문"@ko, "order"@en .
:OrderDate a skos:Concept ; skos:prefLabel "주문일"@ko, "order date"@en .
:Gross a skos:Concept ; skos:prefLabel "총매출"@ko, "gross sales"@en .
:Refunds a skos:Concept ; skos:prefLabel "반품"@ko, "refunds"@en .
:Discounts a skos:Concept ; skos:prefLabel "할인"@ko, "discounts"@en .
:Net a skos:Concept ; skos:prefLabel "순매출"@ko, "net sales"@en ;
    skos:definition "총매출에서 반품과 할인을 뺀 금액"@ko, "Gross sales less refunds and discounts"@en .
:Dormant a skos:Concept ; skos:prefLabel "휴면고객"@ko ; skos:definition "마지막 주문 뒤 180일이 지난 고객"@ko .
:Plant a skos:Concept ; skos:prefLabel "제1공장"@ko ; skos:definition "가장 오래된 공장"@ko .
:East a skos:Concept ; skos:prefLabel "동부"@ko .
:West a skos:Concept ; skos:prefLabel "서부"@ko .
:LocatedIn a owl:ObjectProperty, owl:FunctionalProperty ; skos:prefLabel "소재지"@ko .
"""
BINDINGS = """
entities:
  Order: {table: orders, key: [id], time: OrderDate, attributes: {OrderDate: {sql: day, type: date}}}
metrics:
  Gross: {entity: Order, sql: SUM(gross), unit: KRW}
  Refunds: {entity: Order, sql: SUM(refund), unit: KRW}
  Discounts: {entity: Order, sql: SUM(discount), unit: KRW}
  Net: {formula: Gross - Refunds - Discounts, unit: KRW}
"""
DATA = """
CREATE TABLE orders (id INTEGER PRIMARY KEY, day DATE, gross INTEGER, refund INTEGER, discount INTEGER);
INSERT INTO orders VALUES (1, '2025-06-01', 52000000, 1000000, 660000), (2, '2026-02-10', 900, 100, 50), (3, '2026-03-02', 7, 0, 0);
"""


@pytest.fixture
def company(open_workspace):
    """Takes the text of documents by name, and gives the open workspace."""

    def opened(settings="", **documents):
        nexus = open_workspace(glossary=GLOSSARY, bindings=BINDINGS, data=DATA, settings=f"language: ko\n{settings}")
        for name, text in documents.items():
            path = nexus.stores.root / f"{name}.md"
            path.write_text(f"# {name}\n\n{text}\n", "utf-8")
            list(nexus.docs.add([path]))
        return nexus

    return opened
