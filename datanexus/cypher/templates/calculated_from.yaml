id: CALCULATED_FROM
description:
  ko: "{term}의 산식과 그 구성 항목입니다."
  en: "The formula of {term}, and its parts."
gives: parts
parameters:
  term: term
  base: {type: term, optional: true}
words:
  compute: 계산|산출|산정|집계|도출
  verb: "@compute @done|구하|구해|구한|구합니까|나오|나온|만들어지|만들어져"
  way: 공식|산식|수식|계산식|산출식|계산법|산출법|@compute {식|공식|방법|방식|로직|기준|근거|과정|규칙}
  parts: "@things|값|금액|성분|component|part|input|amount|figure|ingredient"
  less: 차감 [@done]|공제 [@done]|제외 @done|빼|뺀|뺐|빼야|빠지|빠진|빠져|제한|제하
  inside: "{포함|반영} @done|들어가|들어간|들어"
  computed: calculated|computed|derived|worked out|measured|obtained|built|arrived at
  calculate: calculate|compute|derive|work out|measure|arrive at
  subtracted: subtracted|deducted|taken off|taken out|taken away|removed|netted
phrasings:
  - ko: |
      <term> [@verb] @way
      <term> {@how|{무엇|뭐|뭘|어디|{어떤|무슨} {@parts|@way}}} [로부터|에서|기준|바탕|기반] @verb [@parts]
      <term> {@compute 하려면|구하려면} {@how [해야] [@done]|[@parts] {필요한|필요해|필요하}}
      <term> {{무엇|뭐|뭘} [무엇|뭐|뭘|<base>]|<base> {무엇|뭐|뭘}} {나눈|더한|곱한|합한|합친|나누어|나눠} [@parts] [@verb]
      <term> {@compute {하|되}|구하} {법|방법|방식|식|@way}
      <term> {@compute|구할} [할] [때|시] [@parts] {쓰이|쓰는|쓰인|사용 @done|필요한|들어가|포함 @done|@less} [@parts]
      <term:metric> {구성 {@parts}|{무엇|뭐|{어떤|무슨} @parts} {로} {구성 @done|이루어져|이루어지|이뤄져}}
      <term:metric> {을} {구성하|이루} [@parts]
      <term> <base> {에서} {무엇|뭐|뭘|{어떤|무슨} @parts} @less [@parts] [@verb]
      <base> {에서} {무엇|뭐|뭘|{어떤|무슨} @parts} @less [면|야] <term> [@verb|되|돼|됩니까]
      <term:metric> [@compute [할] [때|시]] {분모|분자} [{와} {분모|분자}]
      <term:metric> {@less} {@things}
    en: |
      how [to|i|you|one|should i|can i|should|would i|would you] {<term> [get] @computed|@calculate <term>} [from <base>]
      {formula|equation|calculation|calculation method|calculation logic|computation|derivation} [use|used] {of|for|behind|to @calculate|for calculating|give} <term>
      <term> {formula|equation|calculation method|calculation logic}
      [@parts] <term> {@computed {from|with}|based on}
      from [@parts] <term> @computed
      [@parts] {go into|goes into|feed into|used to @calculate|needed to @calculate|used in calculating} [calculating] <term:metric>
      [@parts] {make up <term:metric>|<term:metric> {made of|made up of|consist of|composed of}}
      {component|input|ingredient|constituent} {of|to|for} <term:metric>
      [@parts] [need to|must] {@subtracted|subtract|deduct} [{from|of} <base>] {to {get|give|reach|obtain|@calculate}|for|in} <term>
      <term> <base> {minus|less}
      {@subtracted|excluded} from <term:metric>
      {math|logic|numerator|denominator} {behind|of} <term:metric>
  - yes_or_no: true
    ko: |
      <term:metric> {에|에서|은} <base:metric> {이|을|도} {@inside|@less} [@parts]
      <base:metric> {이|도} <term:metric> {에|에서} {@inside|@less}
    en: |
      {do|does} <term:metric> {include|exclude|subtract|deduct|account for} <base:metric>
      {is|are} <base:metric> {{included|counted} in|{excluded|@subtracted} from} <term:metric>
modifiers:
  - {ko: [내부적으로], en: [metric, internally, step by step]}
cypher: |
  MATCH (term {iri: $term})
  OPTIONAL MATCH step = (term)-[link:CalculatedFrom]->(found)
  WHERE term.formula IS NULL OR link.key < 0
  WITH term, link, found, step
  WHERE term.formula IS NOT NULL OR link.key IS NOT NULL
  RETURN found, link.operation AS operation, term.formula AS formula, term.condition AS _condition,
    CASE WHEN link.operation = '−' THEN found.name END AS _subtracted,
    CASE WHEN term.formula IS NULL THEN found.name END AS _stated, step
reply:
  ko: ["{term} = {formula}", "차감 항목: {subtracted}", "조건: {condition}", "{term}의 산출 근거: {stated}"]
  en: ["{term} = {formula}", "Subtracted: {subtracted}", "Only where: {condition}", "{term} is calculated from: {stated}"]
nothing:
  ko: "{term}의 산식이 기록되어 있지 않습니다."
  en: "No formula is recorded for {term}."
suggest:
  ko: ["{first}의 산식은?", "{term}의 사용처는?"]
  en: ["What is the formula for {first}?", "Where is {term} used?"]
offer:
  cues: [계산, 산출, 산식, 공식, formula, calculate, calculated, computed, derived]
  ko: "{term}의 산식은?"
  en: "What is the formula for {term}?"
example:
  question: 순매출은 총매출에서 무엇을 차감한 값인가?
  expect: [반품, 할인, 에누리]
