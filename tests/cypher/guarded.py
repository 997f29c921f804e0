"""A workspace in which one user may not see a store, a column and a document."""

from datanexus.answer.caller import Caller
from tests.cypher.asking import concepts

GUEST = Caller("guest", groups=("guests",))
SETTINGS = """\
language: en
policies:
  - {groups: [guests], hide: [Rent], hide_collections: [board], rows: [{attribute: City, values: [Seoul]}]}
"""
FILES = {
    "glossary": concepts(
        "Company", "Skunkworks", "Lab", "Kiosk", "Bakery", "Store", "StoreName", "City", "Cost", "Rent Cost"
    ),
    "bindings": """
        entities:
          Store:
            table: stores
            key: [name]
            name: StoreName
            attributes: {StoreName: name, City: city, Rent: {sql: secret_rent, type: number}}
    """,
    "data": """
        CREATE TABLE stores (name TEXT PRIMARY KEY, city TEXT, secret_rent INT);
        INSERT INTO stores VALUES ('Gangnam', 'Seoul', 1), ('Haeundae', 'Busan', 2);
    """,
}


def add_facts(nexus):
    nexus.docs.upload("plans.md", b"# Plans\n\nSkunkworks is part of Company.\n", "board")
    nexus.triples.extract()
    pairs = ["Lab Skunkworks", "Gangnam Company", "Haeundae Company", "Kiosk Haeundae", "Bakery Gangnam"]
    nexus.triples.submit({"subject": a, "predicate": "PartOf", "object": b} for a, b in map(str.split, pairs))
    return nexus
