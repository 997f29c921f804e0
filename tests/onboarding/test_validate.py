import json
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datanexus.answer.caller import Caller
from datanexus.catalog.validating.salvage import salvaged
from datanexus.errors import AccessError, ProblemsError
from datanexus.workspace.contents import bindings_in
from datanexus.workspace.yaml_file import YamlFile
from tests.workspaces import write_workspace

DATA = """
CREATE TABLE shop (id INTEGER, city TEXT, opened TEXT);
INSERT INTO shop VALUES (1, 'Seoul', '20240101'), (2, 'Busan', '20240301');
CREATE TABLE sale (id INTEGER, shop_id INTEGER, amount INTEGER, day DATE);
INSERT INTO sale VALUES (1, 1, 10, '2025-01-01'), (2, 2, 20, '2025-01-02'), (3, NULL, 30, '2025-01-03');
"""
IDS = ("Shop", "City", "Opened", "Sale", "Amount", "Day", "Big", "Capital", "Gross", "Net", "Loop", "Fair", "Team")
GLOSSARY = "\n".join(f':{name} a skos:Concept ; skos:prefLabel "{name}"@en ; skos:definition "A."@en .' for name in IDS)
BINDINGS = dedent("""\
    entities:
      Shop:
        table: shop
        key: [id]
        attributes:
          City: city
          Opened: {sql: opened, type: date, format: "%Y%m%d"}
      Sale:
        table: sale
        key: [id]
        time: Day
        attributes:
          Amount: {sql: amount, type: number}
          Day: {sql: day, type: date}
    relationships:
      - {from: Sale, to: Shop, columns: [shop_id]}
    segments:
      Big: {entity: Sale, where: amount > 15}
    values:
      Capital: {attribute: City, value: Seoul}
    metrics:
      Gross: {entity: Sale, sql: SUM(amount), only: [Big]}
      Net: {formula: Gross * 0.9}
    """)


def files(*changes, data=""):
    bindings = BINDINGS
    for old, new in changes:
        assert old in bindings
        bindings = bindings.replace(old, new, 1)
    return {"glossary": GLOSSARY, "bindings": bindings, "data": DATA + data, "settings": "language: en"}


def found(nexus, **options):
    return {(each.message.key.partition(".")[2], each.line): each for each in nexus.imports.validate(**options)}


def test_a_sound_workspace_has_no_problems(open_workspace):
    assert found(open_workspace(**files())) == {}


def test_the_demo_has_no_errors(demo):
    assert [each.text() for each in demo.imports.validate() if each.severity == "error"] == []


@pytest.mark.parametrize(
    ("old", "new", "code", "line", "advice"),
    [
        ("key: [id]", "key: [id]\n    nmae: City", "unknown_key", 5, "name"),
        ("City: city", "City: city\n      Lop: city", "unknown_term", 7, "Loop"),
        ("table: shop", "table: shops", "missing_table", 3, "shop"),
        ("table: shop", "query: SELECT id FROM nowhere", "rejected", 3, "dialect"),
        ("table: shop", "query: DELETE FROM shop", "not_a_query", 3, "brackets"),
        ("    table: shop\n", "", "table_or_query", 2, "exactly one"),
        ("City: city", "City: citty", "missing_column", 6, "city"),
        ("City: city", "City: NO_SUCH(city)", "rejected", 6, "dialect"),
        ("City: city", "City: MAX(city)", "aggregate_in_row", 6, "metric"),
        ("City: city", "City: (city", "bad_sql", 6, "brackets"),
        ("City: city", "City: city\n      Big: city", "bound_twice", 19, "own"),
        ("[shop_id]", "[shopid]", "missing_column", 16, "shop_id"),
        ("[shop_id]", "[shop_id, id]", "key_mismatch", 16, "order"),
        ("to: Shop", "to: Shp", "unknown_entity", 16, "Shop"),
        ("    key: [id]\n", "", "no_key", 15, "key"),
        ("time: Day", "time: Amount", "not_a_date", 11, "type: date"),
        ("time: Day", "name: City", "not_own_attribute", 11, "attributes"),
        (', format: "%Y%m%d"', "", "packed_date", 7, "%Y%m%d"),
        ("type: date, format", "format", "format_without_date", 7, "type: date"),
        ("sql: day,", "sql: amount,", "not_dates", 14, "convert"),
        ("sql: amount,", "sql: day,", "not_numbers", 13, "CAST"),
        ("only: [Big]", "only: [Bigg]", "unknown_segment", 22, "Big"),
        ("entity: Sale, sql: SUM(amount)", "entity: Shop, sql: COUNT(*)", "out_of_reach", 22, "relationship"),
        ("SUM(amount)", "amount", "no_aggregate", 22, "SUM"),
        ("SUM(amount)", "SUM(amount * Shop.Cty)", "not_own_attribute", 22, "City"),
        ("Gross * 0.9", "Gros * 0.9", "unknown_metric", 23, "Gross"),
        ("Gross * 0.9", "SUM(Gross)", "bad_formula", 23, "metric of its own"),
        ("Gross * 0.9}", "Loop}\n  Loop: {formula: Net + Gross}", "cycle", 23, "sql"),
        ("{formula: Gross * 0.9}", "{unit: KRW}", "sql_or_formula", 23, "formula"),
        ("value: Seoul", "value: Soul", "value_not_held", 20, "as it is stored"),
        ("attribute: City", "attribute: city", "unknown_attribute", 20, "City"),
        ("metrics:", "periods:\n  Fair: {ranges: [[2025-02-01, 2025-01-01]]}\nmetrics:", "backwards", 22, "first"),
        ("metrics:", "areas:\n  Team: {defaults: {sales: Gros}}\nmetrics:", "not_bound", 22, "Gross"),
        (
            "segments:",
            "  - {from: Sale, to: Shop, columns: [shop_id]}\nsegments:",
            "repeated_relationship",
            17,
            "Remove",
        ),
    ],
)
def test_a_fault_has_its_line_and_advice(open_workspace, old, new, code, line, advice):
    problems = found(open_workspace(**files((old, new))))
    assert list(problems) == [(code, line)]
    assert problems[code, line].file == "ontology/bindings.yaml"
    assert advice in problems[code, line].suggestion.text()
    assert problems[code, line].text("ko") != problems[code, line].text("en")


