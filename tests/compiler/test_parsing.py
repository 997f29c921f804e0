import pytest

from datanexus.compiler.expressions import parse_expression
from datanexus.compiler.parsing import MAX_CLAUSES, MAX_TREE_DEPTH, only_tree
from datanexus.errors import InputError, Refusal

PAST_A_LIMIT = {
    "brackets": ("SELECT " + "(" * 41 + "1" + ")" * 41, "sql_too_deep"),
    "braces": ("SELECT " + "{" * 9_000, "sql_too_deep"),
    "closed first": ("SELECT 1" + ")" * 5_000 + "(" * 5_000, "sql_too_deep"),
    "negations": ("SELECT " + "NOT " * 20_000 + "1", "sql_too_deep"),
    "signs": ("SELECT " + "- ~ " * 5_000 + "1", "sql_too_deep"),
    "cases": ("SELECT " + "CASE WHEN a THEN " * 2_000 + "1" + " END" * 2_000, "sql_too_deep"),
    "froms": ("FROM " * 19_000, "sql_too_complex"),
    "joins without a condition": ("SELECT 1 FROM a" + " JOIN a" * 40, "sql_too_complex"),
    "dots": ("SELECT a" + ".a" * 5_000, "sql_too_complex"),
    "conditions": ("SELECT a" + " OR a" * MAX_TREE_DEPTH, "sql_too_complex"),
    "words": ("SELECT a" + ", a" * 20_000, "sql_too_complex"),
}


@pytest.mark.parametrize("shape", PAST_A_LIMIT)
def test_sql_past_a_limit_is_refused_before_the_stack_runs_out(shape):
    sql, code = PAST_A_LIMIT[shape]
    with pytest.raises(Refusal) as raised:
        only_tree(sql, "duckdb")
    assert raised.value.code == code
    assert not isinstance(raised.value.__context__, RecursionError)


def test_a_long_list_is_within_the_limits():
    listed = only_tree(f"a IN ({', '.join(map(str, range(15_000)))})", "duckdb")
    assert len(listed.expressions) == 15_000


def test_a_binding_past_a_limit_is_told_which():
    with pytest.raises(InputError, match="as IN"):
        parse_expression("a" + " OR a" * MAX_TREE_DEPTH, "sqlite")


LONG = MAX_TREE_DEPTH - 10
STEPS = "".join(f", c{n + 1} AS (SELECT RGN_NM FROM c{n})" for n in range(MAX_CLAUSES - 2))
WITHIN_THE_LIMITS = {
    "conditions": "SELECT RGN_NM FROM TB_REGION WHERE RGN_NM <> ''" + " OR RGN_NM IS NULL" * LONG,
    "arithmetic": "SELECT LENGTH(RGN_NM)" + " + LENGTH(RGN_NM) - 1" * (LONG // 2) + " FROM TB_REGION",
    "unions": " UNION ".join(["SELECT RGN_NM FROM TB_REGION"] * MAX_CLAUSES),
    "steps": f"WITH c0 AS (SELECT RGN_NM FROM TB_REGION){STEPS} SELECT * FROM c{MAX_CLAUSES - 2}",
}


@pytest.mark.parametrize("shape", WITHIN_THE_LIMITS)
def test_sql_just_within_the_limits_is_run_and_put_in_words(demo, shape):
    answer = demo.queries.sql(WITHIN_THE_LIMITS[shape])
    assert len(answer.rows) == len(demo.queries.sql("SELECT RGN_NM FROM TB_REGION").rows) > 1
    assert answer.reading
