# The workspace's own template. Copy this file to add another; docs/templates.md lists the keys.
id: PEER_UNITS
description:
  ko: "{unit}의 바로 위 조직에 함께 속한 조직입니다."
  en: "The units that are part of the same unit as {unit}."
parameters:
  unit: term
phrasings:
  ko:
    - <unit>와 같은 소속의 {조직|부서|팀}은?
    - <unit>의 {동급|형제} {조직|부서|팀}은?
  en:
    - What are the {peers|peer units|sister teams} of <unit>?
cypher: |
  MATCH step = ({iri: $unit})-[:PartOf]->(parent)<-[:PartOf]-(peer)
  RETURN peer, parent, step
columns:
  peer: {ko: 조직, en: unit}
  parent: {ko: 소속, en: part of}
reply:
  ko: "{parent}의 다른 조직: {peer}"
  en: "Also in {parent}: {peer}"
example:
  question: 재무팀의 동급 조직은?
  expect: [인사팀, 마케팅팀]
