import pytest

from datanexus import cypher
from datanexus.ontology.vocabulary import TERM
from tests.cypher.asking import concepts, matched, names, wordings


@pytest.mark.parametrize(("question", "template", "terms"), list(wordings()))
def test_wording(demo, question, template, terms):
    match = matched(demo, question)
    assert (match.template_id if match else "NONE") == template
    assert not terms or ({name: TERM + term for name, term in terms.items()}.items() <= dict(match.arguments).items())


def test_korean_spacing_never_matters(demo):
    for question, template, _ in wordings():
        if template != "NONE" and not question.isascii() and matched(demo, question):
            assert matched(demo, question.replace(" ", "")) == matched(demo, question), question


def test_a_near_miss_only_suggests(demo):
    answer = demo.ask("영엽본부의 하위 조직은?")
    assert (answer.status, answer.rows, answer.options) == ("clarify", [], ("영업본부의 하위 조직은?",))


def test_a_name_that_the_glossary_lacks_is_not_read_as_its_kind(demo):
    assert {demo.ask(text).status for text in ("Z공장의 정의는?", "What does Product A mean?")} == {"clarify"}


def test_a_question_that_says_more_is_offered_its_plain_form(demo):
    question = demo.question("영업본부 하위 조직 중 올해 생긴 곳은?")
    assert cypher.offers(question, demo.ontology, demo.stores) == ["영업본부의 하위 개념은?"]


def test_a_document_may_define_what_the_glossary_only_names(open_workspace):
    assert matched(open_workspace(glossary=concepts("Lease")), "Define lease").confidence < 1


@pytest.mark.parametrize(
    "question",
    [
        "Where is Factory A located?",
        "고객에는 어떤 종류가 있나요?",
        "What types of customers are there?",
        "What makes a customer a VIP customer?",
        "How are Factory C and Product E related?",
        "What category does sales belong to?",
        "Who reports to the Sales Division?",
    ],
)
def test_a_listing_of_data_never_stands_in_for_these(demo, question):
    assert demo.ask(question).route == "CYPHER_TEMPLATE"


def test_a_shared_label_is_asked_about_and_each_option_is_answered(open_workspace):
    shared = ':Fruit skos:altLabel "apple"@en . :Firm skos:prefLabel "apple"@en . :apple skos:prefLabel "apple"@en .'
    nexus = open_workspace(glossary=concepts("Fruit", "Gala Fruit", "Retail Firm", "Core apple") + shared)
    answer = nexus.ask("What is under apple?")
    assert answer.status == "clarify"
    assert sorted(name for option in answer.options for name in names(nexus.ask(option))) == ["Core", "Gala", "Retail"]


def test_a_second_particle_is_not_skipped(open_workspace):
    nexus = open_workspace(glossary=':S a skos:Concept ; skos:prefLabel "판매"@ko ; skos:definition "파는 일"@ko .')
    assert matched(nexus, "판매의 정의는?").confidence == 1
    assert nexus.ask("판매가의 정의는?").status != "answered"


def test_a_follow_up_replaces_the_term_or_the_day(filled_demo):
    first = "영업본부의 하위 조직은?"
    assert names(filled_demo.ask("그럼 상품본부는?", previous=[first])) == ["구매팀", "물류팀"]
    assert "신규출점TF" in names(filled_demo.ask("2025년 3월 기준으로는?", previous=[first]))
    assert matched(filled_demo, "지난 달 순매출은?", previous=(first,)) is None


def test_wording_that_could_be_about_data_yields_to_it(demo):
    assert matched(demo, "A공장이 공급하는 상품은?").confidence < 1
    assert matched(demo, "공급망은 누가 담당하나요?").confidence == 1
