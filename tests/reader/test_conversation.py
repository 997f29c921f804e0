import pytest

from datanexus.answer.comparison import same_rows


@pytest.mark.parametrize(
    ("turns", "rows"),
    [
        ("올해 매출 >> 그럼 작년은?", [(100,)]),
        ("sales in 2026 >> only gold", [(120,)]),
        ("sales in 2026 >> only gold >> and silver?", [(80,)]),
        ("sales by town in 2025 >> by month instead", [("2025-03-01", 50), ("2025-05-01", 50)]),
        ("올해 매출 >> 할인액은?", [(6,)]),
        ("올해 매출 >> 할인액도 같이", [(200, 6)]),
        ("올해 매출 >> 매출 말고 판매 수량으로", [(8,)]),
        ("2025년 3월 매출 >> 5월은?", [(50,)]),
        ("sales in May >> and the month before?", [(80,)]),
        ("Harbour sales >> what about Aston?", [(210,)]),
        ("매출 상위 2개 지점 >> 하위 1개는?", [("Hilltop",)]),
        ("지점별 매출 >> 합계는?", [(300,)]),
        ("지점별 매출 >> 장르는?", [("Crime", 240), ("Poetry", 60)]),
        ("지점별 매출 >> 장르로 묶어서", [("Crime", 240), ("Poetry", 60)]),
        ("지난달 매출 >> 전월 대비는?", [(0.5,)]),
        ("how many gold members >> list them", [("Ann Lee",), ("김하늘",)]),
        ("sales in 2025 >> how many books", [(4,)]),
        ("sales in 2026 >> drop Harbour", [(90,)]),
        ("sales in 2025 >> what was the postage then", [(5,)]),
        ("sales in 2025 >> how many orders", [(2,)]),
        ("30대 회원 >> 20대는?", [("김하늘",)]),
        ("지점별 매출 >> 그중 제일 많은 곳은?", [("Harbour", 160)]),
        ("top 2 branches by sales >> their discounts", [("Harbour", 10), ("서면점", 0)]),
        ("작년에 가입한 골드 회원 수 >> 실버는 몇 명이야", [(1,)]),
        ("지점별 매출 >> Harbour 빼고 >> 서면점도 빼고", [("Hilltop", 50)]),
        ("골드 회원 목록 >> 나이도", [("Ann Lee", 34), ("김하늘", 25)]),
        ("올해 매출 >> 할인액도 같이 보여줘", [(200, 6)]),
        ("gold sales in 2026 >> what were the discounts", [(6,)]),
        ("gold sales in 2025 >> what is the stock", [(7,)]),
        ("올해 매출 >> 지점별 할인액은?", [("Harbour", 6), ("서면점", 0)]),
        ("top 1 branch by sales >> by units sold", [("Harbour", 8)]),
        ("sales by town >> switch to genre", [("Crime", 240), ("Poetry", 60)]),
        ("business volume >> 1", [(300,)]),
        ("business volume >> units sold", [(16,)]),
        ("Crime salse >> yes", [(240,)]),
        ("how old is Cy Moss >> the second", [(52,)]),
    ],
)
def test_follow_up_keeps_what_it_does_not_replace(ask, turns, rows):
    answer = ask(turns)
    assert same_rows(answer.rows, rows), (answer.text, answer.reading)


@pytest.mark.parametrize(
    "turns",
    [
        "top 2 branches by sales >> their members",
        "their discounts",
        "올해 매출 >> 할인액도 보여줘",
        "골드 회원 목록 >> 지점도 보여줘",
        "올해 매출 >> 할인액은? >> 둘 다 월별로",
        "도시, 지점별 매출 >> 제일 낮은 곳",
        "골드 회원 수 >> 평균 나이는?",
        "how many gold members >> what percentage are senior members",
        "top 2 branches by sales >> which of them are kiosks",
        "top 2 branches by sales >> and discounts",
        "top 2 branches by sales >> by month",
        "매출 상위 2개 지점 >> 3위는?",
        "sales excluding Harbour >> and Hilltop",
        "Harbour sales >> including Hilltop",
        "Harbour sales >> or Hilltop",
        "골드 매출 >> 실버까지",
        "sales in 2026 >> cumulative",
        "the weather >> only gold",
        "sales >> 정규직만",
        "postage >> by genre",
        "2025년 3월 매출 >> 올해는?",
        "매출 1위 지점 >> 할인액은?",
        "작년 매출 >> 그중 제일 많이 팔린 도서는?",
        "sales in Aston >> all towns",
        "gold members >> how many orders did they place",
        "지점별 매출 >> 그중 kiosk만 >> 합계는?",
    ],
)
def test_follow_up_that_does_not_fit_is_declined(ask, turns):
    assert ask(turns).status != "answered"
