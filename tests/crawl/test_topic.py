import random

import pytest

from induction.crawl.reading import PageWords, bag_of
from induction.crawl.topic import MAX_TERMS, ON_TOPIC, Concept, Graph, Scorer, dump_topic, read_topic
from induction.errors import InductionError


@pytest.fixture
def from_file(tmp_path):
    def read(text, **more):
        (tmp_path / "topic.yaml").write_bytes(text.encode())
        return read_topic(path=tmp_path / "topic.yaml", **more)

    return read


def test_commas_set_phrases_apart():
    terms = [(concept.term, concept.layer) for concept in read_topic("tall ship, keel，Keels").concepts]
    assert terms == [("tall ship", 0), ("keel", 0), ("tall", 1), ("ship", 1)]


@pytest.mark.parametrize(
    "text",
    [
        "concepts: [boat, no]\nexclusive: [toy]",
        "concepts: boat no\nexclusive: toy\nforecast:",
        "\ufeffformat: 1\r\nconcepts:\r\n- term: boat\r\n-\r\n- no\r\n\r\nexclusive:\r\n- toy\r\n",
    ],
)
def test_ways_to_write_a_topic(from_file, text):
    assert from_file(text) == Graph((Concept("boat"), Concept("no")), (Concept("toy"),))


def test_words_given_beside_a_file_outrank_it(from_file):
    learned = (
        "concepts: [boat, {term: toy, layer: 1, origin: deeper}]\nexclusive: [{term: oar, origin: learned}]"
    )
    assert from_file(learned, words="oar", exclude="toys") == read_topic("oar boat", exclude="toys")


def test_a_saved_graph_reads_back(from_file):
    chance = random.Random(0)
    for _ in range(50):
        theme, *terms = chance.sample(["boat", "null", "yes", "1e3", "帆船", "c++", "été", "#tag", "012"], 4)
        nodes = [
            Concept(t, chance.randrange(4), chance.randrange(100) / 100, (theme,), "deeper") for t in terms
        ]
        graph = Graph((Concept(theme), nodes[0]), (nodes[1],), (nodes[2],))
        assert from_file(dump_topic(graph)) == graph


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no word of your own"),
        ("concepts: ['?']", "no word of your own"),
        ("concept: [boat]", "unknown field `concept`"),
        ("concepts: [{term: boat, weight: -1}]", "weight"),
        ("concepts: [{term: boat, weight: nan}]", "weight"),
        ("format: 2\nconcepts: [boat]", "format"),
        pytest.param("concepts: " + " ".join(f"w{n}" for n in range(MAX_TERMS + 1)), "limit", id="too many"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(from_file, text, message):
    with pytest.raises(InductionError, match=rf"topic\.yaml.*{message}"):
        from_file(text)


FIELDS = ("title", "headings", "description", "content")


def relevance(graph, **texts):
    return Scorer(graph).page(PageWords(*(bag_of(texts.get(field, "")) for field in FIELDS)))


@pytest.mark.parametrize("field", FIELDS)
def test_every_field_counts(field):
    graph = read_topic("boat")
    assert relevance(graph, **{field: "Boats"}) > relevance(graph, **{field: "Goats"}) == 0


def test_weight_falls_by_layer():
    graph = Graph((Concept("boat"), Concept("mast", 1), Concept("rope", 2), Concept("knot", 2, 0.5)))
    boat, mast, rope, knot = (relevance(graph, content=concept.term) for concept in graph.concepts)
    assert boat > mast > rope > knot > 0


def test_an_exclusive_word_takes_a_page_off_topic():
    texts = {"title": "A toy boat", "content": "This toy boat is a boat for the bath, a toy."}
    assert (
        relevance(read_topic("boat"), **texts)
        > ON_TOPIC
        > relevance(read_topic("boat", exclude="toy"), **texts)
    )


def test_a_forecast_node_does_not_make_a_page_relevant():
    assert relevance(Graph((Concept("boat"),), forecast=(Concept("regatta"),)), content="regatta") == 0


@pytest.mark.parametrize(
    ("topic", "on", "off"),
    [
        ("tall ships,", "A tall ship", "A tall tree"),
        ("ferry", "FERRIES", "ferrets"),
        ("船", "这艘帆船很快", "这辆汽车很快"),
        ("机器学习", "机器学习的方法", "学习的方法"),
        ("лодка", "Лодка", "ложка"),
    ],
)
def test_phrases_plurals_and_scripts(topic, on, off):
    graph = read_topic(topic)
    assert relevance(graph, title=on, content=on) > ON_TOPIC > relevance(graph, title=off, content=off)
