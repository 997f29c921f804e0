import pytest
import yaml

from datanexus.errors import InputError, ProblemsError
from tests.onboarding.club import accepted, called, measured

DATA = """
CREATE TABLE shop (id INT, city TEXT, staff INT, open INT); INSERT INTO shop VALUES (1, 'Seoul', 2, 1), (2, 'Busan', 3, 0);
CREATE TABLE sale (id INT, shop INT, day DATE, price INT, state TEXT);
INSERT INTO sale VALUES (1, 1, '2025-01-01', 10, 'ok'), (2, 1, '2025-02-01', 30, 'void'), (3, 2, '2025-02-01', 60, 'ok');
"""
NAMES = ("Shop", "City", "Staff", "Sale", "Day", "Valid", "Takings", "Sales", "Ticket", "Weighted", "Closing")
GLOSSARY = "\n".join(f':{name} a skos:Concept ; skos:prefLabel "{name} label"@en .' for name in NAMES)
BINDINGS = """
entities:
  Shop: {table: shop, key: [id], attributes: {City: city, Staff: {sql: staff, type: number, unit: people}}}
  Sale: {table: sale, key: [id], time: Day, where: price > 0, attributes: {Day: {sql: day, type: date}}}
relationships: [{from: Sale, to: Shop, columns: [shop]}]
segments: {Valid: {entity: Sale, where: state = 'ok'}}
metrics:
  Takings: {entity: Sale, sql: SUM(price), only: [Valid]}
  Sales: {entity: Sale, sql: COUNT(*)}
  Ticket: {formula: Takings / Valid}
  Weighted: {entity: Sale, sql: SUM(price * Shop.Staff)}
  Closing: {entity: Sale, sql: SUM(price), over_time: last}
"""


def computed(name, sql=None, dialect="ANSI_SQL", **more):
    return {"name": name, "expression": {"dialects": [{"dialect": dialect, "expression": sql or name}]}, **more}


def model(*metrics):
    shop = {
        "name": "shop",
        "source": "dw.main.shop",
        "primary_key": ["id"],
        "fields": [*map(computed, ("city", "staff"))],
    }
    fields = [
        computed("day", datatype="Date", dimension={"is_time": True}),
        computed("net", "price - 1", datatype="Integer"),
    ]
    link = {"name": "at", "from": "sale", "to": "shop", "from_columns": ["shop"], "to_columns": ["id"]}
    datasets = [shop, {"name": "sale", "source": "sale", "fields": fields}]
    return {"semantic_model": [{"name": "m", "datasets": datasets, "relationships": [link], "metrics": [*metrics]}]}


@pytest.fixture
def imported(open_workspace, tmp_path):
    def run(content):
        nexus, path = open_workspace(data=DATA, settings="language: en"), tmp_path / "model.yaml"
        path.write_text(content if isinstance(content, str) else yaml.safe_dump(content), "utf-8")
        return nexus, accepted(nexus, nexus.imports.osi(path))

    return run


def test_a_sum_over_a_parent_is_not_inflated_by_the_join(imported):
    per_head = computed(
        "per_head", "SUM(sale.net) / NULLIF(SUM(shop.staff), 0)", ai_context={"synonyms": ["인당 매출"]}
    )
    nexus, notes = imported(model(per_head))
    assert measured(nexus, "인당 매출", by="city") == pytest.approx({"Seoul": 38 / 2, "Busan": 59 / 3})
    assert (nexus.ontology.bindings.entities["Sale"].time, notes) == (called(nexus, "day"), "")


@pytest.mark.parametrize(
    "odd",
    [
        computed("odd", "SUM(sale.net) OVER ()"),
        computed("odd", "[Measures].[Net]", "MDX"),
        computed("odd", "COUNT(*)"),
        computed("odd", "SUM(nowhere.net)"),
        computed("odd", "SUM("),
    ],
)
def test_what_has_no_equal_is_listed(imported, odd):
    nexus, notes = imported(model(odd))
    assert (notes.startswith("Not carried over: odd."), nexus.ontology.bindings.metrics) == (True, {})


def test_a_malformed_model_is_refused_with_its_line(imported):
    with pytest.raises(ProblemsError, match=r"model.yaml:2: semantic_model.0.datasets is missing"):
        imported("semantic_model:\n  - name: m\n")


def test_an_export_reads_back_with_the_same_figures(open_workspace, imported):
    own = open_workspace(data=DATA, glossary=GLOSSARY, bindings=BINDINGS, settings="language: en")
    exported = own.imports.export_osi()
    assert {each.params["name"] for each in exported.notes} == {"Closing", "Valid", "Staff.unit"}
    copy, notes = imported(exported.text)
    assert notes == ""
    for name in ("Takings label", "Sales label", "Ticket label", "Weighted label"):
        assert measured(copy, name, by="City label") == measured(own, name, by="City label")
    assert measured(copy, "Ticket label") == 35


def test_the_command_writes_a_file(cli, open_workspace, tmp_path):
    root = open_workspace(data=DATA, glossary=GLOSSARY, bindings=BINDINGS).stores.root
    done = cli("-w", root, "export", "osi", "-o", tmp_path / "out.yaml")
    assert "Not carried over: Closing." in done.stdout
    assert yaml.safe_load((tmp_path / "out.yaml").read_text())["semantic_model"][0]["datasets"][0]["source"] == "shop"


def test_an_empty_workspace_has_nothing_to_export(open_workspace):
    with pytest.raises(InputError, match="no entities"):
        open_workspace().imports.export_osi()


def test_a_count_with_no_argument_is_exported_as_one_of_rows(open_workspace):
    bindings = "entities: {Sale: {table: sales, key: [id]}}\nmetrics: {Sales: {entity: Sale, sql: COUNT()}}"
    assert "COUNT(Sale.id)" in open_workspace(bindings=bindings).imports.export_osi().text
