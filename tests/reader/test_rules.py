"""Each line is a question, its rows, and a near twin that must not be answered."""

import pytest

from datanexus.answer.comparison import same_rows

CASES = [
    # Totals, periods and groups
    ("What were our sales last month?", 120, "What were our costs last month?"),
    ("지난달매출얼마야", 120, "지난달 매출 목표 얼마야"),
    ("sales amount in 2025", 100, "number of sales in 2025"),
    ("sales through March 2025", 50, "sales by March 2025"),
    ("sales after March 2025 and before May 2026", 130, "sales before March 2025 and after May 2026"),
    ("2025년 빼고 매출", 200, "2019년 매출"),
    ("sales in 2025 and 2026", [("2025-01-01", 100), ("2026-01-01", 200)], "sales in 2025 and May"),
    ("sales during the book fair", 130, "sales during the book festival"),
    ("올해 도서전 매출", 80, "올해 도서전 매출 한도"),
    ("weekend sales", 130, "holiday sales"),
    ("sales by branch", [("Harbour", 160), ("Hilltop", 50), ("서면점", 90)], "postage by genre"),
    (
        "도시, 회원 등급별 판매 수량",
        [("Aston", "G", 9), ("Aston", "S", 4), ("부산", "G", 3)],
        "도시, 연령대별 판매 수량",
    ),
    ("올해 매출 추이", [("2026-04-01", 80), ("2026-05-01", 120)], "올해 매출 전망"),
    ("orders by year", [("2025-01-01", 2), ("2026-01-01", 4)], "senior members by year"),
    (
        "가입 연도별 회원 수",
        [("2023-01-01", 1), ("2024-01-01", 1), ("2025-01-01", 2), ("2026-01-01", 1)],
        "가입 경로별 회원 수",
    ),
    ("sales by author", [("Ida Wren", 180), ("Jon Vale", 120), (None, 120)], "salary by author"),
    ("stock at the end of 2025", 9, "sales at the end of 2025"),
    ("latest stock", 7, "latest sales"),
    ("sales and discounts", [(300, 10)], "sales discounts"),
    ("gold sales and silver discounts", [(220, 0)], "gold sales, silver discounts and units sold"),
    ("postage in 2025", 5, "list price by genre"),
    # Values, segments and roles
    ("sales of Poetry and Travel", 60, "sales of Poetry and Horror"),
    ("Crime vs Poetry sales", [("Crime", 240), ("Poetry", 60)], "compare Crime sales"),
    ("시니어 회원과 탈퇴 회원 매출 비교", [(80, None)], "시니어 회원과 학생 회원 매출 비교"),
    ("members except gold", [("Bo Park",), ("Cy Moss",), ("Cy Moss",)], "the other members"),
    ("sales excluding senior members and Crime", 60, "sales including Crime"),
    ("how many kiosks", 2, "how many Red Clay"),
    ("부산 지점 매출", 90, "대구 지점 매출"),
    ("senior sales", 80, "senior branches' salary"),
    ("cancelled orders' postage", 4, "sales of cancelled orders"),
    ("former members last month, how many?", 1, "how many senior members last month"),
    ("how many transfers from Harbour to Hilltop", 2, "how many transfers at Harbour"),
    ("employees whose manager is Dee Ford", [("Eli Hart",), ("박지우",)], "employees whose mentor is Dee Ford"),
    ("박지우의 직속 상사는?", "Dee Ford", "박지우의 직속 지점은?"),
    ("who reports to Dee Ford", [("Eli Hart",), ("박지우",)], "how many people live at Dee Ford"),
    ("how many managers", 1, "average salary of managers"),
    ("employees with no manager", "Dee Ford", "employees with no"),
    ("the postage of order 5", 10, "the postage of order five and a half"),
    ("how much is Red Clay", 20, "is Red Clay Crime?"),
    ("how old is Bo Park", 70, "how old is Cy Moss"),
    ("서면점은 언제 개관했어?", "2024-02-01", "서면점은 왜 개관했어?"),
    ("members with an email", "Ann Lee", "sales without postage"),
    ("이메일이 없는 회원 수", 4, "이메일이 틀린 회원 수"),
    ("books whose title contains 'clay'", "Red Clay", "books titled 'clay'"),
    ("branches in the same town as Harbour", "Hilltop", "branches in the same town"),
    # Numbers
    ("books over $20", [("바람의 집",), ("Quiet Rooms",)], "orders over $20"),
    ("정가 20달러 이상 30달러 이하 도서 수", 2, "정가 20원 이상 도서 수"),
    ("books with a list price between 15 and 25", "Red Clay", "books with a list price between 25 and 15"),
    ("30대 회원", "Ann Lee", "35대 회원"),
    ("members over 60", "Bo Park", "books over 60"),
    ("branches over 100 m2", "Harbour", "branches over 100 km"),
    ("books dearer than 바람의 집", "Quiet Rooms", "books dearer than Crime"),
    ("평균보다 연봉이 높은 직원", "Dee Ford", "지점 평균보다 연봉이 높은 직원"),
    ("books published after 2000", [("Red Clay",), ("바람의 집",), ("Quiet Rooms",)], "books published in March 2021"),
    ("branches with sales above $100", "Harbour", "branches with sales above 100%"),
    ("주문을 3번 이상 한 회원 수", 1, "주문을 3번 이상 또는 골드 회원 수"),
    ("how many members have fewer than 2 orders", 3, "how many members have fewer than 2 members"),
    ("how many genres have more than one book", 1, "how many genres have more than"),
    # Verbs
    ("how many members ordered in 2026", 3, "how many members returned in 2026"),
    ("members who enlisted in 2024", "Ann Lee", "members who resigned in 2024"),
    ("작년에 입회했던 회원 수", 2, "작년에 휴회했던 회원 수"),
    ("how many branches were opened in 2020", 1, "how many branches were open in 2020"),
    ("new members last month", 1, "new members"),
    ("how much did Ann Lee spend", 130, "how much did Ann Lee borrow"),
    ("Red Clay 몇 개 팔렸어?", 6, "how many books were sold"),
    ("할인해 준 금액", 10, "주문 금액"),
    ("what did Bo Park buy", "Red Clay", "what did Bo Park like"),
    ("who bought Blue Tides", "Ann Lee", "how many books were used"),
    # Child rows
    ("books that were never sold", "Quiet Rooms", "books that were never lent"),
    ("올해 매출이 없는 지점", "Hilltop", "주문도 직원도 없는 지점"),
    ("members who bought both Poetry and Crime", "Ann Lee", "members who bought Poetry and Crime"),
    ("members who bought only Crime", [("Bo Park",), ("김하늘",)], "members who bought all books"),
    ("members who ordered in 2026 but not in 2025", [("Bo Park",), ("김하늘",)], "members who ordered in every month"),
    ("sales of members who bought Poetry", 130, "postage for Poetry"),
    ("how many members first ordered in 2026", 2, "members whose last order was in 2025"),
    ("branches except branches that have employees", "Hilltop", "genres with no book over $50"),
    # Rankings
    ("top 2 branches by sales", [("Harbour",), ("서면점",)], "top 2 branches"),
    ("매출이 제일 안 나온 지점", "Hilltop", "매출 상위 10% 지점"),
    ("best branch by sales", "Harbour", "best branch by discount rate"),
    ("매출이 두 번째로 큰 지점", "서면점", "branches ranked 2 to 3 by sales"),
    ("which member placed the most orders", "Ann Lee", "the biggest member"),
    ("best-selling book", [("Blue Tides",), ("Red Clay",)], "the most popular book"),
    ("도시별 매출 1위 지점", [("Aston", "Harbour"), ("부산", "서면점")], "매출이 가장 높은 지점과 가장 낮은 지점"),
    ("the cheapest book", "Blue Tides", "the cheapest member"),
    ("the oldest branch", "Harbour", "the oldest employee"),
    ("최고 연봉과 최저 연봉", [(90000, 40000)], "the highest sales"),
    ("the most common genre", "Crime", "lowest genre books count"),
    ("sales of the newest branch", 90, "sales of members' first orders"),
    ("combined sales of the top 2 branches by sales", 250, "monthly sales of the top 2 branches by sales"),
    # Averages, shares and growth
    ("the average, minimum and maximum age", [(44.4, 25, 70)], "the average tier"),
    ("지점당 평균 매출", 100, "평균 매출"),
    ("average monthly sales in 2026", 100, "average stock in 2026"),
    ("sales per floor area", 0.75, "sales per square foot"),
    ("what percent of sales came from gold members", 220 / 300, "what percent of sales"),
    ("부산 매출 비중", 0.3, "부산 골드 매출 비중"),
    ("share of sales by genre", [("Crime", 0.8), ("Poetry", 0.2)], "share of sales by genre and town"),
    ("취소된 주문 비율", 1 / 6, "the ratio of gold members to silver members"),
    ("discounts as a percentage of sales", 10 / 300, "discounts after sales"),
    ("매출과 할인액의 차이", 290, "매출의 차이"),
    ("지난달 매출 전월 대비 증감률", 0.5, "매출 증감률"),
    ("sales growth from April to May", 0.5, "sales the year before"),
    ("branches whose sales fell last month", "Harbour", "매월 매출이 증가한 지점"),
    (
        "running total of monthly sales in 2026",
        [("2026-04-01", 80), ("2026-05-01", 200)],
        "running total of monthly discount rate by title",
    ),
    ("the branch with the highest sales", [("Harbour",)], "the branch with the highest sales postage"),
    ("which branch has the most orders", [("Harbour",)], "which branch has the most opening dates"),
    ("주문이 없는 회원 수", 2, "주문도 할인도 없는 회원 수"),
    ("how many branches have an area of 300", 1, "how many branches have an area in the 300s"),
    ("Did sales go up last month?", 40, "Do gold members pay postage?"),
    ("2026년 5월 매출은 얼마인가요?", 120, "매출은 어떤 지점으로 하나요?"),
    # Sentences that ask for no data
    ("Is there a book over $50?", "Quiet Rooms", "Is a branch a kind of member?"),
    ("Can I see the postage in 2025?", 5, "Can I order Red Clay?"),
    ("make a list of kiosks", [("Hilltop",), ("서면점",)], "create an order for Bo Park"),
    ("김하늘 주문 보여줘", 5, "김하늘 주문해줘"),
    ("매출 계산해 줘", 300, "매출은 어떻게 계산해?"),
    ("주문일 기준 작년 매출", 100, "탈퇴 회원 기준은?"),
    ("who had the most sales", "Ann Lee", "who owns sales"),
    # Light words that are not always idle
    ("current stock", 7, "current sales"),
    ("how many gold members do we have right now", 2, "how many members do we have right now"),
    ("재고 얼마나 남았어", 7, "남은 주문 몇 건이야"),
    ("how many members did we get last month", 1, "how many members did we have last month"),
    ("지난달 들어온 회원 수", 1, "지난달 나간 회원 수"),
    ("전 지점 매출", 300, "할인 전 판매 수량"),
    ("how many unique members", 5, "unique units sold"),
    ("도서전 기간 매출", 130, "주문 기간"),
    ("how many orders did members place", 6, "how many orders did they place"),
    ("how many people are gold", 2, "how many people moved to gold"),
    ("how many orders did each member place", [(3,), (2,), (1,)], "how many orders does a member place"),
    ("average orders a month in 2026", 2, "how many orders do we get a month"),
    ("함께 매출과 할인액 보여줘", [(300, 10)], "함께 많이 팔리는 도서 조합은?"),
    # Lists of nouns
    ("how many members and authors are there", [(5, 2)], "members in Aston and authors"),
    ("sales and discounts combined", [(300, 10, 310)], "sales with a discount"),
    ("골드와 실버 합쳐서 매출 비중", 1, "골드와 실버 매출 비중"),
    ("members who are neither gold nor silver", "Cy Moss", "members who are neither"),
    ("sales where genre != Crime", 60, "branches over 100㎞"),
    ("면적 50㎡ 초과 지점", "Harbour", "면적 50㎞ 초과 지점"),
    # What a word is said of
    ("who does Eli Hart report to", "Dee Ford", "who reports to Eli Hart's manager"),
    ("whom does Dee Ford manage", [("Eli Hart",), ("박지우",)], "Dee Ford manages"),
    ("the kiosk with the highest sales", "서면점", "회원 등급 높은 회원 수"),
    ("kiosks that had an order in 2025", "Hilltop", "rank of Harbour by sales"),
    ("May sales by year", [("2025-01-01", 50), ("2026-01-01", 120)], "sales in May 2025 by quarter"),
    ("members older than average", [("Bo Park",), ("Cy Moss",)], "gold members older than average"),
    ("employees who earn more than average", "Dee Ford", "employees who earn more than the average of their branch"),
    ("sales growth in 2026", 1, "sales growth in 2025"),
    ("orders by weekday in 2025", [(1,)], "orders by hour in 2025"),
]


