id: CONTRAST
description:
  ko: "용어집에 적힌 {term}, {other}의 정의입니다."
  en: "The glossary's definitions of {term} and {other}."
parameters:
  term: {type: term, sure_if: defined}
  other: {type: term, sure_if: defined}
words:
  differs: "{어떻게|무엇이|뭐가} {달라|다르|다른|다릅니까}"
  one: <term:segment>|<term:unbound>
  another: <other:segment>|<other:unbound>
phrasings:
  # Of two metrics, "the difference" is a figure.
  ko: |
    @one {와} @another {차이|다른 점}
    {@one|<term:metric>} {와|이} {@another|<other:metric>} [와] {@differs|{개념|정의|의미} {차이|차이점}|차이점}
  en: |
    difference between @one and @another
    how {@one|<term:metric>} {{differ|different} from {@another|<other:metric>}|and {@another|<other:metric>} {differ|different}}
cypher: |
  MATCH (found) WHERE found.iri = $term OR found.iri = $other
  RETURN found, found.definition AS definition, coalesce(found.formula, found.condition) AS rule
columns:
  rule: {ko: 산식 또는 조건, en: formula or condition}
reply:
  ko: "{term}, {other}의 정의를 나란히 놓았습니다."
  en: "The definitions of {term} and {other}, side by side."
suggest:
  ko: ["{term}의 사용처는?", "{other}의 사용처는?"]
  en: ["Where is {term} used?", "Where is {other} used?"]
example:
  question: VIP고객과 일반고객의 차이는?
  expect: ["GRADE_CD = 'V'", "GRADE_CD = 'R'"]
