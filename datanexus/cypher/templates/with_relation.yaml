id: WITH_RELATION
description:
  ko: "{term}에 직접 이어진 것을 찾았습니다."
  en: "What is linked straight to {term}."
parameters:
  term: term
  relation: relation
words:
  what: "@things|@where|조직|부서|팀|unit|team|department|<kind>"
phrasings:
  - loose: true
    ko: |
      <term> {이} {누가|어디서|어디가|@what {이}} <relation:reversed>
      <term> {이} [@what] <relation> [@what] [@where]
      <term> {을|에} [@what] <relation:reversed> [@what] [@where]
      {누가|@what {이}} <term> {을|에} <relation:reversed>
      <term> [@what] <relation:either> [@what] [@where]
    en: |
      [@what] <term> <relation> [@things|@where]
      [@what] <relation:reversed> <term>
      <relation:either> {of|for} <term>
cypher: |
  MATCH step = ({iri: $term})-[link:$relation]->(found)
  RETURN found, link AS relation, step
reply:
  ko: "{routes}"
  en: "{routes}"
nothing:
  ko: "{term}의 '{relation}' 관계가 기록되어 있지 않습니다."
  en: "No '{relation}' link of {term} is recorded."
suggest:
  ko: ["{first}의 정의는?", "{term}의 관련 용어는?"]
  en: ["What does {first} mean?", "What is related to {term}?"]
example:
  question: A공장의 소재지는?
  expect: [경기]
