"""A workspace small enough to work out by hand."""

import json

from tests.workspaces import write_workspace

GLOSSARY = """
:Store a skos:Concept ; skos:prefLabel "store"@en .
:StoreName a skos:Concept ; skos:prefLabel "store name"@en .
:Order a skos:Concept ; skos:prefLabel "order"@en .
:OrderDate a skos:Concept ; skos:prefLabel "order date"@en .
:BigOrder a skos:Concept ; skos:prefLabel "big order"@en ; skos:broader :Order ; skos:definition "An order of 20 or more"@en .
:Sales a skos:Concept ; skos:prefLabel "sales"@en ; skos:definition "The amount of all orders"@en .
"""
BINDINGS = """
entities:
  Store: {table: stores, key: [id], name: StoreName, attributes: {StoreName: name}}
  Order: {table: orders, key: [id], time: OrderDate, attributes: {OrderDate: {sql: day, type: date}}}
relationships:
  - {from: Order, to: Store, columns: [store]}
segments:
  BigOrder: {entity: Order, where: amount >= 20}
metrics:
  Sales: {entity: Order, sql: SUM(amount)}
"""
DATA = """
CREATE TABLE stores (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, store INTEGER, day DATE, amount INTEGER);
INSERT INTO stores VALUES (1, 'Harbour'), (2, 'Uptown');
INSERT INTO orders VALUES (1, 1, '2026-01-10', 10), (2, 1, '2026-02-10', 20), (3, 2, '2026-02-20', 30);
"""


def write_shop(root, settings=""):
    return write_workspace(root, glossary=GLOSSARY, bindings=BINDINGS, data=DATA, settings=f"language: en\n{settings}")


def write_cases(root, *cases):
    path = root / "cases.jsonl"
    path.write_text("\n".join(map(json.dumps, cases)), "utf-8")
    return path
