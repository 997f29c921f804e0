id: OTHER_NAMES
description:
  ko: "용어집에 적힌 {term}의 모든 이름입니다."
  en: "Every name that the glossary gives {term}."
parameters:
  term: term
phrasings:
  ko: |
    <term> {동의어|유의어|같은 말|다른 말|다른 표현|다른 용어}
    <term> {다른 말|다른 이름|영어|영문|한국어|한글} {로} [{뭐라고|뭐라} {하|해|합니까|부르|불러}]
  en: |
    {synonym|another {word|term|name}|other {word|term|name}|alternative {word|term|name|label}} {of|for} <term>
    <term> {synonym|also {called|known as}|called in {korean|english}}
cypher: |
  MATCH (found {iri: $term})
  RETURN found, found.labels AS labels
reply:
  ko: "{term}의 이름: {labels}"
  en: "Names of {term}: {labels}"
suggest:
  ko: "{term}의 정의는?"
  en: "What does {term} mean?"
example:
  question: 고객의 동의어는?
  expect: [고객]
