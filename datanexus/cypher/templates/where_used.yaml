id: WHERE_USED
description:
  ko: "{term}의 테이블과 컬럼, 그리고 이를 바탕으로 하는 용어입니다."
  en: "The tables and columns of {term}, and the terms that are built on it."
parameters:
  term: term
words:
  place: 테이블|컬럼|칼럼|필드|원천|소스|table|column|field|database table|source table|source column
  places: "@place [{와|및|and|or} @place|@place]"
  used: 쓰이|쓰인|쓰여|쓰입니까|{사용|활용|참조|이용} {되|된|돼|됩니까}
  uses: 쓰|쓴|{사용|활용|참조|이용} {하|한|해}|기반으로 {하|한}
  kept: "{저장|매핑|연결|바인딩} @done|들어|담겨|가져오|가져와|나오|나와|오|와요"
  users: "@things|산식|공식|formula|calculation|segment"
phrasings:
  ko: |
    <term> {사용처|활용처|쓰임새|사용 위치|사용 현황 분석|리니지|데이터 출처|데이터 원천}
    <term> [@where|@users [계산|산출]|@places] @used [@users|@places] [@where]
    <term> {이} {어떤|어느|무슨} @places {@uses|씁니까}
    <term> {을} @uses {@users|곳|것|데} [@where]
    {@where|@users} <term> {을} @uses
    <term> [데이터] [@kept] @places [@kept] [@where]
    <term> [데이터] @where {저장 @done|가져오|가져와}
    <term:metric> {이} {들어가|들어간|포함되|포함된} @users
    <term> {에} {의존 @done} [@users]
    <term> {로|에서} {계산|산출|파생} {되|된} @users
    <term:bound> {이} @effect @gives {지표|@things}
    <term:bound> {바꾸면|바뀌면|변경하면|변경되면|변경 시} [@where|@users] @effect [받|@gives] [@users]
  en: |
    {@where|[in] {@users|@places}} <term> {used|referenced} [in|by|for]
    @where {use|reference} <term>
    @where [data for] <term> [data] {stored|kept|mapped|live}
    @where <term:metric> [data] come from
    [@users] {use|using|reference|depend on|rely on|built on|{calculated|derived|computed} from} <term:metric>
    @users {use|using|reference|depend on|rely on|built on|based on|{calculated|derived|computed} from} <term>
    {depend on|rely on} <term:bound>
    @places {hold|store|contain|back|feed|behind|for|of|used {for|by|in}|map to} <term> [data]
    [in|from] @places <term> {use|read|[stored|kept] in|stored|come from|map to|mapped to|bound to|live in}
    {usage|dependent|dependant} of <term:metric>
    @users [@would] @affected {by|if} [change {to|in}|i change|change] <term:bound> [change]
cypher: |
  MATCH (term {iri: $term})
  OPTIONAL MATCH path = (term)<-[:CalculatedFrom|Uses*]-(found)
  WITH term, found, length(path) AS depth
  WHERE term.table_name IS NOT NULL OR found.iri IS NOT NULL
  RETURN found AS dependent, depth, term.table_name AS tables, term.column_names AS columns,
    CASE WHEN term.kind = 'entity' THEN term.column_names END AS _key,
    CASE WHEN term.kind <> 'entity' THEN term.column_names END AS _read
reply:
  ko: ["{term}의 테이블: {tables}", "컬럼: {read}", "키: {key}", "{term}에 의존하는 용어: {dependent}"]
  en: ["Tables of {term}: {tables}", "Columns: {read}", "Key: {key}", "Built on {term}: {dependent}"]
nothing:
  ko: "{term}에 연결된 테이블이나 이를 쓰는 지표가 없습니다."
  en: "{term} is bound to no table, and no metric uses it."
suggest:
  ko: ["{first}의 정의는?", "{term}의 정의는?"]
  en: ["What does {first} mean?", "What does {term} mean?"]
offer:
  cues: [쓰이, 사용, 테이블, 컬럼, used, table, column, depend]
  ko: "{term}의 사용처는?"
  en: "Where is {term} used?"
example:
  question: 총매출은 어디에 쓰이나?
  expect: [순매출]
