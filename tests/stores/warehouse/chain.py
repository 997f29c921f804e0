"""A small chain of stores, for the tests of the gate, its policies and the server."""

from datanexus.answer.caller import Caller

BINDINGS = """
entities:
  Store:
    table: stores
    key: [id]
    name: StoreName
    attributes: {StoreName: name, Region: region}
  Clerk:
    table: clerks
    key: [id]
    name: ClerkName
    attributes: {ClerkName: name, Phone: {sql: phone, personal: true}, Salary: {sql: salary, type: number}}
  Sale:
    table: sales
    key: [id]
    time: SaleDate
    where: deleted = 0
    attributes: {SaleDate: {sql: sold_on, type: date}, Amount: {sql: amount, type: number}}
  Refund:
    table: refunds
    key: [id]
    attributes: {RefundAmount: {sql: amount, type: number}}
relationships:
  - {from: Clerk, to: Store, columns: [store_id]}
  - {from: Sale, to: Store, columns: [store_id]}
  - {from: Refund, to: Sale, columns: [sale_id]}
segments:
  WellPaid: {entity: Clerk, where: salary > 150}
  NorthernStore: {entity: Store, where: "region = 'north'"}
metrics:
  Revenue: {entity: Sale, sql: SUM(amount)}
  Payroll: {entity: Clerk, sql: SUM(salary)}
  PayrollShare: {formula: Payroll / Revenue}
"""
GLOSSARY = "\n".join(
    f':{term} a skos:Concept ; skos:prefLabel "{label}"@en .'
    for term, label in {
        "Store": "store", "StoreName": "store name", "Region": "region", "Clerk": "clerk", "ClerkName": "clerk name",
        "Phone": "phone", "Salary": "salary", "Sale": "sale", "SaleDate": "sale date", "Amount": "amount",
        "Refund": "refund", "RefundAmount": "refund amount", "WellPaid": "well paid clerk", "Revenue": "revenue",
        "NorthernStore": "northern store", "Payroll": "payroll", "PayrollShare": "payroll share",
    }.items()
)  # fmt: skip
SCHEMA = """
CREATE TABLE stores (id INTEGER, name VARCHAR(40), region VARCHAR(40), alarm_code VARCHAR(40));
CREATE TABLE clerks (id INTEGER PRIMARY KEY, store_id INTEGER, name VARCHAR(40), phone VARCHAR(40), salary INTEGER);
CREATE TABLE sales (id INTEGER PRIMARY KEY, store_id INTEGER, sold_on DATE, amount DECIMAL(10, 2), deleted INTEGER);
CREATE TABLE refunds (id INTEGER PRIMARY KEY, sale_id INTEGER, amount INTEGER);
CREATE TABLE secrets (word VARCHAR(40));
"""
DATA = f"""{SCHEMA}
INSERT INTO stores VALUES (1, 'Harbour', 'north', 'a1'), (2, 'Zanzibar', 'south', 'b2');
INSERT INTO clerks VALUES (1, 1, 'Ada', '555-0101', 100), (2, 2, 'Quentin', '555-0202', 200);
INSERT INTO sales VALUES (1, 1, '2026-01-05', 10.5, 0), (2, 2, '2026-01-06', 700, 0), (3, 1, '2026-01-07', 9000, 1),
    (4, NULL, '2026-01-08', 30, 0);
INSERT INTO refunds VALUES (1, 1, 1), (2, 2, 20);
INSERT INTO secrets VALUES ('swordfish');
"""
POLICIES = """
policies:
  - groups: [field]
    rows: [{attribute: Region, user_attribute: region}]
    hide: [Salary]
    hide_collections: [board]
    contact: data@example.com
  - groups: [hr]
    reveal: [Phone]
"""
CHAIN = {"glossary": GLOSSARY, "bindings": BINDINGS, "data": DATA, "settings": "language: en\n" + POLICIES}
NORTH = Caller("nora", groups=("field",), attributes={"region": ("north",)})