@pytest.mark.parametrize(("question", "expected"), [case[:2] for case in CASES])
def test_question_is_answered(ask, question, expected):
    answer = ask(question)
    assert (answer.status, answer.route, answer.trust) == ("answered", "GOVERNED_SQL", "governed"), answer.text
    assert same_rows(answer.rows, expected if isinstance(expected, list) else [(expected,)]), (
        answer.reading,
        answer.rows,
    )


@pytest.mark.parametrize("twin", [case[2] for case in CASES])
def test_near_twin_is_declined(ask, twin):
    answer = ask(twin)
    assert (answer.status, answer.route) != ("answered", "GOVERNED_SQL"), answer.reading


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("sort the branches by sales in ascending order", "Hilltop"),
        ("rank branches by sales", "Harbour"),
        ("매출 낮은 순으로 지점 보여줘", "Hilltop"),
        ("list the authors in reverse alphabetical order", "Jon Vale"),
        ("members from oldest to youngest", "Bo Park"),
        ("sales by branch, ascending", "Hilltop"),
        ("books sorted by genre and list price descending", "바람의 집"),
        ("주문 많은 순으로 회원 2명", "Ann Lee"),
    ],
)
def test_rows_are_sorted(ask, question, first):
    assert ask(question).rows[0][0] == first
