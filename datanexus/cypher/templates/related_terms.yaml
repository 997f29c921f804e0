id: RELATED_TERMS
description:
  ko: "{term}에 직접 이어진 용어를 찾았습니다."
  en: "The terms that are linked straight to {term}."
parameters:
  term: term
words:
  related: "{관련|연관|연결|관계|연계} [@done]|이어진|엮인|얽힌"
  linked: related|associated|connected|linked|tied|neighbouring|neighboring
phrasings:
  - ko: |
      <term> [와] @related {@things|키워드|것|게|건|거}
      <term> {연관어|관련어}
      <term> {와} {무엇|뭐|{어떤|무슨} @things} @related
    en: |
      @things {@linked|relate} {to|with} <term>
      {what|everything|anything|else} {@linked|relate} {to|with} <term>
      @linked @things {of|for|to} <term>
      <term> {@linked @things|@linked {to|with}|relate to}
      {neighbour|neighbor|see also|relation|relationship|link|connection} {of|for} <term:unbound>
  - loose: true
    ko: |
      <term> [와] @related <kind:class>
    en: |
      <kind:class> @linked {to|with} <term:unbound>
modifiers:
  - {ko: [직접], en: [directly, closely]}
cypher: |
  MATCH step = ({iri: $term})-[link:RelatedTo|IsA|PartOf|CalculatedFrom|own]-(found)
  WHERE found.iri <> $term AND found.kind <> 'literal'
  RETURN found, link AS relation, step
reply:
  ko: "{term}의 관련 용어: {found}"
  en: "Related to {term}: {found}"
nothing:
  ko: "{term}의 관련 용어가 기록되어 있지 않습니다."
  en: "Nothing is recorded as related to {term}."
suggest:
  ko: ["{first}의 정의는?", "{term}에서 {first}까지의 경로는?"]
  en: ["What does {first} mean?", "How is {term} connected to {first}?"]
offer:
  cues: [관련, 연관, 관계, 영향, related, connected, linked, affect, impact]
  ko: "{term}의 관련 용어는?"
  en: "What is related to {term}?"
example:
  question: 순매출과 관련된 용어는?
  expect: [객단가, 매출]
