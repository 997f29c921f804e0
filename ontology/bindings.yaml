entities:
  Region:
    table: TB_REGION
    key: [RGN_CD]
    name: RegionName
    attributes:
      RegionName: RGN_NM
  Department:
    table: TB_DEPT
    key: [DEPT_CD]
    name: DepartmentName
    attributes:
      DepartmentName: DEPT_NM
      Division: DIV_CD
  Employee:
    table: TB_EMP
    key: [EMP_NO]
    name: EmployeeName
    time: HireDate
    attributes:
      EmployeeName: EMP_NM
      JobTitle: JOB_NM
      HireDate: {sql: HIRE_DT, type: date}
      Salary: {sql: SAL_AMT, type: number, unit: KRW, aggregate: avg}
  Store:
    table: TB_STORE
    key: [STORE_CD]
    name: StoreName
    time: OpeningDate
    attributes:
      StoreName: STORE_NM
      StoreType: TYPE_CD
      FloorArea: {sql: AREA_M2, type: number, unit: m², aggregate: sum}
      OpeningDate: {sql: OPEN_DT, type: date}
  Category:
    table: TB_CATEGORY
    key: [CTG_CD]
    name: CategoryName
    attributes:
      CategoryName: CTG_NM
  Factory:
    table: TB_FACTORY
    key: [FCT_CD]
    name: FactoryName
    attributes:
      FactoryName: FCT_NM
  Product:
    table: TB_PRODUCT
    key: [PRD_CD]
    name: ProductName
    attributes:
      ProductName: PRD_NM
      ListPrice: {sql: LIST_PRC, type: number, unit: KRW, aggregate: none}
  Customer:
    table: TB_CUST
    key: [CUST_NO]
    name: CustomerName
    time: SignupDate
    attributes:
      CustomerName: CUST_NM
      CustomerGrade: GRADE_CD
      Gender: SEX_CD
      Age: {sql: AGE, type: number, aggregate: avg}
      AgeGroup: AGE_BAND
      Phone: {sql: TEL_NO, personal: true}
      SignupDate: {sql: JOIN_DT, type: date}
  Order:
    table: TB_ORDER
    key: [ORD_NO]
    name: OrderNumber
    time: OrderDate
    attributes:
      OrderNumber: {sql: ORD_NO, type: number, aggregate: none}
      OrderDate: {sql: ORD_DT, type: date}
      OrderStatus: STAT_CD
      Channel: CHNL_CD
      PaymentMethod: PAY_CD
      DeliveryFee: {sql: DLV_FEE, type: number, unit: KRW, aggregate: sum}
  OrderLine:
    table: TB_ORDER_LINE
    key: [ORD_NO, LINE_NO]
    attributes:
      Quantity: {sql: QTY, type: number, aggregate: sum}
      UnitPrice: {sql: UNIT_PRC, type: number, unit: KRW, aggregate: avg}
  Return:
    table: TB_RETURN
    key: [RTN_NO]
    time: ReturnDate
    attributes:
      ReturnDate: {sql: RTN_DT, type: date}
      ReturnReason: RSN_CD
  StockCount:
    table: TB_STOCK
    key: [BASE_DT, STORE_CD, PRD_CD]
    time: CountDate
    attributes:
      CountDate: {sql: BASE_DT, type: date, format: "%Y%m%d"}
  Transfer:
    table: TB_TRANSFER
    key: [TRF_NO]
    time: TransferDate
    attributes:
      TransferDate: {sql: TRF_DT, type: date}

relationships:
  - {from: Employee, to: Department, columns: [DEPT_CD]}
  - {from: Employee, to: Employee, columns: [MGR_NO], role: Manager}
  - {from: Store, to: Department, columns: [DEPT_CD]}
  - {from: Store, to: Region, columns: [RGN_CD], default: true}
  - {from: Customer, to: Region, columns: [RGN_CD], role: HomeRegion}
  - {from: Product, to: Category, columns: [CTG_CD]}
  - {from: Product, to: Factory, columns: [FCT_CD]}
  - {from: Order, to: Customer, columns: [CUST_NO]}
  - {from: Order, to: Store, columns: [STORE_CD]}
  - {from: OrderLine, to: Order, columns: [ORD_NO]}
  - {from: OrderLine, to: Product, columns: [PRD_CD]}
  - {from: Return, to: OrderLine, columns: [ORD_NO, LINE_NO]}
  - {from: StockCount, to: Store, columns: [STORE_CD]}
  - {from: StockCount, to: Product, columns: [PRD_CD]}
  - {from: Transfer, to: Store, columns: [FROM_STORE_CD], role: SendingStore}
  - {from: Transfer, to: Store, columns: [TO_STORE_CD], role: ReceivingStore}
  - {from: Transfer, to: Product, columns: [PRD_CD]}

segments:
  VipCustomer: {entity: Customer, where: "GRADE_CD = 'V'"}
  RegularCustomer: {entity: Customer, where: "GRADE_CD = 'R'"}
  NewCustomer: {entity: Customer, where: "GRADE_CD = 'N'", time: SignupDate}
  ValidOrder: {entity: Order, where: "STAT_CD <> 'C'"}
  CancelledOrder: {entity: Order, where: "STAT_CD = 'C'"}
  OnlineOrder: {entity: Order, where: "CHNL_CD IN ('WEB', 'APP')"}
  PrivateBrandProduct: {entity: Product, where: "PB_YN = 'Y'"}
  CapitalArea: {entity: Region, where: "RGN_CD IN ('11', '28', '41')"}
  CapitalSalesGroup: {entity: Department, where: "DEPT_CD IN ('S1', 'S2')"}
  ProvincialSalesGroup: {entity: Department, where: "DEPT_CD IN ('S3', 'S4')"}

