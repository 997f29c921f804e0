id: PATH_BETWEEN
description:
  ko: "{source}에서 {target}까지 이어지는 짧은 경로를 찾았습니다."
  en: "The short routes from {source} to {target}."
parameters:
  source: term
  target: term
  via: {type: term, optional: true}
  onward: {type: relation, default: own}
  either_way: {type: relation, default: any}
words:
  link: 관계|연관|연관성|관련|관련성|연결|연결 고리|연결 관계|연관 관계|연결 경로|경로|접점
  route: path|route|chain|link|connection|relation|relationship
  linked: related|connected|linked|associated|tied
  cause: "[@trouble {at|in|of|with}] <source:thing> [@trouble]"
  reached: <target:thing> [<via:unbound>]|<via:unbound> {of|for} <target:thing>|<target:thing> {through|via} <via>
phrasings:
  - with: {onward: influence, either_way: null}
    ko: |
      <source:thing> [@trouble [@happens]|@stops] [<via> {통해|거쳐}] <target:thing> [<via:unbound>] {에|까지} [@how] {@gives @effect|@effect [@gives]}
      <source:thing> @trouble [때문에|인해] <target:thing> [<via:unbound>] [@how] @effect {받}
      <source:thing> {@trouble @happens|@stops} <target:thing> [<via:unbound>] {@effect {받}|어떻게 돼|어떻게 되}
      <target:thing> [<via:unbound>] {이} <source:thing> [@trouble] [때문에] [@how] @effect {받}
    en: |
      [how|why] [@would] @cause @affect @reached
      {impact|effect|influence} of @cause on @reached
      {impact|effect|influence} [@would] @cause on @reached
      [how] [@would] @reached @affected by @cause
      happen to @reached {if|when} <source:thing> {@stops|@trouble}
  - ko: |
      <source:unbound> {와} <target> [사이|간] [서로] [@how] @link [@done]
      <source> {와} <target:unbound> [사이|간] [서로] [@how] @link [@done]
      <source:thing> {와} <target:thing> [사이|간] [서로] [@how] @link [@done]
      <source> {에서} <target> {까지|로|에} {[가|이르|이어지] [최단] {경로|연결 경로}|[@how] {연결 @done|이어지|이어져}}
      <source> {와|이} <target> [와] [서로] [@how] {연결 @done|이어지|이어져}
    en: |
      [shortest] {path|chain|route} {from|between} <source> {to|and} <target> [{through|via} <via>]
      [how] <source> {connected|linked|connect|link} {to|with} <target>
      how <source> and <target> {connected|linked}
      how <source:thing> {and <target:thing> {related|relate}|{related|relate} to <target:thing>}
      @route between <source:thing> and <target:thing>
      {connect|link} <source> {to|and|with} <target>
  - loose: true
    ko: |
      <source> {와|이} <target> [와] [사이|간] [서로] [@how] @link [@done]
    en: |
      @route between <source> and <target>
      [how] <source> {@linked|relate} {to|with} <target>
      [how] <source> and <target> {@linked|relate} [to each other]
cypher:
  - |
    MATCH path = ({iri: $source})-[:$onward*]->({iri: $via})
    MATCH rest = ({iri: $via})-[:$onward*]->({iri: $target})
    RETURN path, rest
  - |
    MATCH path = ({iri: $source})-[:$onward*]->({iri: $target})
    RETURN path
    UNION ALL
    MATCH path = ({iri: $source})-[:$onward]->(between)-[:$onward]->({iri: $target})
    WHERE between.iri <> $source AND between.iri <> $target
    RETURN path
  - |
    MATCH path = ({iri: $source})-[:$either_way*]-({iri: $target})
    RETURN path
reply:
  ko: "{routes}"
  en: "{routes}"
nothing:
  ko: "{source}에서 {target}까지 이어지는 경로가 기록되어 있지 않습니다."
  en: "No such route from {source} to {target} is recorded."
suggest:
  ko: ["{source}의 관련 용어는?", "{target}의 정의는?"]
  en: ["What is related to {source}?", "What does {target} mean?"]
example:
  question: A 공장 이슈가 B 제품 공급망에 미친 영향은?
  expect: [A공장, 공급망, B제품]
