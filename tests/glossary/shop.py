"""A small shop: 총매출 is 600, 반품 50, and one of its two customers is a VIP."""

GLOSSARY = """
# What the shop earns.
:Sales a skos:Concept ; skos:prefLabel "매출"@ko, "sales"@en ; skos:broader :Finance .
:Finance a skos:Concept ; skos:prefLabel "재무"@ko, "finance"@en .
:Growth a skos:Concept ; skos:prefLabel "성장"@ko, "growth"@en .
:GrossSales a skos:Concept ; skos:prefLabel "총매출"@ko, "gross sales"@en ; skos:broader :Sales .
:NetSales a skos:Concept ;
    skos:prefLabel "순매출"@ko, "net sales"@en ;
    skos:altLabel "실매출"@ko ;  # as the stores say it
    skos:definition "총매출에서 반품을 뺀 금액"@ko ;
    skos:broader :Sales .
:Returns a skos:Concept ; skos:prefLabel "반품액"@ko, "returns"@en ; skos:related :NetSales .
:Order a skos:Concept ; skos:prefLabel "주문"@ko, "order"@en .
:Customer a skos:Concept ; skos:prefLabel "고객"@ko, "customer"@en .
:Vip a skos:Concept ; skos:prefLabel "우수고객"@ko, "VIP customer"@en ; skos:broader :Customer .
:Grade a skos:Concept ; skos:prefLabel "등급"@ko, "grade"@en .
:Phone a skos:Concept ; skos:prefLabel "전화번호"@ko, "phone"@en .
"""
BINDINGS = """\
entities:
  Customer:
    table: customers
    key: [id]
    attributes:
      Grade: grade
      Phone: phone
  Order: {table: orders, key: [id]}
relationships:
  - {from: Order, to: Customer, columns: [customer]}
segments:
  Vip: {entity: Customer, where: "grade = 'V'"}
metrics:
  # Before tax.
  GrossSales: {entity: Order, sql: SUM(amount)}
  Returns: {entity: Order, sql: SUM(returned)}
  NetSales: {formula: GrossSales - Returns}
"""
DATA = """
CREATE TABLE customers (id INTEGER PRIMARY KEY, grade TEXT, phone TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER, payer INTEGER, amount INTEGER, returned INTEGER);
INSERT INTO customers VALUES (1, 'V', '010-1'), (2, 'N', '010-2');
INSERT INTO orders VALUES (1, 1, 2, 100, 0), (2, 1, 2, 200, 50), (3, 2, 1, 300, 0);
"""
SHOP = {"glossary": GLOSSARY, "bindings": BINDINGS, "data": DATA}
CRITICAL = """\
questions:
  - {id: net, question: 순매출 합계는?, type: validating, priority: critical, rows: [[550]]}
  - {id: gross, question: 총매출 합계는?, type: validating, rows: [[600]]}
"""
VERIFIED = """\
- {question: "순매출 합계는?", sql: SELECT MEASURE(NetSales) FROM semantic}
- {question: "총매출 합계는?", sql: SELECT MEASURE(GrossSales) FROM semantic}
- {question: "장부상 반품은?", sql: SELECT MEASURE(Returns) FROM semantic}
"""


def save_questions(root):
    (root / "competency_questions.yaml").write_text(CRITICAL, "utf-8")
    (root / "ontology/verified.yaml").write_text(VERIFIED, "utf-8")


def said(glossary):
    """Every statement, but for the bookkeeping of syncs."""
    return {
        (term.iri, each)
        for term in glossary
        for each in term.statements
        if not each[0].startswith("urn:datanexus:datahub")
    }
