import pytest

from induction.learn.tree.entropy import line_surprisal, site_entropy
from tests.learn.small_site import framed, node, paragraphs, tree_of


def test_template_is_low_content_is_high_and_a_rotating_box_is_between():
    main = '<div class="body">{}</div><div class="box"><a href=x>Teaser {}</a></div>'
    tree = tree_of(framed(n, main.format(paragraphs(n, n + 1), n % 2)) for n in range(4))
    entropy = site_entropy(tree, line_surprisal(tree.pages))
    found = {name: entropy[node(tree, name)] for name in ("div#foot", "div.box", "div.body")}
    assert [e.content for e in found.values()] == pytest.approx([0, 0.5, 1])
    assert [e.link_density for e in found.values()] == pytest.approx([0, 1, 0])
