import pytest

from induction.crawl.reading import PageWords, bag_of
from induction.crawl.topic import ON_TOPIC, Concept, Graph, Scorer, read_topic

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
