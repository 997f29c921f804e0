"""A lending library with a shop: small enough that each expected answer can be checked by eye."""

from datetime import date

TODAY = date(2026, 6, 15)

_LABELS = {
    "Town": "도시|town",
    "TownName": "도시명|town name",
    "Branch": "지점|branch",
    "BranchName": "지점명|branch name",
    "BranchType": "지점 유형|branch type",
    "Opened": "개관일|opening date",
    "Area": "면적|floor area",
    "Member": "회원|member|고객|customer",
    "MemberName": "회원명|member name",
    "Age": "나이|age",
    "Tier": "회원 등급|member tier",
    "Email": "이메일|email",
    "Joined": "가입일|signup date",
    "Left": "탈퇴일|leaving date",
    "Clerk": "직원|employee",
    "ClerkName": "직원명|employee name",
    "Salary": "연봉|salary",
    "Manager": "상사|manager",
    "Book": "도서|book",
    "Title": "도서명|book title",
    "Genre": "장르|genre",
    "Price": "정가|list price",
    "Published": "출간 연도|publication year",
    "Author": "작가|author",
    "AuthorName": "작가명|author name",
    "Credit": "집필|credit",
    "Order": "주문|order",
    "OrderDate": "주문일|order date",
    "Postage": "배송비|postage",
    "Line": "주문 상세|order line",
    "Move": "이동|transfer",
    "MoveDate": "이동일|transfer date",
    "FromBranch": "보낸 지점|sending branch",
    "ToBranch": "받은 지점|receiving branch",
    "Count": "재고 실사|stock count",
    "CountDate": "실사일|count date",
    "Senior": "시니어 회원|senior member",
    "Former": "탈퇴 회원|former member",
    "Valid": "유효 주문|valid order",
    "Cancelled": "취소 주문|cancelled order",
    "Gold": "골드|gold",
    "Silver": "실버|silver",
    "Sales": "매출|sales|revenue",
    "Discounts": "할인액|discounts",
    "Units": "판매 수량|units sold",
    "Stock": "재고|stock",
    "DiscountRate": "할인율|discount rate",
    "Volume": "실적 규모|business volume",
    "Loyalty": "회원 충성도|member loyalty",
    "Fair": "도서전|book fair",
    "Shop": "매장 운영|retail",
}

GLOSSARY = (
    "\n".join(
        f':{term} a skos:Concept ; skos:prefLabel "{ko}"@ko, "{en}"@en'
        + "".join(f' ; skos:altLabel "{each}"' for each in others)
        + " ."
        for term, (ko, en, *others) in ((term, labels.split("|")) for term, labels in _LABELS.items())
    )
    + """
:Sales skos:broader :Volume . :Units skos:broader :Volume .
:Joined skos:hiddenLabel "enlisted"@en, "입회한"@ko .
"""
)

BINDINGS = """
entities:
  Town: {table: town, key: [id], name: TownName, attributes: {TownName: name}}
  Branch:
    table: branch
    key: [id]
    name: BranchName
    time: Opened
    attributes:
      BranchName: name
      BranchType: {sql: kind, codes: {M: flagship, K: kiosk}}
      Opened: {sql: opened, type: date}
      Area: {sql: area, type: number, unit: m², aggregate: sum}
  Member:
    table: member
    key: [id]
    name: MemberName
    time: Joined
    attributes:
      MemberName: name
      Age: {sql: age, type: number}
      Tier: tier
      Email: email
      Joined: {sql: joined, type: date}
      Left: {sql: left_on, type: date}
  Clerk:
    table: clerk
    key: [id]
    name: ClerkName
    attributes: {ClerkName: name, Salary: {sql: salary, type: number, unit: USD, aggregate: avg}}
  Book:
    table: book
    key: [id]
    name: Title
    attributes:
      Title: title
      Genre: genre
      Price: {sql: price, type: number, unit: USD, aggregate: none}
      Published: {sql: published, type: number, aggregate: none}
  Author: {table: author, key: [id], name: AuthorName, attributes: {AuthorName: name}}
  Credit: {table: credit, key: [book, author], bridge: true}
  Order:
    table: orders
    key: [id]
    time: OrderDate
    attributes: {OrderDate: {sql: day, type: date}, Postage: {sql: postage, type: number, unit: USD, aggregate: sum}}
  Line: {table: line, key: [orders, book]}
  Move: {table: move, key: [id], time: MoveDate, attributes: {MoveDate: {sql: day, type: date}}}
  Count: {table: stock, key: [day, book], time: CountDate, attributes: {CountDate: {sql: day, type: date}}}
relationships:
  - {from: Branch, to: Town, columns: [town]}
  - {from: Clerk, to: Branch, columns: [branch]}
  - {from: Clerk, to: Clerk, columns: [boss], role: Manager}
  - {from: Credit, to: Book, columns: [book]}
  - {from: Credit, to: Author, columns: [author]}
  - {from: Order, to: Member, columns: [member]}
  - {from: Order, to: Branch, columns: [branch]}
  - {from: Line, to: Order, columns: [orders]}
  - {from: Line, to: Book, columns: [book]}
  - {from: Move, to: Branch, columns: [source], role: FromBranch}
  - {from: Move, to: Branch, columns: [target], role: ToBranch}
  - {from: Count, to: Book, columns: [book]}
segments:
  Senior: {entity: Member, where: "age >= 65"}
  Former: {entity: Member, where: "left_on IS NOT NULL", time: Left}
  Valid: {entity: Order, where: "state <> 'C'"}
  Cancelled: {entity: Order, where: "state = 'C'"}
values:
  Gold: {attribute: Tier, value: G}
  Silver: {attribute: Tier, value: S}
metrics:
  Sales: {entity: Line, sql: SUM(amount), only: [Valid], unit: USD}
  Discounts: {entity: Line, sql: SUM(discount), only: [Valid], unit: USD}
  Units: {entity: Line, sql: SUM(qty), only: [Valid]}
  Stock: {entity: Count, sql: SUM(qty), over_time: last}
  DiscountRate: {formula: Discounts / Sales, unit: "%"}
periods:
  Fair: {ranges: [[2025-03-01, 2025-03-15], [2026-04-01, 2026-04-15]]}
areas:
  Shop: {entities: [Order, Line], defaults: {business volume: Sales}, groups: [shop]}
"""

