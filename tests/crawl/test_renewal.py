from induction.crawl.reading import VisitedPage
from induction.crawl.renewal import Visit, renewed
from induction.crawl.state import LinkEvidence
from induction.crawl.topic import Concept, Graph, Scorer
from induction.page.parse import parse_html
from tests.crawl.web import page

BOAT = Graph((Concept("boat"),))
ON, OFF = "The boat is a boat with a keel, this week.", "The oven bakes, this week."


def visits(graph, *texts, detour=()):
    found = [VisitedPage("", parse_html(page("Page", text=f"{text} " * 3))).words for text in texts]
    return [Visit(str(n), w, LinkEvidence(detour=detour), Scorer(graph).page(w)) for n, w in enumerate(found)]


def by_term(nodes):
    return {node.term: node for node in nodes}


def test_deeper_by_terms_particular_to_relevant_pages():
    graph = renewed(BOAT, visits(BOAT, *[ON] * 6, *[OFF] * 6))
    assert list(by_term(graph.concepts)) == ["boat", "keel"]
    keel = graph.concepts[1]
    assert (keel.layer, keel.links, keel.origin) == (1, ("boat",), "deeper")


def test_wider_by_terms_listed_beside_a_concept():
    texts = ["We hire out craft: kayaks, boats, and so on. A boat is a boat.", *[f"{ON} Canoe."] * 2]
    texts[0] = texts[0].replace("kayaks, boats,", "yawls, boats, canoes,")
    concepts = by_term(renewed(BOAT, visits(BOAT, *texts, *[ON] * 12, *[OFF] * 12)).concepts)
    assert (concepts["canoe"].origin, concepts["canoe"].links) == ("wider", ("boat",))
    assert "yawl" not in concepts


def test_the_words_of_off_topic_pages_become_exclusive():
    assert "oven" in by_term(renewed(BOAT, visits(BOAT, *[ON] * 9, *[OFF] * 9)).exclusive)


def test_an_exclusive_word_is_never_learned_as_a_concept():
    graph = Graph(BOAT.concepts, (Concept("keels", weight=0.01),))
    assert "keel" not in by_term(renewed(graph, visits(graph, *[ON] * 6, *[OFF] * 6)).concepts)


def test_titles_that_led_back_to_the_topic_become_forecast_nodes():
    seen = visits(BOAT, ON, ON, detour=(("regatta",),)) + visits(BOAT, OFF, OFF, detour=(("recipe",),))
    assert [(node.term, node.links) for node in renewed(BOAT, seen).forecast] == [("regatta", ("boat",))]


def test_unhelpful_terms_fade_and_given_ones_stay():
    graph = Graph((*BOAT.concepts, Concept("oar", 1, 0.8), Concept("fad", 1, 0.8, ("boat",), "deeper")))
    weights = []
    for _ in range(4):
        graph = renewed(graph, visits(graph, ON, OFF))
        weights += [concept.weight for concept in graph.concepts if concept.term == "fad"]
    assert weights == [0.4, 0.2, 0.1]
    assert by_term(graph.concepts)["oar"].weight == 0.8
