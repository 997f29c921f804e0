id: OWNER
description:
  ko: "용어집에 적힌 {term}의 담당입니다."
  en: "Who the glossary says owns {term}."
parameters:
  term: term
words:
  owner: 담당|담당자|담당 부서|담당 팀|책임자|오너|소유자|owner|steward|data owner|data steward
  own: 담당 @done|관리 @done|own|maintain|responsible for|in charge of
phrasings:
  - ko: |
      <term> {@called|정의} {@owner|@own}
    en: |
      {@own|@owner of} {<term> {@called|definition}|{@called|definition of} <term>|<term:metric>}
  - loose: true
    ko: |
      <term:metric> {@owner|@own}
cypher: |
  MATCH (found {iri: $term})
  WHERE found.owner IS NOT NULL
  RETURN found, found.owner AS owner
reply:
  ko: "{term}의 담당: {owner}"
  en: "Owner of {term}: {owner}"
nothing:
  ko: "용어집에 {term}의 담당이 적혀 있지 않습니다."
  en: "The glossary names no owner of {term}."
suggest:
  ko: "{term}의 정의는?"
  en: "What does {term} mean?"
example:
  question: 순매출 지표는 누가 관리하나요?
  expect: [재무팀]
