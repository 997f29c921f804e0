"""A glossary of all that is easy to lose on the way out and in."""

AWKWARD = r"""
@prefix ex: <http://example.org/vocabulary#> .
:Sales a skos:Concept ; skos:prefLabel "매출"@ko, "sales"@en, "Umsatz"@de ;
    skos:altLabel "sales, net of tax"@en, "a|b"@en, "=SUM(A1)"@en, "two\nlines"@en, "untagged", "007"@en ;
    skos:hiddenLabel "매츨"@ko ;
    skos:definition "팔아서 번 \"돈\"\n둘째 줄"@ko, "Money; earned"@en ;
    skos:notation "S-1"^^ex:code .
ex:net a skos:Concept ; skos:prefLabel "net "@en-gb, "netto "@de ; skos:altLabel "no\u00A0break"@en, "e\u0301"@fr ;
    skos:definition "Spaced. "@en ; skos:broader :Sales, ex:money ; skos:related ex:old ;
    skos:exactMatch <http://example.org/other/net> .
ex:money a skos:Concept ; skos:prefLabel "sales"@en ; skos:broader <http://example.org/elsewhere> .
ex:old a skos:Concept ; owl:deprecated true ; dcterms:isReplacedBy ex:net .
:순이익 a skos:Concept ; skos:prefLabel "KPI"@ko ; :Drives :Sales .
:Drives a owl:ObjectProperty, owl:TransitiveProperty ; skos:prefLabel "drives"@en ; rdfs:range :Sales .
"""
