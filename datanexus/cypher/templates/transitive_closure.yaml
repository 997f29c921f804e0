id: TRANSITIVE_CLOSURE
description:
  ko: "{term}에서 여러 단계를 거쳐 닿는 것을 모두 찾았습니다."
  en: "Everything that is reached from {term}, in any number of steps."
parameters:
  term: term
  relation: {type: relation, default: own}
words:
  what: "@things|범위|<kind>"
  onward: 직간접적으로|직간접|직접 간접|간접적으로|연쇄적으로|전이적으로|재귀적으로|directly or indirectly|directly and indirectly|indirectly|transitively|recursively|ultimately|eventually
  when: "{if|when} <term:thing> {@stops|@trouble}|{if|when} @trouble {at|in|with} <term:thing>"
phrasings:
  - with: {relation: influence}
    ko: |
      <term:thing> {이} [@onward] [@where|@what] @effect @gives [@what] [@where]
      <term:thing> @trouble [@onward] [@where|@what] @effect [@gives|받] [@what] [@where]
      <term:thing> {@trouble @happens|@stops} [@where|@what] [@effect [@gives|받]] [@what] [@where]
      <term:thing> @effect {범위|분석}
      <term:thing> {의|에|로|에서|때문에} @effect {받} [@what] [@where]
      <term:thing> {파급 효과|파급 범위|여파|다운스트림}
    en: |
      [@what] [@would] [@trouble {at|in|of|with}] <term:thing> [@trouble] [@onward] @affect [@onward]
      [@what] [@would] [@onward] @affected [@onward] {by [@trouble {at|in|of|with}] <term:thing> [@trouble]|@when} [@onward]
      {happen|break} @when
      @when [@what] [@would] @affected
      [@what] downstream {of|from} <term:thing>
      {downstream impact|downstream effect|knock on effect|ripple effect|blast radius} of [@trouble {at|in|of|with}] <term:thing> [@trouble]
      {impact|effect} of {<term:unbound> [@trouble]|@trouble {at|in|of|with} <term:thing>}
  - with: {relation: ~influence}
    ko: |
      <term:thing> {에} [@onward] @effect @gives [@what|요인] [@where]
      <term:thing> {이} {@where|무엇|뭐|{어떤|어느} @what} @effect {받}
      <term:thing> {업스트림}
    en: |
      [@what] [@would] [@onward] @affect <term:thing> [@onward]
      [@what] <term:thing> [@onward] @affected by
      [@what] upstream {of|from} <term:thing>
  - ko: |
      <term> {에서} [@onward] {도달|닿|이어지|이어진|연결 @done} [@done|할 수|가능한|수] [@what]
      <term> [와] {연결 @done|이어진} [@what] {간접} [연결|관계] {까지|포함}
      <term> [와] @onward {연결 @done|이어지|이어진} [@what]
      <term> [<relation> [관계]] {전이 폐쇄|전이적 폐쇄|전이 폐포|추이적 폐포|전이 관계|전이적 관계}
      <term> {이} @onward <relation> [@what]
      <term> {을} @onward <relation:reversed> [@what]
    en: |
      [@what] [@would] {reachable|reached} from <term> [{by|via|through|along|over} <relation>]
      transitive closure {of|from|for} {<term> [{by|via|through|along|over|under} <relation>]|<relation> {from|for} <term>}
      [@what] @onward {connected|linked} {to|from} <term>
      [@what] <term> {@onward <relation>|<relation> @onward}
      [@what] {@onward <relation:reversed> <term>|<relation:reversed> <term> @onward}
  - with: {relation: CalculatedFrom}
    ko: |
      <term:metric> {이} [@onward] {의존 @done} [@things]
    en: |
      [@things] <term:metric> [@onward] {depend|rely} on [@onward]
      [@onward|transitive|upstream] {dependency|lineage} of <term:metric>
modifiers:
  - {ko: [직접, 바로], en: [directly], with: {depth: 1}}
cypher: |
  MATCH path = ({iri: $term})-[:$relation*]->(found)
  RETURN found, length(path) AS depth
  ORDER BY depth, found.name
reply:
  ko: ["{term}에 이어진 {count}개: {found}", "{routes}"]
  en: ["{count} linked to {term}: {found}", "{routes}"]
nothing:
  ko: "{term}에 그렇게 이어진 것이 기록되어 있지 않습니다."
  en: "No such link of {term} is recorded."
suggest:
  ko: ["{term}에서 {first}까지의 경로는?", "{term}의 정의는?"]
  en: ["How is {term} connected to {first}?", "What does {term} mean?"]
example:
  question: A공장이 영향을 미치는 모든 것은?
  expect: [공급망, B제품]
