# Questions that must stay answerable: python -m datanexus.cq validate
# In a reference query, {today} stands for the day of the question.
questions:
  # Foundational: the concepts exist.
  - id: CQ-001
    question: VIP 고객은 몇 명인가?
    type: foundational
    priority: Critical
    concepts: [고객, VIP고객]
    route: GOVERNED_SQL
    sql: SELECT COUNT(*) FROM TB_CUST WHERE GRADE_CD = 'V'
  - id: CQ-002
    question: 고객의 하위 개념은?
    type: foundational
    priority: Critical
    concepts: [VIP고객, 일반고객, 신규고객]
    template: HIERARCHY_DESCENDANTS
    mentions: [VIP고객, 일반고객, 신규고객]
  - id: CQ-003
    question: 부서별 매출 합계
    type: foundational
    priority: Critical
    concepts: [부서, 매출]
    template: AGGREGATION_BY_GROUP
  - id: CQ-004
    question: How many stores are there?
    type: foundational
    priority: Medium
    concepts: [store]
    rows: [[12]]
  - id: CQ-005
    question: 카테고리별 상품 수
    type: foundational
    priority: Medium
    concepts: [카테고리, 상품]
    sql: SELECT CTG_NM, COUNT(*) FROM TB_PRODUCT JOIN TB_CATEGORY USING (CTG_CD) GROUP BY 1
  - id: CQ-006
    question: 매장별 재고
    type: foundational
    priority: Medium
    concepts: [매장, 재고]
    route: GOVERNED_SQL
  - id: CQ-007
    question: returns by return reason last year
    type: foundational
    priority: Medium
    concepts: [returns, return reason]
    route: GOVERNED_SQL
  - id: CQ-008
    question: 지난달 채널별 주문 건수
    type: foundational
    priority: Medium
    concepts: [판매 채널, 주문 건수]
    route: GOVERNED_SQL
  - id: CQ-009
    question: 매출 차감 항목의 하위 개념은?
    type: foundational
    priority: Medium
    concepts: [반품, 할인, 에누리]
    mentions: [반품, 할인, 에누리]
  - id: CQ-010
    question: What does cold chain mean?
    type: foundational
    priority: Medium
    concepts: [cold chain, supply route]
    template: DEFINITION
  - id: CQ-011
    question: 반품규정 제3조
    type: foundational
    priority: Medium
    concepts: [반품]
    route: DOCUMENT_SEARCH
    mentions: [14일]

  # Relationship: the relationships exist, and a path is found.
  - id: CQ-012
    question: 영업본부의 하위 조직은?
    type: relationship
    priority: Critical
    relationships: [[수도권영업부, PartOf, 영업본부], [서울영업팀, PartOf, 수도권영업부]]
    template: HIERARCHY_DESCENDANTS
    mentions: [수도권영업부, 서울영업팀]
  - id: CQ-013
    question: 매출의 상위 개념들
    type: relationship
    priority: Critical
    relationships: [[매출, IsA, 재무 지표]]
    template: HIERARCHY_ANCESTORS
    mentions: [재무 지표, 경영 지표]
  - id: CQ-014
    question: A 공장 이슈가 B 제품 공급망에 미친 영향은?
    type: relationship
    priority: Critical
    relationships: [[A공장, Impacts, 공급망], [공급망, Affects, B제품]]
    path: [A공장, B제품]
    template: PATH_BETWEEN
  - id: CQ-015
    question: How is Factory C related to Product E?
    type: relationship
    priority: Medium
    path: [Factory C, Product E]
    template: PATH_BETWEEN
  - id: CQ-016
    question: 작년 지역별 순매출
    type: relationship
    priority: Critical
    relationships: [[Order, Store], [Store, Region]]
    path: [OrderLine, Region]
    route: GOVERNED_SQL
  - id: CQ-017
    question: gross sales by category last year
    type: relationship
    priority: Medium
    relationships: [[OrderLine, Product], [Product, Category]]
    sql: >-
      SELECT k.CTG_NM, SUM(d.UNIT_PRC * d.QTY) FROM TB_ORDER o JOIN TB_ORDER_LINE d ON d.ORD_NO = o.ORD_NO JOIN
      TB_PRODUCT p ON p.PRD_CD = d.PRD_CD JOIN TB_CATEGORY k ON k.CTG_CD = p.CTG_CD WHERE o.STAT_CD <> 'C' AND
      o.ORD_DT >= date('{today}', 'start of year', '-1 year') AND o.ORD_DT < date('{today}', 'start of year')
      GROUP BY 1
  - id: CQ-018
    question: 작년 고객 등급별 반품 금액
    type: relationship
    priority: Medium
    path: [Return, Customer]
    route: GOVERNED_SQL
  - id: CQ-019
    question: number of employees by department
    type: relationship
    priority: Medium
    relationships: [[Employee, Department]]
    route: GOVERNED_SQL
  - id: CQ-020
    question: 순매출과 관련된 용어는?
    type: relationship
    priority: Medium
    relationships: [[순매출, RelatedTo, 객단가]]
    template: RELATED_TERMS
  - id: CQ-021
    question: 총매출은 어디에 쓰이나요?
    type: relationship
    priority: Medium
    relationships: [[순매출, CalculatedFrom, 총매출]]
    template: WHERE_USED
    mentions: [TB_ORDER_LINE, 순매출]
  - id: CQ-022
    question: 보낸 매장별 이동 수량
    type: relationship
    priority: Medium
    relationships: [[Transfer, Store]]
    sql: SELECT STORE_NM, SUM(QTY) FROM TB_TRANSFER JOIN TB_STORE ON STORE_CD = FROM_STORE_CD GROUP BY 1

  # Validating: a definition, a formula or a figure is as expected.
  - id: CQ-023
    question: 지난 달 VIP 고객의 순매출 합계는 얼마인가?
    type: validating
    priority: Critical
    route: GOVERNED_SQL
    sql: >-
      SELECT SUM(amount) FROM (SELECT d.UNIT_PRC * d.QTY - d.DC_AMT - d.ALW_AMT AS amount FROM TB_ORDER o JOIN
      TB_ORDER_LINE d ON d.ORD_NO = o.ORD_NO JOIN TB_CUST c ON c.CUST_NO = o.CUST_NO WHERE o.STAT_CD <> 'C' AND
      o.ORD_DT >= date('{today}', 'start of month', '-1 month') AND o.ORD_DT < date('{today}', 'start of month')
      AND c.GRADE_CD = 'V' UNION ALL SELECT -r.RTN_AMT FROM TB_ORDER o JOIN TB_ORDER_LINE d ON d.ORD_NO = o.ORD_NO
      JOIN TB_RETURN r ON r.ORD_NO = d.ORD_NO AND r.LINE_NO = d.LINE_NO JOIN TB_CUST c ON c.CUST_NO = o.CUST_NO
      WHERE r.RTN_DT >= date('{today}', 'start of month', '-1 month') AND r.RTN_DT < date('{today}',
      'start of month') AND c.GRADE_CD = 'V')
  - id: CQ-024
    question: 순매출은 총매출에서 무엇을 차감한 값인가?
    type: validating
    priority: Critical
    term: 순매출
    formula: GrossSales - Returns - Discounts - Allowances
    template: CALCULATED_FROM
    mentions: [반품, 할인, 에누리]
  - id: CQ-025
    question: 매출은 어떻게 계산하나요?
    type: validating
    priority: Critical
    term: 매출
    formula: NetSales
    mentions: [순매출]
  - id: CQ-026
    question: 객단가 계산식
    type: validating
    priority: Critical
    term: 객단가
    formula: NetSales / OrderCount
  - id: CQ-027
    question: What were gross sales last year?
    type: validating
    priority: Critical
    term: gross sales
    formula: SUM(UNIT_PRC * QTY)
    sql: >-
      SELECT SUM(d.UNIT_PRC * d.QTY) FROM TB_ORDER o JOIN TB_ORDER_LINE d ON d.ORD_NO = o.ORD_NO WHERE o.STAT_CD
      <> 'C' AND o.ORD_DT >= date('{today}', 'start of year', '-1 year') AND o.ORD_DT < date('{today}',
      'start of year')
  - id: CQ-028
    question: How is gross margin calculated?
    type: validating
    priority: Medium
    term: gross margin
    formula: GrossProfit / NetSales
  - id: CQ-029
    question: 작년 반품률
    type: validating
    priority: Medium
    term: 반품률
    formula: Returns / GrossSales
  - id: CQ-030
    question: 에누리의 정의는?
    type: validating
    priority: Medium
    term: 에누리
    definition: 값을 깎아 준 금액
    template: DEFINITION
  - id: CQ-031
    question: 현재 재고는?
    type: validating
    priority: Medium
    sql: SELECT SUM(QTY) FROM TB_STOCK WHERE BASE_DT = (SELECT MAX(BASE_DT) FROM TB_STOCK)
  - id: CQ-032
    question: 지난달 주문 건수
    type: validating
    priority: Medium
    sql: >-
      SELECT COUNT(*) FROM TB_ORDER o WHERE o.STAT_CD <> 'C' AND o.ORD_DT >= date('{today}', 'start of month', '-1
      month') AND o.ORD_DT < date('{today}', 'start of month')
  - id: CQ-033
    question: 상품별 배송비 합계
    type: validating
    priority: Critical
    refused: true  # A fee belongs to the order, so it would be counted once for each product.
  - id: CQ-034
    question: 평양점 지난달 매출
    type: validating
    priority: Medium
    refused: true  # There is no such store, so 0 would be a wrong answer.

  # Metaproperty: a segment's condition and the required properties are there.
  - id: CQ-035
    question: VIP 고객의 정의 조건은?
    type: metaproperty
    priority: Critical
    term: VIP고객
    condition: GRADE_CD = 'V'
    properties: [definition, broader, CustomerGrade]
    template: DEFINITION
    mentions: [GRADE_CD]
  - id: CQ-036
    question: 유효 주문의 정의는?
    type: metaproperty
    priority: Critical
    term: 유효 주문
    condition: STAT_CD <> 'C'
    properties: [definition]
  - id: CQ-037
    question: 신규고객은 몇 명인가?
    type: metaproperty
    priority: Medium
    term: 신규고객
    condition: GRADE_CD = 'N'
    properties: [time]
  - id: CQ-038
    question: How many online orders were there last month?
    type: metaproperty
    priority: Medium
    term: online order
    condition: CHNL_CD IN ('WEB', 'APP')
  - id: CQ-039
    question: PB 상품 목록
    type: metaproperty
    priority: Medium
    term: PB 상품
    condition: PB_YN = 'Y'
    sql: SELECT PRD_NM FROM TB_PRODUCT WHERE PB_YN = 'Y'
  - id: CQ-040
    question: 수도권 매장 수
    type: metaproperty
    priority: Medium
    term: 수도권
    condition: RGN_CD IN ('11', '28', '41')
    rows: [[6]]
  - id: CQ-041
    question: What is the definition of net sales?
    type: metaproperty
    priority: Medium
    term: net sales
    properties: [definition, owner, unit, synonym, label@ko, label@en]
  - id: CQ-042
    question: 성별 고객 수
    type: metaproperty
    priority: Medium
    term: 고객
    properties: [name, time, 성별, 가입일]
  - id: CQ-043
    question: stock by category
    type: metaproperty
    priority: Medium
    term: stock
    properties: [over_time, owner]