def test_every_kind_of_problem_is_reported_at_once(open_workspace):
    changes = [
        ("type: number", "type: number, unti: KRW"),
        ("City: city", "City: citty"),
        ("  - {from", "  - {from: Sale, columns: [id]}\n  - {from"),
        ("Gross * 0.9", "Net * 0.9"),
    ]
    data = "INSERT INTO shop VALUES (1, 'Twin', '20240101'), (NULL, '', NULL); INSERT INTO sale VALUES (4, 9, 1, NULL);"
    problems = found(open_workspace(**files(*changes, data=data)))
    assert set(problems) == {
        ("key_repeats", 4),
        ("key_is_null", 4),
        ("missing_column", 6),
        ("unknown_key", 13),
        ("missing_key", 16),
        ("orphans", 17),
        ("cycle", 24),
    }
    assert "1 rows of Sale" in problems["orphans", 17].text()


def test_broken_turtle_does_not_hide_the_bindings_problems(open_workspace):
    given = files(("City: city", "City: citty")) | {"glossary": ":Shop a skos:Concept ;; oops"}
    assert {each.file for each in open_workspace(**given).imports.validate()} == {
        "ontology/glossary.ttl",
        "ontology/bindings.yaml",
    }


def test_the_glossary_is_held_to_its_shapes(open_workspace):
    given = files() | {"glossary": GLOSSARY + '\n:Shop skos:prefLabel "Store"@en .'}
    (problem,) = open_workspace(**given).imports.validate()
    assert (problem.file, problem.line, problem.severity) == ("ontology/glossary.ttl", 7, "error")


def test_overlapping_validity_ranges_are_found(open_workspace):
    changes = [
        ("City: city", "City: city\n      Fair: {sql: \"'2099-01-01'\", type: date}"),
        ('{sql: opened, type: date, format: "%Y%m%d"}', "{sql: opened, type: date}"),
        ("[shop_id]}", "[shop_id], valid: {at: Day, start: Opened, end: Fair}}"),
    ]
    data = "UPDATE shop SET opened = '2024-01-01'; INSERT INTO shop VALUES (1, 'Seoul', '2024-06-01');"
    assert list(found(open_workspace(**files(*changes, data=data)))) == [("several_parents", 17)]


def test_a_broken_reference_stops_the_workspace_from_loading(open_workspace):
    with pytest.raises(ProblemsError, match=r"bindings.yaml:23: Net is calculated from itself"):
        _ = open_workspace(**files(("Gross * 0.9", "Net"))).ontology


def test_files_can_be_checked_without_the_database(open_workspace):
    nexus = open_workspace(**files())
    (nexus.stores.root / "data.sqlite").unlink()
    assert "--no-database" in nexus.imports.validate()[0].text()
    assert found(nexus, database=False) == {}


def test_only_an_admin_reads_the_database_past_its_policies(open_workspace):
    with pytest.raises(AccessError):
        open_workspace(**files()).acting_as(Caller("kim", "steward")).imports.validate()


def test_the_command_fails_on_errors_and_on_warnings_if_strict(cli, tmp_path):
    write_workspace(tmp_path, **files(data="INSERT INTO sale VALUES (4, 9, 1, NULL);"))
    done = cli("-w", tmp_path, "validate")
    assert (done.returncode, done.stdout.startswith("warning: ontology/bindings.yaml:16: Orphaned")) == (0, True)
    assert cli("-w", tmp_path, "validate", "--strict").returncode == 1
    (tmp_path / "ontology/bindings.yaml").write_text(BINDINGS.replace("City: city", "City: citty"))
    done = cli("-w", tmp_path, "validate", "--json")
    first = json.loads(done.stdout)["problems"][0]
    assert (done.returncode, first["line"], first["suggestion"]) == (1, 6, "Did you mean city?")


KEYS = st.sampled_from(["entities", "relationships", "metrics", "attributes", "sql", "from", "key", "A", 1, None, True])
CONTENT = st.recursive(KEYS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3))


@given(CONTENT)
@settings(max_examples=150)
def test_any_content_is_cut_down_to_well_formed_bindings(content):
    problems = []
    file, _ = salvaged(YamlFile("bindings.yaml", content), problems)
    bindings_in(file)
    assert bool(problems) == (file.content != content)


def test_templates_are_checked_too(open_workspace):
    nexus = open_workspace(**files())
    (nexus.stores.root / "templates").mkdir()
    (nexus.stores.root / "templates/mine.yaml").write_text("id: MINE\n")
    assert {each.file for each in nexus.imports.validate()} == {"templates/mine.yaml"}
