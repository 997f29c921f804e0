import pytest

from datanexus.errors import InputError

TODAY = "2026-03-05"
RULES = "## 제1조(반품 기간)\n고객은 주문일부터 14일 이내에 반품을 신청할 수 있다.\n\n## 제2조(할인)\n할인 예산은 부서별로 정한다."


@pytest.mark.parametrize(
    ("question", "route", "template"),
    [
        ("지난 달 VIP 고객의 순매출 합계는 얼마인가?", "GOVERNED_SQL", None),
        ("부서별 매출 합계", "GOVERNED_SQL", "AGGREGATION_BY_GROUP"),
        ("영업본부의 하위 조직은?", "CYPHER_TEMPLATE", "HIERARCHY_DESCENDANTS"),
        ("매출의 상위 개념들", "CYPHER_TEMPLATE", "HIERARCHY_ANCESTORS"),
    ],
)
def test_a_sure_route(demo, question, route, template):
    found = demo.classify(question)
    assert (found.route, found.confidence) == (route, 1.0)
    assert template in (None, found.template_id)


def test_with_no_model_the_unknown_words_are_named_and_other_questions_offered(demo):
    answer = demo.ask("경쟁사 대비 강점은?")
    assert (answer.status, answer.route, answer.model_calls) == ("refused", "LLM_FALLBACK", 0)
    assert "경쟁사" in answer.text
    assert answer.suggestions
    assert {demo.ask(each).status for each in answer.suggestions} == {"answered"}


def test_a_near_miss_is_only_suggested(company):
    nexus = company()
    answer = nexus.ask("지난달 순매츨", TODAY)
    assert (answer.status, list(answer.rows)) == ("clarify", [])
    assert nexus.ask(answer.options[0], TODAY).rows == [[750]]


def test_a_data_question_is_not_answered_by_a_passage_that_shares_its_words(company):
    nexus = company(규정=RULES)
    assert nexus.ask("지난달 부서별 할인 예산 합계", TODAY).status != "answered"
    assert nexus.ask("부서별 할인 예산 볼 수 있나요?", TODAY).status != "answered"
    assert nexus.ask("반품 신청 기한이 규정에 어떻게 나와 있어?").route == "DOCUMENT_SEARCH"
    assert nexus.ask("반품은 며칠 이내에 신청할 수 있나요?").citations[0].locator == "제1조"


@pytest.mark.parametrize(
    "question",
    [
        "순매출의 정의와 지난달 금액은?",
        "순매출이 뭐야? 그리고 지난달 순매출은?",
        "What is the definition of net sales and what were net sales last month?",
        "Define net sales and show its value last month",
        "순매출 정의 알려주고 지난달 순매출도 보여줘",
    ],
)
def test_each_part_goes_to_its_own_route(company, question):
    answer = company().ask(question, TODAY)
    assert [part.route for part in answer.parts] == ["CYPHER_TEMPLATE", "GOVERNED_SQL"]
    assert answer.rows == [[750]]
    assert all(part.text in answer.text for part in answer.parts)


@pytest.mark.parametrize(
    "question",
    [
        "할인과 순매출의 정의는?",
        "할인과 순매출은 어떻게 계산해?",
        "Definition of discounts and net sales",
        "What do discounts and net sales mean?",
    ],
)
def test_a_name_in_a_list_is_asked_about_like_the_others(company, question):
    first, second = company().ask(question, TODAY).parts
    assert first.route == second.route == "CYPHER_TEMPLATE"
    assert first.template_id == second.template_id and first.text != second.text


def test_a_follow_up_takes_its_subject_to_another_route(company):
    ask = company().ask
    assert ask("지난달에는 얼마였어?", TODAY, previous=["순매출의 정의는?"]).rows == [[750]]
    assert "− refunds" in ask("how is it calculated?", TODAY, previous=["net sales last month"]).text
    assert len(ask("what does it mean?", TODAY, previous=["net sales and refunds last month"]).options) == 2


def test_what_a_template_found_is_not_taken_for_its_subject(company):
    ask, first = company().ask, "Which metrics depend on refunds?"
    assert ask("what is their value last month?", TODAY, previous=[first]).status != "answered"
    assert ask(f"{first} And what is their value last month?", TODAY).status != "answered"


def test_a_part_that_is_not_understood_is_not_dropped(company):
    assert company().ask("순매출의 정의와 내년 전망은?", TODAY).status != "answered"


