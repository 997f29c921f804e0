id: DEFINITION
description:
  ko: "용어집에 적힌 {term}의 정의와, 데이터에 적용되는 조건입니다."
  en: "The glossary's definition of {term}, and the condition that the data is held to."
gives: meaning
parameters:
  term: {type: term, sure_if: defined}
  noun: {type: term, optional: true}
words:
  named: "[@called] <term> [@called]"
  sense: 정의|뜻|의미|개념|정의 조건|정의 기준|용어 설명
  # Of anything but a segment, "the conditions for returns" are a policy, which a document holds.
  test: 조건|기준|요건|판단 기준|분류 기준|선정 기준|자격|자격 조건|자격 요건|criteria|criterion|condition|rule
  meaning: "@sense|@test"
  definition: definition|meaning|defining condition
  criteria: "@definition|@test"
phrasings:
  ko: |
    @named @sense [{와|및} @meaning] [@done]
    <term:segment> @test [{와|및} @meaning]
    @named {이란|란|이라는 {게|건|것}|라는 {게|건|것}|이라 함|라 함} [@called] [뜻|의미]
    @named {이|가} {뭐|뭔|무엇|뭡니까|뭘}
    @named {뭐|무엇|뭘} {말하|말해|말합니까|뜻 @done|의미 @done|가리키|가리켜}
    @named {뜻|의미} @done {바}
    @named {@how|{어떤|무슨} {기준|조건}} {정의|규정|정해지|정해져|정하|정해|판단|판정} [@done]
    @named {어떤|무슨} {기준|조건} {분류|구분|선정|나누|나뉘} [@done]
    @named {어떤|무슨} {<noun:class>|사람|경우|@called} {말하|말해|말합니까|뜻 @done|의미 @done|가리키|가리켜}
    <term:segment> {어떤|무슨} {기준|조건|요건} {만족|충족} {해야|@done} [@done]
    @named {설명}
    {어떤|무슨} <noun:class> <term> {라고|이라고} {하|해|합니까|부르|불러|보}
    <term:segment> {이} {되려면|되기 위한|되} [@meaning [필요한|필요해|필요하|필요합니까]|@how 해야 @done]
  en: |
    @definition {of|for|behind} @named
    @named @definition
    @test {of|for|behind} <term:segment>
    <term:segment> @test
    {define|explain|describe} @named
    @named {mean|stand for|refer to|signify}
    {mean|meant|understood} by @named
    how {@named {defined|determined}|{define|determine} @named}
    [when] [someone|something|<noun:class>] {{count|qualify|considered|classed|classified|defined|regarded} as|considered} <term>
    {explain|describe} <term> is
    [@criteria|<noun:class>] {define|make [someone|something|<noun:class>]} <term>
    {what is|what s|whats} {a|an} <term>
    {what is|what s|what are|whats|about} <term:unbound>
    {what is|what s|whats} {term|concept|word} <term>
modifiers:
  - {ko: [공식적인, 업무상, 비즈니스], en: [business, formal, precise, technical, term, in plain words, in this context]}
cypher: |
  MATCH (found {iri: $term})
  OPTIONAL MATCH (found)-[:IsA]->(broader)
  WITH found, collect(broader.name) AS _broader
  RETURN found, found.definition AS definition, found.formula AS formula, found.condition AS condition,
    found.table_name AS _tables, _broader
reply:
  ko: ["{term}: {definition}", "{term}의 산식: {formula}", "{term}의 조건: {condition}", "테이블: {tables}", "상위 개념: {broader}"]
  en: ["{term}: {definition}", "Formula of {term}: {formula}", "Condition of {term}: {condition}", "Tables: {tables}", "Broader: {broader}"]
nothing:
  ko: "용어집에 {term}의 정의가 적혀 있지 않습니다."
  en: "The glossary gives no definition of {term}."
suggest:
  ko: ["{term}의 사용처는?", "{term}의 관련 용어는?", "{term}의 상위 개념은?"]
  en: ["Where is {term} used?", "What is related to {term}?", "What is above {term}?"]
offer:
  cues: [정의, 뜻, 의미, 조건, mean, meaning, define, defined, definition]
  ko: "{term}의 정의는?"
  en: "What does {term} mean?"
example:
  question: VIP 고객의 정의 조건은?
  expect: ["GRADE_CD = 'V'"]
