id: HIERARCHY_DESCENDANTS
description:
  ko: "{term} 아래에 있는 것을 찾았습니다."
  en: "What stands under {term}."
parameters:
  term: term
  relation: {type: relation, default: [IsA, PartOf]}
words:
  below: 하위|하부|산하|아래|밑|예하|휘하|자식|자손|세부|하위 계층|하위 레벨|하위 단계
  inside: 속하|속한|속해|소속 @done|포함 {되|된|돼|되어|됩니까}|딸린|딸려|들어가|들어간|들어|해당 @done
  what: "@things|@units|분류|유형|종류|구조|계층|구성|category|type|kind|class|<kind:class>"
  sub: >-
    descendant|child|subunit|subtype|subclass|subconcept|subterm|subtree|subteam|subdepartment|subdivision|subgroup|
    suborganisation|suborganization|hyponym|{sub|child|descendant|narrower|lower|lower level|subordinate|more specific} @what
  under: under|below|beneath|underneath
  sits: sit|fall|come|lie|stand|belong|located|nested|grouped|classified|listed|organised|organized|go
phrasings:
  - ko: |
      <term:thing> @below [@inside] [@what] [[와|및] {@things|@units}] [@inside] [@where]
      <term> @below [@inside] {@things|분류|카테고리|유형|구조|계층} [@things] [@inside] [@where]
      <term> {아래|밑} [@inside]
      <term:segmented> [에] {어떤|무슨} {종류|유형}
      <term> {보다} {@below|좁은|구체적인} {@things|@units}
      <term:thing> {이|을} {상위|부모} {@things|@units} {인|둔|두는|하는} [@what]
      <term> {조직도|조직 구조|조직 구성|계층 구조|계층|트리 구조|분류 체계}
      <term:thing> {에|안에|내에} {@things|@units} @inside
      <term:thing> {에|안에|내에} @inside {@things|@units}
      <term:unbound> {에|안에|내에} @inside [@what] [@where]
      <term:whole> {소속} {조직|부서|팀|<kind:class>}
    en: |
      @sub [@sits] {of|for|in|within|@under} <term>
      <term> @sub
      {what|which} [different] {type|kind} of <term:segmented>
      {report|reporting} to <term:whole>
      @sub <term>
      @sub <term> {have|has|contain|include}
      [@what] [@sits] @under <term:thing>
      [@things] [@sits] @under <term>
      [@what] {narrower|more specific} than <term>
      {@things|@units} [<kind:class>] {belong to|belonging to|part of|within|inside|in|make up|report to|reporting to|roll up to|roll up into} <term:unbound>
      {org chart|organisation chart|organization chart|org structure|hierarchy|tree|structure} {of|for|@under} <term>
      <term> {org chart|org structure|hierarchy|tree}
  - loose: true
    ko: |
      <term:class> {종류|유형|분류|구분} [@done]
      <term> {에|안에|내에} [@what] @inside [@what] [@where]
      <term:class> {에} {어떤|무슨} {종류|유형}
      <term:class> [@how] {나뉘|나뉜|나뉩니까|나눠|나누|나누어지|구분 @done|분류 @done}
      <term> {에|내|안} {@units|<kind:class>}
      <term:thing> [@what] {로} {구성 @done|이루어져|이루어지|이뤄져}
      <term:thing> {을} {구성하|이루} [@what]
      <term> {이} {거느리|거느린|포함하|포함한} [@what]
    en: |
      [different] {type|kind|sort|variety|class} of <term:class>
      [@what] {belong to|belonging to|part of|make up|roll up to|roll up into} <term>
      @units [@sits] {within|inside|in|of} <term:thing>
      {report|reporting} to <term:thing>
      [@what] <term:thing> {contain|include|consist of|comprise|made up of|composed of}
      {@units} <term> {have|has|contain|include}
      break down <term:thing> into @sub
      how <term> {organised|organized|structured|subdivided}
modifiers:
  - {ko: [직속, 바로, 직접, 한 단계, 직계], en: [direct, directly, immediate, immediately, one level], with: {depth: 1}}
  - {ko: [재귀적으로, 끝까지, 구조, 구성, 현황, 계층적으로, 트리 형태, 단계별, 만, 몇 개, 총 몇 개, 몇 곳, 개수], en: [how many, only, as a tree, hierarchy, structure, recursively, at any level, at all levels, directly or indirectly]}
cypher: |
  MATCH path = ({iri: $term})<-[:$relation*]-(found)
  RETURN found, length(path) AS depth
  ORDER BY depth, found.name
reply:
  ko: "{term} 아래 {count}개: {found}"
  en: "{count} under {term}: {found}"
nothing:
  ko: "{term} 아래에 기록된 것이 없습니다."
  en: "Nothing is recorded under {term}."
suggest:
  ko: ["{first}의 정의는?", "{term}의 상위 개념은?"]
  en: ["What does {first} mean?", "What is above {term}?"]
offer:
  cues: [하위, 산하, 아래, 밑, 소속, under, below, narrower, child, descendant]
  ko: "{term}의 하위 개념은?"
  en: "What is under {term}?"
example:
  question: 영업본부의 하위 조직은?
  expect: [수도권영업부, 지방영업부, 서울영업팀, 경인영업팀, 영남영업팀, 서남영업팀]
