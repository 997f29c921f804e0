# For each rule: a question, queries that break the rule, and queries that answer the question and pass every rule.
unknown_table:
  - {ask: "", wrong: [SELECT name FROM custmers], right: ["WITH c AS (SELECT name FROM main.customers) SELECT * FROM c"]}
unknown_column:
  - ask: ""
    wrong: [SELECT nme FROM customers, SELECT unbound FROM customers, SELECT o.city FROM orders o, SELECT x.age FROM (SELECT city FROM customers) x]
    right: ['SELECT "Name" FROM Customers WHERE city = ''Seoul''']
ambiguous_column:
  - {ask: "", wrong: [SELECT id FROM orders o JOIN customers c ON c.id = o.customer_id], right: []}
unrelated_join:
  - ask: ""
    wrong: [SELECT c.name FROM audit_notes n JOIN customers c ON c.age = n.checker_id]
    right: [SELECT c.name FROM audit_notes n JOIN customers c ON c.id = n.checker_id]
  - ask: ""
    wrong:
      - SELECT c.name FROM orders o JOIN customers c ON c.id = o.id
      - SELECT name FROM customers WHERE id IN (SELECT product_id FROM lines)
      - SELECT id FROM customers EXCEPT SELECT order_id FROM lines
      - SELECT c.name FROM customers c JOIN products p ON p.weight = c.age
    right:
      - SELECT l.qty, s.day FROM lines l JOIN stock_counts s ON s.product_id = l.product_id
      - SELECT DISTINCT a.name FROM customers a JOIN customers b ON a.city = b.city AND a.id < b.id
missing_join:
  - ask: ""
    wrong: ["SELECT c.name, o.postage FROM customers c, orders o"]
    right:
      - SELECT c.name, o.postage FROM customers c, orders o WHERE c.id = o.customer_id
      - SELECT o.id, p.id FROM orders o CROSS JOIN products p WHERE NOT EXISTS (SELECT 1 FROM lines l WHERE l.order_id = o.id AND l.product_id = p.id)
missing_role:
  - {ask: referrer name of each customer, wrong: [], right: ["SELECT name, referrer_name FROM customers"]}
  - ask: customers and their referrer
    wrong: [SELECT name FROM customers]
    right: ["SELECT c.name, r.name FROM customers c JOIN customers r ON r.id = c.referrer_id"]
fan_out:
  - ask: mailing cost
    wrong: [SELECT SUM(o.postage) FROM orders o JOIN lines l ON l.order_id = o.id]
    right: [SELECT SUM(o.postage) FROM orders o LEFT JOIN customers c ON c.id = o.customer_id]
  - ask: number of orders
    wrong: [SELECT COUNT(*) FROM orders o JOIN lines l ON l.order_id = o.id]
    right:
      - SELECT COUNT(DISTINCT o.id) FROM orders o JOIN lines l ON l.order_id = o.id
      - SELECT COUNT(*) FROM orders o JOIN (SELECT order_id FROM lines GROUP BY order_id) l ON l.order_id = o.id
      - SELECT COUNT(*) FROM orders o JOIN (SELECT DISTINCT order_id FROM lines) l ON l.order_id = o.id
