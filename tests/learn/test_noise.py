from random import Random

from induction.learn.tree.noise import candidates, drop_false, noise_set
from tests.learn.small_site import article, framed, node, paragraphs, tree_of

STOCK = "The council did not answer our questions in time."


def lines_of(tree):
    return [{(tree.node_of[block.holder], block.text) for block in page.blocks} for page in tree.pages]


def test_two_pages_give_the_noise_set():
    tree = tree_of(map(article, range(2)))
    assert [found.label for found in noise_set(tree, 0).outermost(tree)] == ["div#menu", "div#foot"]


def test_more_pages_drop_a_false_candidate():
    lines = lines_of(tree_of(article(n, after=f"<p class=by>By {max(1, n)}</p>") for n in range(8)))
    found = candidates(lines[:2], Random(0))
    assert {text for _, text in found - drop_false(found, lines)} == {"By 1"}


def test_a_stock_sentence_in_an_article_is_not_noise():
    body = '<div class="body">{}<p>{}</p>{}</div>'
    tree = tree_of(framed(n, body.format(paragraphs(n), STOCK, paragraphs(-n - 1))) for n in range(5))
    noise, place = noise_set(tree, 0), node(tree, "p")
    assert place not in noise.nodes
    assert (place, STOCK) in noise.lines