@pytest.mark.parametrize("question", ["지난달 순매출 알려주고 할인도 보여줘", "순매출은? 그리고 지난달 할인은?"])
def test_a_period_that_may_be_meant_for_both_sentences_is_not_given_to_one(company, question):
    assert not company().ask(question, TODAY).parts


def test_two_metrics_share_their_period(company):
    answer = company().ask("지난달 순매출과 할인", TODAY)
    assert (answer.rows, answer.parts) == ([[750, 50]], ())


def test_when_the_warehouse_is_down_the_rest_answers_and_says_so(company):
    nexus = company()
    nexus.ask("지난달 순매출", TODAY)
    (nexus.stores.root / "data.sqlite").write_bytes(b"not a database" * 100)
    answer = nexus.ask("순매출의 정의와 지난달 금액은?", TODAY)
    assert [part.status for part in answer.parts] == ["answered", "refused"]
    assert "총매출에서 반품과 할인을 뺀" in answer.text
    assert answer.parts[1].text in answer.text


def test_a_conversation_is_remembered_for_its_asker_alone(company):
    nexus = company()
    first = nexus.ask("지난달 순매출", TODAY)
    assert nexus.ask("그럼 작년은?", TODAY, conversation=first.conversation).rows == [[50340000]]
    nexus.users.add("other", "viewer")
    assert nexus.acting_as("other").ask("그럼 작년은?", TODAY, conversation=first.conversation).status != "answered"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"question": "가" * 4001}, "4000"),
        ({"question": "매출", "today": "soon"}, "soon"),
        ({"question": "매출", "conversation": "\n"}, "100"),
    ],
)
def test_bad_input_is_named(company, arguments, said):
    with pytest.raises(InputError, match=said):
        company().ask(**arguments)


def test_a_fault_of_ours_is_logged_and_refused_as_that(company, monkeypatch, caplog):
    monkeypatch.setattr("datanexus.router.readings.read", lambda *_: 1 / 0)
    assert company().ask("지난달 순매출", TODAY).reason.code == "own_fault"
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


def test_a_figure_that_is_asked_beside_an_article_is_not_dropped(company):
    answer = company(규정=RULES).ask("규정 제1조와 지난달 반품 금액은?", TODAY)
    assert (answer.citations[0].locator, answer.rows) == ("제1조", [[100]])


def test_the_topic_of_a_who_question_is_the_object(fresh_demo):
    fresh_demo.triples.submit([{"subject": "서울영업팀", "predicate": "담당", "object": "강남점"}])
    assert "서울영업팀" in fresh_demo.ask("강남점은 누가 담당해?").text


def test_what_is_offered_is_answered_long_after_the_data_ends(demo):
    offered = demo.ask("경쟁사 대비 강점은?", "2040-01-01").suggestions
    assert {demo.ask(each, "2040-01-01").status for each in offered} == {"answered"}


def test_a_passages_own_title_finds_it_though_it_names_a_metric(company):
    ask = company(규정="## 반품 기간\n고객은 14일 이내에 반품을 신청한다.").ask
    assert "14일" in ask("반품 기간은 며칠이야?", TODAY).text
    assert {ask(each, TODAY).status for each in ("평균 반품 기간", "지난달 반품 기간")} == {"refused"}


def test_a_figure_is_not_answered_with_the_passage_that_its_question_names(company):
    nexus = company(반품규정=RULES)
    figures = [
        "반품규정 제1조에 따른 지난달 반품은?",
        "반품규정 제1조 적용 주문 몇 건?",
        "반품규정 기준 지난달 반품 합계",
        "반품규정 제1조에 따라 지난달 고객이 신청한 반품 금액 합계",
        "How many orders under article 1 of 반품규정?",
    ]
    rules = ["반품규정 제1조 반품은 몇 일 이내?", "반품규정 제2조 할인은 얼마?", "올해 반품규정에서 반품 기간은?"]
    assert [x for x in figures + rules if nexus.ask(x, today=TODAY).route == "DOCUMENT_SEARCH"] == rules


@pytest.mark.parametrize(("metric", "in_points"), [("return rate", 1), ("net sales", 0)])
def test_a_change_in_a_rate_is_said_to_be_in_points(demo, metric, in_points):
    answer = demo.ask(f"{metric} last month vs the month before", TODAY)
    assert answer.status == "answered"
    assert sum("percentage points" in each.name for each in answer.columns) == in_points