DATA = """
CREATE TABLE town (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO town VALUES (1, 'Aston'), (2, '부산');
CREATE TABLE branch (id INTEGER PRIMARY KEY, name TEXT, kind TEXT, town INT, opened TEXT, area INT);
INSERT INTO branch VALUES (1, 'Harbour', 'M', 1, '2015-01-01', 300), (2, 'Hilltop', 'K', 1, '2020-05-01', 50), (3, '서면점', 'K', 2, '2024-02-01', 50);
CREATE TABLE member (id INTEGER PRIMARY KEY, name TEXT, age INT, tier TEXT, email TEXT, joined TEXT, left_on TEXT);
INSERT INTO member VALUES (1, 'Ann Lee', 34, 'G', 'ann@example.com', '2024-03-01', NULL), (2, 'Bo Park', 70, 'S', NULL, '2025-07-01', NULL),
  (3, '김하늘', 25, 'G', NULL, '2026-05-03', NULL), (4, 'Cy Moss', 41, NULL, NULL, '2025-01-10', '2026-05-20'), (5, 'Cy Moss', 52, 'S', NULL, '2023-01-10', NULL);
CREATE TABLE clerk (id INTEGER PRIMARY KEY, name TEXT, salary INT, branch INT, boss INT);
INSERT INTO clerk VALUES (1, 'Dee Ford', 90000, 1, NULL), (2, 'Eli Hart', 40000, 1, 1), (3, '박지우', 50000, 3, 1);
CREATE TABLE book (id INTEGER PRIMARY KEY, title TEXT, genre TEXT, price INT, published INT);
INSERT INTO book VALUES (1, 'Blue Tides', 'Poetry', 10, 1999), (2, 'Red Clay', 'Crime', 20, 2010), (3, '바람의 집', 'Crime', 30, 2021), (4, 'Quiet Rooms', 'Travel', 60, 2021);
CREATE TABLE author (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO author VALUES (1, 'Ida Wren'), (2, 'Jon Vale');
CREATE TABLE credit (book INT, author INT, PRIMARY KEY (book, author));
INSERT INTO credit VALUES (1, 1), (2, 1), (2, 2);
CREATE TABLE orders (id INTEGER PRIMARY KEY, member INT, branch INT, day TEXT, state TEXT, postage INT);
INSERT INTO orders VALUES (1, 1, 1, '2025-03-10', 'D', 5), (2, 1, 2, '2025-05-10', 'D', 0), (3, 2, 1, '2026-04-04', 'D', 3),
  (4, 1, 1, '2026-05-05', 'D', 2), (5, 3, 3, '2026-05-20', 'D', 10), (6, 2, 2, '2026-05-21', 'C', 4);
CREATE TABLE line (orders INT, book INT, qty INT, amount INT, discount INT, PRIMARY KEY (orders, book));
INSERT INTO line VALUES (1, 1, 1, 10, 0), (1, 2, 2, 40, 4), (2, 1, 5, 50, 0), (3, 2, 4, 80, 0), (4, 3, 1, 30, 6), (5, 3, 3, 90, 0), (6, 4, 1, 60, 0);
CREATE TABLE move (id INTEGER PRIMARY KEY, source INT, target INT, day TEXT);
INSERT INTO move VALUES (1, 1, 2, '2026-01-01'), (2, 1, 2, '2026-02-01'), (3, 2, 1, '2026-03-01');
CREATE TABLE stock (day TEXT, book INT, qty INT, PRIMARY KEY (day, book));
INSERT INTO stock VALUES ('2025-12-31', 1, 9), ('2026-05-31', 1, 4), ('2026-05-31', 2, 3);
"""

FILES = {"glossary": GLOSSARY, "bindings": BINDINGS, "data": DATA, "settings": "language: en"}