restated_metric:
  - ask: stock
    wrong: ["SELECT SUM(qty) FROM stock_counts WHERE substr(day, 1, 4) IN (SELECT MAX(day) FROM stock_counts)"]
    right: ["SELECT SUM(qty) FROM stock_counts WHERE trim(day) IN (SELECT MAX(trim(day)) FROM stock_counts)"]
  - ask: net sales
    wrong:
      - SELECT SUM(price * qty - discount) FROM lines
      - SELECT SUM(price * qty) FROM lines l JOIN orders o ON o.id = l.order_id WHERE status <> 'C'
      - SELECT SUM(price * qty + discount) FROM lines l JOIN orders o ON o.id = l.order_id WHERE status <> 'C'
      - SELECT MEASURE(GrossSales) FROM semantic
    right:
      - SELECT MEASURE(NetSales) FROM semantic
      - SELECT MEASURE(GrossSales) - MEASURE(Discounts) FROM semantic
      - SELECT SUM(qty * price) - SUM(discount) FROM lines l JOIN orders o ON o.id = l.order_id WHERE status != 'C'
      - SELECT SUM(CASE WHEN status <> 'C' THEN -discount + qty * price END) FROM lines l JOIN orders o ON o.id = l.order_id
  - ask: gross sales
    wrong:
      - SELECT MEASURE(NetSales) FROM semantic
      - SELECT SUM(qty * price) - SUM(discount) FROM lines l JOIN orders o ON o.id = l.order_id WHERE status != 'C'
    right: []
  - ask: 재고
    wrong: [SELECT SUM(qty) FROM stock_counts]
    right: [SELECT SUM(qty) FROM stock_counts WHERE day = (SELECT MAX(day) FROM stock_counts)]
  - {ask: "", wrong: [SELECT SUM(price) AS gross_sales FROM lines], right: [SELECT SUM(price) AS prices FROM lines]}
missing_segment:
  - ask: VIP 고객 목록
    wrong: [SELECT name FROM customers, SELECT name FROM customers WHERE grade = 'G']
    right: [SELECT name FROM customers WHERE grade = 'V', SELECT CustomerName FROM semantic WHERE VipCustomer]
bare_column:
  - ask: ""
    wrong: ["SELECT name, city, COUNT(*) FROM customers GROUP BY name"]
    right: ["SELECT name, age, COUNT(*) FROM customers GROUP BY name"]
  - ask: ""
    wrong: ["SELECT name, COUNT(*) FROM customers GROUP BY city", SELECT MIN(weight) FROM products ORDER BY speed]
    right: ["SELECT c.name, COUNT(*) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id"]
merged_namesakes:
  - ask: ""
    wrong: ["SELECT c.name, SUM(postage) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.name"]
    right: ["SELECT p.name, SUM(qty) FROM products p JOIN lines l ON l.product_id = p.id GROUP BY p.name"]
unshown_group:
  - {ask: "", wrong: [SELECT COUNT(*) FROM customers GROUP BY city], right: ["SELECT city, COUNT(*) FROM customers GROUP BY 1"]}
integer_division:
  - ask: ""
    wrong:
      - SELECT SUM(CASE WHEN city = 'Seoul' THEN 1 ELSE 0 END) / COUNT(*) FROM customers
      - SELECT n / (SELECT COUNT(*) FROM orders) FROM (SELECT SUM(postage) AS n FROM orders)
    right: [SELECT 1.0 * SUM(postage) / COUNT(*) FROM orders, SELECT CAST(SUM(postage) AS REAL) / COUNT(*) FROM orders]
not_in_nulls:
  - ask: ""
    wrong: [SELECT name FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)]
    right:
      - SELECT name FROM customers WHERE id NOT IN (SELECT customer_id FROM orders WHERE customer_id IS NOT NULL)
      - SELECT name FROM products WHERE id NOT IN (SELECT product_id FROM lines)
cut_off_day:
  - ask: orders in May 2026
    wrong: [SELECT id FROM orders WHERE ordered_at BETWEEN '2026-05-01' AND '2026-05-31']
    right: [SELECT id FROM orders WHERE date(ordered_at) BETWEEN '2026-05-01' AND '2026-05-31']
