"""An update gives what a full rebuild gives, and a rewritten file says what it was to say."""

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from datanexus.language.labels import label_phrases
from datanexus.ontology import depends_on
from datanexus.ontology import vocabulary as v
from datanexus.ontology.change import between
from datanexus.ontology.edits import AmendTerm, PutBinding, PutTerm
from datanexus.ontology.term import Label, Link, Note, Term
from datanexus.settings import Settings
from datanexus.skos import rewriting
from datanexus.skos.reading import read_turtle
from datanexus.skos.writing import turtle
from datanexus.workspace import yaml_rewriting
from datanexus.workspace.assembly import Assembled, draft, redraft
from datanexus.workspace.contents import BINDINGS, VERIFIED, Contents
from datanexus.workspace.overlay import overlay
from datanexus.workspace.yaml_file import YamlFile
from tests.glossary import shop
from tests.workspaces import PREFIXES

IRIS = [f"{prefix}{name}" for prefix in (v.TERM, "http://x.org/") for name in "ABCDEFGHIJKL"]
iris, words = st.sampled_from(IRIS), st.sampled_from(["매출", "매 출", "sales", "A", 'a "#" b. ', "x\ny"])
languages = st.sampled_from(["ko", "en", ""])


def few(items):
    return st.lists(items, max_size=2, unique=True).map(tuple)


terms = st.builds(
    Term,
    iris,
    few(st.builds(Label, words, languages, st.sampled_from(["pref", "alt"]))),
    few(st.builds(Link, st.sampled_from([v.IS_A, v.RELATED_TO]), iris) | st.just(Link(v.TYPE, v.SCHEME))),
    few(st.builds(Note, st.just(v.DEFINITION), words, languages, st.just("")) | st.just(Note(v.DEPRECATED, "true"))),
)
edits = st.one_of(
    st.builds(PutTerm, st.sampled_from(["glossary", "datahub", "other"]), iris, st.none() | terms),
    st.builds(AmendTerm, iris, st.none() | terms, st.none() | terms),
    st.builds(
        PutBinding,
        st.tuples(st.just("entities"), st.sampled_from(["A", "매출", "sales"])),
        st.sampled_from([None, {"table": "t"}]),
    ),
)


def index_of(part):
    return depends_on(part)(lambda ontology: {term.iri: set(getattr(term, part)) for term in ontology.glossary})


INDEXES = [index_of(part) for part in ("labels", "links", "notes")]


def state(ontology):
    glossary = ontology.glossary
    return (
        [dict(each) for each in (glossary.terms, glossary.resources, glossary.aliases, glossary.by_label)],
        [(glossary.narrower(iri), glossary.get(iri[-1])) for iri in IRIS],
        [ontology.derived(index) for index in INDEXES],
        {spelt: sorted(iris) for spelt, iris in ontology.derived(label_phrases).by_key.items()},
        glossary.predicates,
        ontology.bindings.model_dump(),
    )


def test_every_strategy_gives_the_state_of_a_full_rebuild():
    strategies, korean = set(), Settings(language="ko")
    chain = {iri: Term(iri, (Label(iri[-1] * 2),), (Link(v.IS_A, IRIS[at // 2]),)) for at, iri in enumerate(IRIS)}

    @settings(max_examples=150)
    @given(st.lists(st.lists(edits, min_size=1, max_size=3), min_size=1, max_size=5))
    def agree(batches):
        contents = Contents({"glossary": chain}, YamlFile(BINDINGS), YamlFile(VERIFIED))
        ontology = draft(korean, contents)[0]
        state(ontology)
        for batch in batches:
            earlier, contents = Assembled(contents, ontology), overlay(contents, batch)
            ontology = redraft(earlier, contents)[0]
            assert state(ontology) == state(draft(korean, contents)[0])
            strategies.add(between(earlier.ontology, ontology).strategy)

    agree()
    assert strategies == {"INCREMENTAL", "PARTIAL_REBUILD", "FULL_REBUILD"}


def statements(described):
    return {iri: term.statements for iri, term in described.items() if not term.is_empty}


@settings(max_examples=40)
@given(st.lists(terms, max_size=4), st.lists(terms, max_size=4))
def test_rewritten_turtle_says_what_is_wanted_and_keeps_the_rest_as_typed(old, new):
    kept = PREFIXES + shop.GLOSSARY
    wanted = read_turtle(kept) | {term.iri: term for term in new if not term.is_empty}
    text = rewriting.rewritten(kept + turtle(old), wanted)
    assert statements(read_turtle(text)) == statements(wanted)
    assert text.startswith(kept.rstrip())


scalars = st.sampled_from(["a", "x: #y", "한글", "1", 1, True, "two\nlines"])
values = st.recursive(
    scalars, lambda x: st.lists(x, max_size=2) | st.dictionaries(st.sampled_from("abc"), x), max_leaves=5
)
documents = st.dictionaries(st.sampled_from("abcd"), values, min_size=1)


@given(documents, documents, st.sampled_from([False, None]))
def test_rewritten_yaml_says_what_is_wanted_and_keeps_its_comment(old, new, flow):
    text = yaml_rewriting.rewritten("# Ours.\n" + yaml.dump(old, default_flow_style=flow), new)
    assert (yaml.safe_load(text), text.startswith("# Ours.\n")) == (new, True)


def test_a_change_to_one_term_leaves_blank_nodes_that_span_statements_as_typed():
    shared = "[] owl:members _:list .\n:B rdfs:seeAlso _:list .\n_:list rdfs:member :A, :B .\n"
    for kept in (shared, shared.replace(":B rdfs:seeAlso _:list .\n", "")):
        wanted = read_turtle(f"{PREFIXES}{kept}:A skos:prefLabel 'new' .")
        text = rewriting.rewritten(f"{PREFIXES}{kept}:A skos:prefLabel 'old' .", wanted)
        assert (statements(read_turtle(text)), kept in text) == (statements(wanted), True)
