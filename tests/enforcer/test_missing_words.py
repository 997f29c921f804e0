from datanexus.review.word_forms import grouped


def test_a_particle_is_taken_off_and_a_nouns_own_ending_is_not():
    counted = [("알짜벌이는", 2), ("알짜벌이가", 1), ("객단가", 1), ("한옥마을", 1), ("ltv를", 1), ("churn", 1)]
    assert grouped(counted) == [("알짜벌이", 3), ("객단가", 1), ("한옥마을", 1), ("ltv", 1), ("churn", 1)]


def test_one_synonym_fixes_a_word_under_every_particle(shop):
    for question in ("알짜벌이는?", "매장별 알짜벌이를 보여줘", "알짜벌이가 가장 큰 매장은?"):
        shop.ask(question)
    assert [(each.word, each.count, len(each.examples)) for each in shop.words.missing()] == [("알짜벌이", 3, 3)]
    taught = shop.words.teach("알짜벌이", "순매출")
    assert (taught.asked, taught.fixed, shop.words.missing()) == (3, 3, [])


def test_a_word_that_is_part_of_a_name_is_taught_as_that_name(shop):
    shop.ask("매장별 찐 총매출")
    [missing] = shop.words.missing()
    taught = shop.words.teach(missing.word, "순매출", spelling="찐 총매출")
    assert (taught.fixed, shop.words.missing(), shop.ontology.glossary.labelled("찐")) == (1, [], ())