wrong_period:
  - ask: customers with no order in May 2026
    wrong: [SELECT name FROM customers c WHERE NOT EXISTS (SELECT 1 FROM orders WHERE customer_id = c.id)]
    right: [SELECT name FROM customers c WHERE NOT EXISTS (SELECT 1 FROM orders WHERE customer_id = c.id AND ordered_at LIKE '2026-05%')]
  - ask: mailing cost year to date
    wrong: [SELECT SUM(postage) FROM orders WHERE ordered_at >= '2026-01-01' AND ordered_at < '2026-06-01']
    right: [SELECT SUM(postage) FROM orders WHERE ordered_at >= '2026-01-01' AND ordered_at < '2027-01-01']
  - ask: 지난달 배송비
    wrong:
      - SELECT SUM(postage) FROM orders
      - SELECT SUM(postage) FROM orders WHERE ordered_at >= '2026-05-01'
      - SELECT SUM(postage) FROM orders WHERE strftime('%Y-%m', ordered_at) = '2026-04'
      - SELECT MEASURE(Shipping) FROM semantic WHERE period >= '2026-04-01' AND period < '2026-05-01'
    right:
      - SELECT SUM(postage) FROM orders WHERE ordered_at LIKE '2026-05%'
      - SELECT SUM(postage) FROM orders WHERE strftime('%Y', ordered_at) = '2026' AND strftime('%m', ordered_at) = '05'
      - SELECT SUM(postage) FROM orders WHERE ordered_at >= date('2026-06-01', '-1 month') AND ordered_at < '2026-06-01'
      - SELECT MEASURE(Shipping) FROM semantic WHERE period >= '2026-05-01' AND period < '2026-06-01'
unknown_value:
  - ask: customers in seoul
    wrong: [SELECT name FROM customers WHERE city = 'seoul', SELECT CustomerName FROM semantic WHERE City = 'seoul']
    right: [SELECT name FROM customers WHERE lower(city) = 'seoul', SELECT name FROM customers WHERE city LIKE '%seoul%']
  - {ask: gold customers, wrong: [SELECT name FROM customers WHERE grade = 'gold'], right: [SELECT name FROM customers WHERE grade = 'G']}
  - {ask: customers whose age is over 99, wrong: [], right: [SELECT name FROM customers WHERE age > 99]}
wrong_type:
  - ask: ""
    wrong: ["SELECT id FROM orders WHERE strftime('%Y', ordered_at) = 2026"]
    right: ["SELECT id FROM orders WHERE strftime('%Y', ordered_at) = '2026'"]
  - ask: ""
    wrong:
      - SELECT name FROM customers WHERE age = 'old'
      - SELECT id FROM orders WHERE ordered_at = 2026
      - SELECT qty FROM stock_counts WHERE day >= '2026-05-01'
    right: [SELECT qty FROM stock_counts WHERE day >= '20260501']
contradiction:
  - ask: ""
    wrong: [SELECT id FROM customers WHERE name LIKE '%Ada%' AND name LIKE '%Kim%']
    right: [SELECT id FROM customers WHERE name LIKE '%Ada%' AND name LIKE '%Park%']
  - ask: ""
    wrong: [SELECT name FROM customers WHERE city = 'Seoul' AND city = 'Busan', SELECT name FROM customers WHERE age > 40 AND 30 > age]
    right: [SELECT name FROM customers WHERE age > 30 AND age < 40]
missing_value:
  - {ask: orders of Ada Park, wrong: [SELECT id FROM orders WHERE customer_id = 2], right: [SELECT id FROM orders WHERE customer_id = 1]}
  - {ask: "products with 'tt' in the product name", wrong: [SELECT name FROM products], right: [SELECT name FROM products WHERE name LIKE '%tt%']}
  - {ask: 골드 고객의 나이, wrong: [SELECT age FROM customers], right: [SELECT age FROM customers WHERE grade IN ('G')]}
missing_attribute:
  - {ask: products by weight, wrong: [SELECT name FROM products ORDER BY speed], right: [SELECT name FROM products ORDER BY weight]}
missing_number:
  - ask: cities with more than one customer
    wrong: [SELECT city FROM customers GROUP BY city]
    right: [SELECT city FROM customers GROUP BY city HAVING COUNT(*) >= 2]
  - {ask: 고객 나이 조회, wrong: [], right: [SELECT age FROM customers]}
  - ask: customers with more than 2 orders
    wrong: [SELECT c.name FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id HAVING COUNT(*) > 7]
    right: [SELECT c.name FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id HAVING COUNT(*) >= 3]
