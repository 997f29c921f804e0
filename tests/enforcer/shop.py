"""A small workspace on which triples are judged."""

GLOSSARY = """
:매출 a skos:Concept ; skos:prefLabel "매출"@ko, "sales"@en .
:총매출 a skos:Concept ; skos:prefLabel "총매출"@ko ; skos:broader :매출 .
:순매출 a skos:Concept ; skos:prefLabel "순매출"@ko ; skos:altLabel "Net Sales"@en .
:Returns a skos:Concept ; skos:prefLabel "반품"@ko .
:Postage a skos:Concept ; skos:prefLabel "우편료"@ko .
:Turnover a skos:Concept ; skos:prefLabel "매상고"@ko ; owl:deprecated true ; dcterms:isReplacedBy :매출 .
:Toll a skos:Concept ; skos:prefLabel "통행세"@ko ; owl:deprecated true .
:Unit a skos:Concept ; skos:prefLabel "조직"@ko ; owl:disjointWith :Region .
:Team a skos:Concept ; skos:prefLabel "팀"@ko ; skos:broader :Unit .
:North a skos:Concept ; skos:prefLabel "북부영업팀"@ko ; skos:broader :Team .
:South a skos:Concept ; skos:prefLabel "남부영업팀"@ko ; skos:broader :Team ; :BasedIn :Busan .
:Hub a skos:Concept ; skos:prefLabel "중앙물류팀"@ko ; skos:altLabel "센터"@ko ; skos:broader :Team .
:Region a skos:Concept ; skos:prefLabel "지역"@ko .
:Seoul a skos:Concept ; skos:prefLabel "서울"@ko ; skos:altLabel "센터"@ko ; skos:broader :Region .
:Busan a skos:Concept ; skos:prefLabel "부산"@ko ; skos:broader :Region .
:Store a skos:Concept ; skos:prefLabel "매장"@ko .
:StoreName a skos:Concept ; skos:prefLabel "매장명"@ko .
:Runs a owl:ObjectProperty ;
    skos:prefLabel "운영"@ko ; skos:altLabel "runs"@en ; rdfs:domain :Unit ; rdfs:range :Store .
:RunBy a owl:ObjectProperty ; skos:prefLabel "운영 주체"@ko ; owl:inverseOf :Runs .
:BasedIn a owl:ObjectProperty, owl:FunctionalProperty ; skos:prefLabel "소재지"@ko ; rdfs:range :Region .
:Budget a owl:DatatypeProperty, owl:FunctionalProperty ; skos:prefLabel "예산"@ko ; rdfs:range xsd:integer .
"""
BINDINGS = """
entities:
  Store: {table: store, key: [id], name: StoreName, attributes: {StoreName: name}}
metrics:
  총매출: {entity: Store, sql: SUM(gross)}
  Returns: {entity: Store, sql: SUM(returned)}
  Postage: {entity: Store, sql: SUM(postage)}
  순매출: {formula: 총매출 - Returns}
"""
DATA = """
CREATE TABLE store (id INTEGER PRIMARY KEY, name TEXT, gross INT, returned INT, postage INT);
INSERT INTO store VALUES (1, '강남점', 100, 10, 1), (2, '역전점', 50, 5, 1), (3, '역전점', 20, 0, 1);
"""
FILES = {"glossary": GLOSSARY, "bindings": BINDINGS, "data": DATA}
URN = "urn:li:glossaryTerm:"


def triple(text, **more):
    return dict(zip(("subject", "predicate", "object"), text.split(" | "), strict=True)) | more


def submit(nexus, text, **more):
    return nexus.triples.submit([triple(text, **more)])[0]
