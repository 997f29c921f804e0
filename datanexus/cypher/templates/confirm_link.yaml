id: CONFIRM_LINK
description:
  ko: "{term}에서 {other}까지 그 관계가 이어지는지 찾았습니다."
  en: "Whether that link leads from {term} to {other}."
parameters:
  term: term
  other: term
  relation: {type: relation, default: [IsA, PartOf]}
words:
  so: 인가|인가요|이야|야|입니까|인지|이죠|이지|맞|맞습니까|에 해당 @done
  is: is|are|if|whether
phrasings:
  - yes_or_no: true
    with: {relation: IsA}
    ko: <term> {이|도} <other> {일종|한 종류|하위 개념} @so
    en: "@is <term> {a|an} {kind|type|sort|subtype|subclass|narrower term} of <other>"
  - yes_or_no: true
    loose: true
    ko: |
      <term:thing> {이|도} <other> {소속|산하|아래|밑|하위 조직} {@so|{에} {있|있습니까}}
      <term:thing> {이|도} <other> {에} {속하|속해|속합니까|{소속|포함} {되|돼|됩니까}}
    en: |
      @is <term:thing> {part of|under|below} <other>
      {do|does|if|whether} <term:thing> {belong to|report to|fall under|sit under|roll up to} <other>
  - yes_or_no: true
    loose: true
    with: {depth: 1}
    ko: <term> {이|도} <other> {을|에} <relation>
    en: "{@is|do|does} <term> <relation> <other>"
cypher: |
  MATCH path = ({iri: $term})-[:$relation*]->({iri: $other})
  RETURN path
reply:
  ko: "그렇습니다. {routes}"
  en: "Yes. {routes}"
nothing:
  ko: "{term}, {other} 사이에 그런 관계는 기록되어 있지 않습니다."
  en: "No such link between {term} and {other} is recorded."
suggest:
  ko: ["{term}의 관련 용어는?", "{term}에서 {other}까지의 경로는?"]
  en: ["What is related to {term}?", "How is {term} connected to {other}?"]
example:
  question: 서울영업팀은 영업본부 소속인가?
  expect: [수도권영업부]
