from datanexus.workspace.days import in_one_order


def test_records_follow_the_order_that_one_of_them_proves():
    given = [{"today": "01/02/2026"}, {"today": "12/25/2026"}, {"today": "soon"}, {}, "no record"]
    assert in_one_order(given, "today") == [{"today": "2026-01-02"}, {"today": "2026-12-25"}, *given[2:]]
    assert in_one_order(given[:1], "today") == given[:1]