wrong_comparison:
  - {ask: customers above age 30, wrong: [SELECT name FROM customers WHERE age < 30], right: [SELECT name FROM customers WHERE age > 30]}
  - {ask: customers whose age is at least 30, wrong: [SELECT name FROM customers WHERE age > 30], right: [SELECT name FROM customers WHERE 30 <= age]}
  - {ask: 나이가 30 미만인 고객, wrong: [SELECT name FROM customers WHERE age <= 30], right: [SELECT name FROM customers WHERE age < 30]}
missing_negation:
  - {ask: customers not in Seoul, wrong: [SELECT name FROM customers WHERE city = 'Seoul'], right: [SELECT name FROM customers WHERE NOT city = 'Seoul']}
unasked_negation:
  - {ask: customers in Seoul, wrong: [SELECT name FROM customers WHERE city <> 'Seoul'], right: []}
wrong_direction:
  - ask: the product with the highest weight
    wrong: [SELECT name FROM products ORDER BY weight LIMIT 1]
    right: [SELECT name FROM products ORDER BY weight DESC LIMIT 1, SELECT name FROM products WHERE weight = (SELECT MAX(weight) FROM products)]
  - {ask: products in descending order of speed, wrong: [SELECT name FROM products ORDER BY speed], right: [SELECT name FROM products ORDER BY speed DESC]}
  - {ask: the youngest customer, wrong: [SELECT name FROM customers WHERE age = (SELECT MAX(age) FROM customers)], right: [SELECT name FROM customers WHERE age = (SELECT MIN(age) FROM customers)]}
unasked_filter:
  - ask: mailing cost
    wrong:
      - SELECT SUM(postage) FROM orders WHERE channel = 'online'
      - SELECT SUM(postage) FROM orders WHERE postage > 15
      - SELECT SUM(postage) FROM orders WHERE ordered_at >= '2026-01-01'
    right: [SELECT SUM(postage) FROM orders WHERE postage IS NOT NULL]
made_up_result:
  - {ask: what are our strengths, wrong: [SELECT 'price', SELECT 0.35 FROM orders], right: []}
unknown_subject:
  - {ask: "경쟁사 대비 강점은?", wrong: [SELECT * FROM products], right: []}
  - {ask: what is our profit margin, wrong: [SELECT MEASURE(Discounts) FROM semantic], right: []}
wrong_date:
  - ask: gross sales in May 2026
    wrong: [SELECT SUM(price * l.qty) FROM lines l JOIN orders o ON o.id = order_id WHERE status <> 'C' AND product_id IN (SELECT product_id FROM stock_counts WHERE day >= '20260501' AND day < '20260601')]
    right: []
missing_entity:
  - {ask: 고객별 주문 건수, wrong: ["SELECT CustomerName, MEASURE(Secret) FROM semantic GROUP BY 1"], right: []}
  - {ask: list the products, wrong: [SELECT city FROM customers], right: [SELECT * FROM products]}
missing_calculation:
  - {ask: average weight of products, wrong: [SELECT SUM(weight) FROM products], right: [SELECT AVG(weight) FROM products]}
  - {ask: how many customers are there, wrong: [SELECT name FROM customers], right: [SELECT MEASURE(Customer) FROM semantic]}
  - ask: 채널별 배송비 비중
    wrong: ["SELECT Channel, MEASURE(Shipping) FROM semantic GROUP BY Channel"]
    right: ["SELECT Channel, MEASURE(Shipping) / SUM(MEASURE(Shipping)) OVER () FROM semantic GROUP BY Channel"]
missing_group:
  - {ask: 고객별 순매출, wrong: ["SELECT Channel, MEASURE(NetSales) FROM semantic GROUP BY 1"], right: ["SELECT CustomerName, MEASURE(NetSales) FROM semantic GROUP BY 1"]}
  - {ask: 월별 순매출, wrong: [SELECT MEASURE(NetSales) FROM semantic], right: ["SELECT DATE_TRUNC('month', period), MEASURE(NetSales) FROM semantic GROUP BY 1"]}
  - {ask: 도시별 순매출, wrong: [SELECT MEASURE(NetSales) FROM semantic], right: ["SELECT City, MEASURE(NetSales) FROM semantic GROUP BY City"]}
