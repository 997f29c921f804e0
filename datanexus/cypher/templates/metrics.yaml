id: METRICS
description:
  ko: 데이터에 연결된 모든 지표입니다.
  en: Every metric that is bound to the data.
words:
  metric: 지표|메트릭|metric|measure|kpi
phrasings:
  loose: true
  ko: |
    [{쓸|볼|물어볼|{사용|조회|질문|계산}할} 수|{사용|조회} 가능한|{정의|등록|제공} {된|되는}] @metric [종류]
    {물어볼|{조회|질문}할} {수}
  en: |
    [available|defined] @metric [available|defined|can {i|we} {ask about|use|query|see}|{you|i} {have|know}]
    {can} {i|we} ask [about|you]
cypher: |
  MATCH (found {kind: 'metric'})
  RETURN found, found.definition AS definition
reply:
  ko: "지표 {count}개: {found}"
  en: "{count} metrics: {found}"
nothing:
  ko: 데이터에 연결된 지표가 없습니다.
  en: No metric is bound to the data.
suggest:
  ko: ["{first}의 정의는?", "{first}의 산식은?"]
  en: ["What does {first} mean?", "What is the formula for {first}?"]
example:
  question: 어떤 지표가 있어?
  expect: [순매출, 객단가]
