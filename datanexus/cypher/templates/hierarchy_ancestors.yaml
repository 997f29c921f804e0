id: HIERARCHY_ANCESTORS
description:
  ko: "{term} 위에 있는 것을 찾았습니다."
  en: "What stands above {term}."
parameters:
  term: term
  relation: {type: relation, default: [IsA, PartOf]}
words:
  above: 상위|상부|상급|위|위쪽|윗|부모|조상|상위 계층|상위 레벨|상위 단계
  inside: 속하|속한|속해|속합니까|소속 [@done]|포함 {되|된|돼|되어|됩니까}|들어가|들어간|산하|아래|밑|하위
  notions: "@things|분류|범주|카테고리|계층|class|category|type|kind"
  unit: 조직|부서|단위|기구|unit|org|organisation|organization|department|group|<kind:class>
  upper: parent|ancestor|broader|higher|higher level|upper|more general|super|superior
  belongs: >-
    belong {to|under|in}|{part|member} of|[sit|fall|come|go|classified|grouped|filed] under|roll up {to|into}|report {to|into}
phrasings:
  - prefer: {relation: PartOf}
    ko: |
      <term:thing> @above @unit [@where]
      <term:unbound> {소속} [@where]
      <term:leaf> {소속} @unit [@where]
      <term> {이} {@where|{어느|어떤|무슨} @unit} @inside [@unit]
      <term> {이} {속하|속한|속해|소속 @done} {@unit|곳} [@where]
    en: |
      @upper @unit {of|for|above} <term>
      <term> @upper @unit
      @unit {above|over} <term:thing>
      {@unit|@where} <term> {@belongs|belong|sit|in}
      <term> {part of|belong to|report to} [@unit]
      {to|under|of} @unit <term> {belong|fall|sit|part|report}
  - prefer: {relation: IsA}
    ko: |
      <term> [보다] @above @notions [@notions] [@inside] [@where]
      <term> {보다} {넓은|일반적인|큰} {개념|용어|범주}
      <term> {이} @where @inside @things
      <term> {이} {어느|어떤|무슨} @notions @inside [@notions]
      <term> {이} {속하|속한|속해|포함되|포함된} @notions
      <term> {무엇|뭐} {일종|한 종류|하위 개념}
      <term> {상위어}
    en: |
      {@upper @notions|superclass|supertype|hypernym|generalisation|generalization} {of|for|above} <term>
      <term> {@upper @notions|superclass|supertype|hypernym}
      [@notions] {broader|more general} than <term>
      {@things|class} <term> @belongs
      @notions <term:metric> @belongs
      <term> {kind|type|subtype|subclass|sort} of
      {kind|type|sort} of {@things|thing} <term>
  - ko: |
      <term:thing> @above [@where]
      <term> {위|부모|조상} [@where]
      <term> {을} {포함하|포함한} {@things|@unit}
    en: |
      {ancestor|parent} {of|for} <term>
      <term> {ancestor|parent}
      @where <term:metric> {sit|fit|belong|stand in hierarchy}
      [@notions|hierarchy] {sit|stand|come|} above <term>
      <term> @belongs
      {@things|@unit} {contain|include} <term:unbound>
modifiers:
  - {ko: [직속, 바로, 직접, 한 단계, 직계], en: [direct, directly, immediate, immediately, one level], with: {depth: 1}}
  - {ko: [재귀적으로, 끝까지, 최상위까지, 구조, 순서대로, 차례로], en: [chain, hierarchy, recursively, at any level, all the way up, up to the root, up to the top]}
cypher: |
  MATCH path = ({iri: $term})-[:$relation*]->(found)
  RETURN found, length(path) AS depth
  ORDER BY depth, found.name
reply:
  ko: "{term} 위 {count}개(가까운 순): {found}"
  en: "{count} above {term}, nearest first: {found}"
nothing:
  ko: "{term} 위에 기록된 것이 없습니다."
  en: "Nothing is recorded above {term}."
suggest:
  ko: ["{first}의 하위 개념은?", "{term}의 정의는?"]
  en: ["What is under {first}?", "What does {term} mean?"]
offer:
  cues: [상위, 소속, 속하, 속한, above, broader, parent, ancestor, belong]
  ko: "{term}의 상위 개념은?"
  en: "What is above {term}?"
example:
  question: 매출의 상위 개념들
  expect: [재무 지표, 경영 지표]