unasked_group:
  - ask: the highest weight and its product name
    wrong: ["SELECT name, MAX(weight) FROM products GROUP BY name"]
    right: ["SELECT name, MAX(weight) FROM products"]
missing_output:
  - ask: Which customers are in Seoul? List the age, income and city.
    wrong: ["SELECT age, yearly_income FROM customers WHERE city = 'Seoul'"]
    right: ["SELECT age, yearly_income, city FROM customers WHERE city = 'Seoul'"]
  - ask: Show the weight and speed of products
    wrong: [SELECT weight FROM products ORDER BY speed]
    right: ["SELECT speed, weight FROM products"]
missing_distinct:
  - {ask: how many different cities are there, wrong: [SELECT COUNT(city) FROM customers], right: [SELECT COUNT(DISTINCT city) FROM customers]}
  - {ask: how many customers have orders, wrong: [SELECT COUNT(customer_id) FROM orders], right: [SELECT COUNT(DISTINCT customer_id) FROM orders]}
stray_column:
  - {ask: "", wrong: [SELECT id FROM orders WHERE customer_id IN (SELECT customer_id FROM customers)], right: []}
loose_or:
  - ask: ""
    wrong: [SELECT name FROM customers WHERE city = 'Seoul' OR city = 'Busan' AND age > 30]
    right: [SELECT name FROM customers WHERE (city = 'Seoul' OR city = 'Busan') AND age > 30]
counted_gap:
  - ask: ""
    wrong: ["SELECT c.id, COUNT(*) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id"]
    right: ["SELECT p.id, COUNT(*) FROM products p LEFT JOIN lines l ON l.product_id = p.id GROUP BY p.id"]
self_defeating_join:
  - ask: ""
    wrong: [SELECT c.name FROM customers c LEFT JOIN orders o ON o.customer_id = c.id WHERE o.channel = 'online' AND o.customer_id IS NULL]
    right: [SELECT c.name FROM customers c LEFT JOIN orders o ON o.customer_id = c.id AND o.channel = 'online' WHERE o.customer_id IS NULL]
unlike_extreme:
  - ask: ""
    wrong: [SELECT name FROM products WHERE weight > (SELECT MAX(speed) FROM products)]
    right: [SELECT name FROM products WHERE weight > (SELECT MIN(weight) FROM products)]
unused_rank:
  - ask: ""
    wrong: ["SELECT name FROM (SELECT name, RANK() OVER (ORDER BY weight) AS place FROM products)"]
    right: ["SELECT name FROM (SELECT name, RANK() OVER (ORDER BY weight) AS place FROM products) WHERE place = 1"]
repeated_rows:
  - ask: customers who have orders
    wrong: [SELECT c.name FROM customers c JOIN orders o ON o.customer_id = c.id]
    right: [SELECT name FROM customers WHERE id IN (SELECT customer_id FROM orders)]
  - {ask: which cities do customers live in, wrong: [SELECT city FROM customers], right: [SELECT DISTINCT city FROM customers]}
negated_child:
  - ask: how many customers have no online order
    wrong: [SELECT COUNT(DISTINCT customer_id) FROM orders WHERE channel <> 'online']
    right: [SELECT COUNT(*) FROM customers c WHERE NOT EXISTS (SELECT 1 FROM orders WHERE customer_id = c.id AND channel = 'online')]
  - ask: customers with no online order
    wrong: [SELECT DISTINCT c.name FROM customers c JOIN orders o ON o.customer_id = c.id WHERE channel <> 'online']
    right: [SELECT name FROM customers c WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id AND channel = 'online')]
