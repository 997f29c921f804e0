"""A small shop, with the traps that the checks look for."""

from datetime import date

TODAY = date(2026, 6, 17)

LABELS = {
    "Customer": ("customer", "고객"),
    "CustomerName": ("customer name", "고객명"),
    "City": ("city", "도시"),
    "Grade": ("grade", "등급"),
    "Age": ("age", "나이"),
    "Income": ("income", "소득"),
    "Phone": ("phone", "전화"),
    "Order": ("order", "주문"),
    "OrderedAt": ("order date", "주문일"),
    "Postage": ("postage", "우편료"),
    "Channel": ("channel", "채널"),
    "Line": ("order line", "주문 상세"),
    "Product": ("product", "상품"),
    "ProductName": ("product name", "상품명"),
    "Weight": ("weight", "무게"),
    "Speed": ("speed", "속도"),
    "Voltage": ("voltage", "전압"),
    "Checker": ("checker number", "검수자 번호"),
    "Sponsor": ("sponsor", "후원자"),
    "Referrer": ("referrer", "추천인"),
    "VipCustomer": ("VIP customer", "VIP 고객"),
    "ValidOrder": ("valid order", "유효 주문"),
    "Gold": ("gold", "골드"),
    "GrossSales": ("gross sales", "총매출"),
    "Discounts": ("discounts", "할인액"),
    "NetSales": ("net sales", "순매출"),
    "Shipping": ("mailing cost", "배송비"),
    "StockCount": ("stock count", "재고 조사"),
    "CountedOn": ("count date", "조사일"),
    "Stock": ("stock", "재고"),
    "Secret": ("audit note", "감사 기록"),
    "Remark": ("remark", "비고"),
}
GLOSSARY = "".join(
    f':{term} a skos:Concept ; skos:prefLabel "{en}"@en, "{ko}"@ko .\n' for term, (en, ko) in LABELS.items()
)
GLOSSARY += ':NetSales skos:definition "What is left after discounts"@en .\n'

BINDINGS = """
entities:
  Customer:
    table: customers
    key: [id]
    name: CustomerName
    attributes:
      CustomerName: name
      City: city
      Grade: grade
      Age: {sql: age, type: number}
      Income: {sql: yearly_income, type: number}
      Phone: {sql: phone, personal: true}
      Sponsor: referrer_name
  Order:
    table: orders
    key: [id]
    time: OrderedAt
    attributes:
      OrderedAt: {sql: ordered_at, type: date}
      Postage: {sql: postage, type: number}
      Channel: channel
  Line: {table: lines, key: [order_id, product_id]}
  Product:
    table: products
    key: [id]
    name: ProductName
    attributes:
      ProductName: name
      Weight: {sql: weight, type: number}
      Speed: {sql: speed, type: number}
      Voltage: {sql: CAST(volts AS INTEGER), type: number}
  StockCount:
    table: stock_counts
    key: [day, product_id]
    time: CountedOn
    attributes:
      CountedOn: {sql: day, type: date, format: "%Y%m%d"}
  Secret: {table: audit_notes, key: [id], attributes: {Remark: remark, Checker: checker_id}}
relationships:
  - {from: Order, to: Customer, columns: [customer_id]}
  - {from: Customer, to: Customer, columns: [referrer_id], role: Referrer}
  - {from: Line, to: Order, columns: [order_id]}
  - {from: Line, to: Product, columns: [product_id]}
  - {from: StockCount, to: Product, columns: [product_id]}
  - {from: Secret, to: Customer, columns: [customer_id]}
segments:
  VipCustomer: {entity: Customer, where: "grade = 'V'"}
  ValidOrder: {entity: Order, where: "status <> 'C'"}
values:
  Gold: {attribute: Grade, value: G}
metrics:
  GrossSales: {entity: Line, sql: SUM(price * qty), only: [ValidOrder], unit: KRW}
  Discounts: {entity: Line, sql: SUM(discount), only: [ValidOrder], unit: KRW}
  NetSales: {formula: GrossSales - Discounts, unit: KRW}
  Shipping: {entity: Order, sql: SUM(postage)}
  Stock: {entity: StockCount, sql: SUM(qty), over_time: last}
"""

DATA = """
CREATE TABLE customers (
  id INT, name TEXT, city TEXT, grade TEXT, age INT, yearly_income INT, phone TEXT, referrer_id INT, unbound INT);
INSERT INTO customers VALUES
  (1, 'Ada Park', 'Seoul', 'V', 30, 900, '555-0101', NULL, 1), (2, 'Bo Kim', 'Busan', 'G', 41, 700, '555-0102', 1, 1),
  (3, 'Bo Kim', 'Seoul', 'G', 41, 500, '555-0103', 1, 1), (4, 'Cyrus Lee', 'Daejeon', 'N', NULL, 300, '555-0104', 2, 1),
  (5, 'Dana Cho', 'Busan', 'N', 25, 200, '555-0105', 2, 1), (6, 'Eli Han', 'Seoul', 'N', 35, 100, '555-0106', 2, 1);
ALTER TABLE customers ADD referrer_name TEXT;
CREATE TABLE orders (id INT, customer_id INT, ordered_at TIMESTAMP, postage INT, channel TEXT, status TEXT);
INSERT INTO orders VALUES
  (1, 1, '2026-04-30 09:00:00', 10, 'online', 'D'), (2, 1, '2026-05-02 10:00:00', 20, 'counter', 'D'),
  (3, 2, '2026-05-31 18:00:00', 30, 'online', 'D'), (4, 3, '2026-05-15 11:00:00', 40, 'counter', 'C'),
  (5, NULL, '2026-06-01 08:00:00', 50, 'online', 'D');
CREATE TABLE lines (order_id INT, product_id INT, price INT, qty INT, discount INT);
INSERT INTO lines VALUES
  (1, 1, 100, 1, 0), (2, 1, 100, 2, 10), (2, 2, 50, 1, 5), (3, 2, 50, 4, 0), (4, 3, 70, 1, 0), (5, 3, 70, 1, 0);
CREATE TABLE products (id INT, name TEXT, weight INT, speed INT, volts TEXT);
INSERT INTO products VALUES (1, 'Kettle', 2, 9, '220'), (2, 'Toaster', 3, 1, '110'), (3, 'Blender', 4, 5, '24');
CREATE TABLE stock_counts (day TEXT, product_id INT, qty INT);
INSERT INTO stock_counts VALUES ('20260430', 1, 7), ('20260531', 1, 5), ('20260531', 2, 3);
CREATE TABLE audit_notes (id INT, customer_id INT, remark TEXT, checker_id INT);
INSERT INTO audit_notes VALUES (1, 1, 'under inquiry', 2), (2, 2, 'under inquiry', 1);
"""

SHOP = {"glossary": GLOSSARY, "bindings": BINDINGS, "data": DATA}
