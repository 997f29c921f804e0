"""A plan is given only if it does what each word of the question asks."""

from dataclasses import replace

import pytest

from datanexus.language.lexicon import phrases
from datanexus.ontology.plan import Field, Plan
from datanexus.reader.audit.check import CHECKS
from datanexus.reader.audit.operators import TRACES, lost_operator
from datanexus.reader.deciding import decide
from datanexus.reader.hearing import hear
from datanexus.reader.reading import Understood, read
from tests.reader.library import TODAY

# The check, a question that only it declines, and a near twin that is answered.
CASES = [
    ("lost operator", "cumulative discount rate", "cumulative discounts"),
    ("unpicked by growth", "작년보다 올해 매출이 많은 지점", "매출이 작년보다 늘어난 지점"),
    ("fewer figures", "median postage by branch and overall", "overall median postage"),
    ("fewer figures", "sales by town with the total", "total sales by town"),
    ("fewer figures", "the total and average postage", "the total postage and average postage"),
    ("rows named twice", "cancelled orders and all orders", "all cancelled orders"),
    ("taken out", "sales with gold taken out", "sales with gold"),
    ("taken out", "postage taking out gold", "postage for gold"),
    ("verbs in a row", "올해 가입 탈퇴 회원 수", "올해 가입한 회원 수"),
    ("one for each", "members whose last order was cancelled", "the last cancelled order"),
    ("one for each", "members and their first order date", "the first order date of each member"),
    ("one more column", "the branch name and the lowest salary", "the branch with the lowest salary"),
    ("first of a clause", "첫 주문이 취소 주문인 회원", "첫 취소 주문"),
    ("ranked people", "연봉 상위 2명은 어느 지점", "연봉 상위 2명"),
    ("share of the first", "top branch by sales in each town and its share", "top branch by sales in each town"),
    ("pairs with children", "list members by orders", "list members by member tier"),
    ("row for each amount", "orders by postage", "members by age"),
    ("row for each event", "discounts per order", "discounts per branch"),
    ("column of a clause", "이메일 받은 회원", "회원 이메일"),
    ("count for how", "how did gold members do last year", "how many gold members joined last year"),
    ("nothing for each", "what do we make per branch", "what do we make in sales per branch"),
    ("rows of no noun", "report for gold", "list the kiosks"),
    ("every child", "주문이 다 취소된 회원 수", "주문이 취소된 회원 수"),
    ("part of all", "골드 매출은 전체의 얼마야", "골드 매출은 전체의 몇 퍼센트야"),
    ("part of all", "how many orders were cancelled out of the total", "how many orders were cancelled in total"),
    ("each of a period", "sales by town for each of the last 2 years", "sales by town for the last 2 years"),
    ("distinct", "employees with a different manager", "number of different managers"),
    ("more than what", "매출이 더 많은 도시", "매출이 가장 많은 도시"),
    ("one of those days", "sales this weekend", "sales at weekends"),
    ("counted by its neighbour", "how many genres and publication years", "how many genres"),
    ("not by letter", "the 2 cheapest books in alphabetical order", "members in alphabetical order"),
    ("first by another date", "the newest branch that Ann Lee used", "the newest branch with orders"),
    ("popular with whom", "most popular genre among gold members", "most popular genre"),
    ("not the new ones", "how many new members ordered last month", "how many new members last month"),
    ("label as command", "cancel Ann Lee's orders", "Ann Lee's cancelled orders"),
    ("command", "김하늘 주문 취소 부탁드립니다", "김하늘 취소 주문 목록 부탁드립니다"),
    ("one that is not there", "I want a discount", "I want the discounts"),
    ("procedure", "how do discounts work", "how do discounts look"),
    ("together", "which authors have books together", "which authors have books"),
    ("as well", "탈퇴 회원까지 합친 회원 수", "탈퇴 회원 수"),
    ("one per itself", "number of orders and average sales per order", "average sales per order"),
    ("not exactly", "members who have not ordered twice", "members who have never once ordered"),
    ("at some time", "branches that ever had a discount rate over 5%", "branches with a discount rate over 5%"),
    ("both ways", "transfers in and out of Harbour", "transfers out of Harbour"),
    ("share of another whole", "sales by branch as a share of the town", "sales by branch as a share of the total"),
    ("lost head", "매출 정리 도서", "도서 매출 정리"),
    ("counts them all", "취소 주문 제일 많은 지점의 직원 수", "취소 주문 제일 많은 지점"),
    ("date beside a metric", "sales by genre, latest", "stock by genre, latest"),
    ("what did it", "what drove the latest order", "what was the latest order"),
]


@pytest.mark.parametrize(("name", "question", "twin"), CASES)
def test_check_declines_its_question_and_not_the_twin(ask, library, monkeypatch, name, question, twin):
    assert ask(question).status != "answered"
    assert (ask(twin).status, ask(twin).route) == ("answered", "GOVERNED_SQL")

    others = [each for each in CHECKS if each[1].__name__ != name.replace(" ", "_")]
    monkeypatch.setattr("datanexus.reader.audit.CHECKS", others)
    assert isinstance(read(library.question(question, TODAY), library.ontology, library.stores), Understood)


@pytest.mark.parametrize(
    "question",
    [
        "how many books",
        "average salary",
        "members older than 30",
        "members without an email",
        "the cheapest book",
        "books sorted by list price",
        "monthly sales",
        "share of sales by genre",
        "sales growth last month",
        "cumulative sales",
        "sales minus discounts",
        "books starting with 'Blue'",
    ],
)
def test_plan_that_drops_an_operator_is_caught(library, question):
    asked = library.question(question, TODAY)
    decided = decide(hear(asked, library.ontology, None), asked, library.ontology)
    assert lost_operator(replace(decided, plan=Plan(groups=(Field("Title"),), entity="Book")))


def test_every_operator_has_a_trace():
    """The words of these tags change nothing by themselves, or are never read."""
    idle = {"but", "asks_where", "sorts", "direct", "new", "swap", "instead", "instead_after", "unread"}
    untraced = [word for word, tags in phrases("operators").by_key.items() if not tags.keys() & {*TRACES, *idle}]
    assert untraced == []