either_for_both:
  - ask: cities with a customer above age 40 and a customer below 30
    wrong: [SELECT DISTINCT city FROM customers WHERE age > 40 OR age < 30]
    right: [SELECT city FROM customers WHERE age > 40 INTERSECT SELECT city FROM customers WHERE age < 30]
  - ask: cities with both a gold customer and a customer above age 40
    wrong: [SELECT city FROM customers WHERE age > 40 UNION SELECT city FROM customers WHERE grade = 'G']
    right: []
  - ask: customers with both online and counter orders
    wrong: ["SELECT DISTINCT c.name FROM customers c JOIN orders o ON o.customer_id = c.id WHERE channel IN ('online', 'counter')"]
    right: ["SELECT c.name FROM customers c JOIN orders o ON o.customer_id = c.id WHERE channel IN ('online', 'counter') GROUP BY c.id HAVING COUNT(DISTINCT channel) = 2"]
arbitrary_row:
  - ask: ""
    wrong: [SELECT id FROM orders WHERE customer_id = (SELECT id FROM customers WHERE name = 'Bo Kim')]
    right: [SELECT id FROM orders WHERE customer_id = (SELECT id FROM customers WHERE name = 'Ada Park')]
arbitrary_limit:
  - {ask: list the products, wrong: [SELECT name FROM products LIMIT 2], right: [SELECT name FROM products LIMIT 100]}
  - ask: ""
    wrong: ["SELECT city, age FROM customers ORDER BY 2 DESC LIMIT 1", SELECT name FROM customers ORDER BY age LIMIT 1]
    right: [SELECT name FROM customers WHERE age IS NOT NULL ORDER BY age LIMIT 1]
bare_key:
  - {ask: which products have order lines, wrong: [SELECT DISTINCT product_id FROM lines], right: []}
tautology:
  - {ask: "", wrong: [SELECT name FROM customers WHERE EXISTS (SELECT 1 FROM orders WHERE customer_id = customer_id)], right: []}
unasked_or:
  - ask: gold customers in Seoul
    wrong: [SELECT name FROM customers WHERE grade = 'G' OR city = 'Seoul']
    right: [SELECT name FROM customers WHERE grade = 'G' AND city = 'Seoul']
both_for_either:
  - ask: customers who are in Seoul or whose age is over 40
    wrong: [SELECT name FROM customers WHERE age > 40 AND city = 'Seoul']
    right: [SELECT name FROM customers WHERE age > 40 OR city = 'Seoul']
wrong_function:
  - {ask: total weight of products, wrong: [SELECT AVG(weight) FROM products], right: [SELECT SUM(weight) FROM products]}
  - ask: the speed of the product with the highest weight
    wrong: ["SELECT speed, weight FROM products ORDER BY speed DESC LIMIT 1"]
    right: [SELECT speed FROM products ORDER BY weight DESC LIMIT 1]
  - {ask: average weight and total speed, wrong: ["SELECT SUM(weight), AVG(speed) FROM products"], right: ["SELECT AVG(weight), SUM(speed) FROM products"]}
counted_measure:
  - {ask: total income of customers, wrong: [SELECT COUNT(yearly_income) FROM customers], right: [SELECT SUM(yearly_income) FROM customers]}
missing_limit:
  - {ask: the product with the highest weight, wrong: [SELECT name FROM products ORDER BY weight DESC], right: []}
unasked_limit:
  - {ask: products ordered by weight, wrong: [SELECT name FROM products ORDER BY weight LIMIT 1], right: [SELECT name FROM products ORDER BY weight LIMIT 50]}
ordered_as_text:
  - ask: ""
    wrong: [SELECT MAX(volts) FROM products, SELECT p.name FROM products p WHERE p.volts > '100']
    right: [SELECT MAX(CAST(volts AS INTEGER)) FROM products, SELECT name FROM products WHERE volts = '24']
not_read_only:
  - {ask: "", wrong: [DROP TABLE orders, SELECT 1; SELECT 2, "", Sorry I cannot], right: []}