values:
  VipGrade: {attribute: CustomerGrade, value: V}
  RegularGrade: {attribute: CustomerGrade, value: R}
  NewGrade: {attribute: CustomerGrade, value: "N"}
  Female: {attribute: Gender, value: F}
  Male: {attribute: Gender, value: M}
  Completed: {attribute: OrderStatus, value: D}
  Shipping: {attribute: OrderStatus, value: S}
  Cancelled: {attribute: OrderStatus, value: C}
  InStore: {attribute: Channel, value: POS}
  Web: {attribute: Channel, value: WEB}
  App: {attribute: Channel, value: APP}
  Card: {attribute: PaymentMethod, value: CARD}
  Cash: {attribute: PaymentMethod, value: CASH}
  EasyPay: {attribute: PaymentMethod, value: EASY}
  ChangeOfMind: {attribute: ReturnReason, value: R1}
  Defect: {attribute: ReturnReason, value: R2}
  WrongDelivery: {attribute: ReturnReason, value: R3}
  DirectStore: {attribute: StoreType, value: D}
  FranchiseStore: {attribute: StoreType, value: F}
  Seoul: {attribute: RegionName, value: 서울}
  Gyeonggi: {attribute: RegionName, value: 경기}
  Incheon: {attribute: RegionName, value: 인천}
  Busan: {attribute: RegionName, value: 부산}
  Daegu: {attribute: RegionName, value: 대구}
  Daejeon: {attribute: RegionName, value: 대전}
  Gwangju: {attribute: RegionName, value: 광주}
  Jeju: {attribute: RegionName, value: 제주}
  FreshFood: {attribute: CategoryName, value: 신선식품}
  PackagedFood: {attribute: CategoryName, value: 가공식품}
  Beverages: {attribute: CategoryName, value: 음료}
  Household: {attribute: CategoryName, value: 생활용품}
  Beauty: {attribute: CategoryName, value: 화장품}
  Appliances: {attribute: CategoryName, value: 가전}
  SalesDivision: {attribute: Division, value: SAL}
  MerchandiseDivision: {attribute: Division, value: MER}
  SupportDivision: {attribute: Division, value: SUP}
  SeoulSalesTeam: {attribute: DepartmentName, value: 서울영업팀}
  GyeonginSalesTeam: {attribute: DepartmentName, value: 경인영업팀}
  YeongnamSalesTeam: {attribute: DepartmentName, value: 영남영업팀}
  SouthwestSalesTeam: {attribute: DepartmentName, value: 서남영업팀}
  BuyingTeam: {attribute: DepartmentName, value: 구매팀}
  LogisticsTeam: {attribute: DepartmentName, value: 물류팀}
  FinanceTeam: {attribute: DepartmentName, value: 재무팀}
  PeopleTeam: {attribute: DepartmentName, value: 인사팀}
  MarketingTeam: {attribute: DepartmentName, value: 마케팅팀}
  FactoryA: {attribute: FactoryName, value: A공장}
  FactoryC: {attribute: FactoryName, value: C공장}
  FactoryD: {attribute: FactoryName, value: D공장}
  ProductB: {attribute: ProductName, value: B제품}
  ProductE: {attribute: ProductName, value: E제품}

metrics:
  GrossSales: {entity: OrderLine, sql: SUM(UNIT_PRC * QTY), only: [ValidOrder], unit: KRW}
  Discounts: {entity: OrderLine, sql: SUM(DC_AMT), only: [ValidOrder], unit: KRW}
  Allowances: {entity: OrderLine, sql: SUM(ALW_AMT), only: [ValidOrder], unit: KRW}
  CostOfSales: {entity: OrderLine, sql: SUM(COST_AMT), only: [ValidOrder], unit: KRW}
  UnitsSold: {entity: OrderLine, sql: SUM(QTY), only: [ValidOrder]}
  OrderCount: {entity: Order, sql: COUNT(*), only: [ValidOrder]}
  Buyers: {entity: Order, sql: COUNT(DISTINCT CUST_NO), only: [ValidOrder]}
  Returns: {entity: Return, sql: SUM(RTN_AMT), unit: KRW}
  ReturnCount: {entity: Return, sql: COUNT(*)}
  Stock: {entity: StockCount, sql: SUM(QTY), over_time: last}
  UnitsMoved: {entity: Transfer, sql: SUM(QTY)}
  NetSales: {formula: GrossSales - Returns - Discounts - Allowances, unit: KRW}
  Sales: {formula: NetSales, unit: KRW}
  GrossProfit: {formula: NetSales - CostOfSales, unit: KRW}
  GrossMargin: {formula: GrossProfit / NetSales, unit: "%"}
  AverageOrderValue: {formula: NetSales / OrderCount, unit: KRW}
  ReturnRate: {formula: Returns / GrossSales, unit: "%"}
  DiscountRate: {formula: Discounts / GrossSales, unit: "%"}
