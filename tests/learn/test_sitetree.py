from induction.learn.rules.locate import locate
from tests.learn.small_site import article, node, tree_of


def test_prefix_expressions_hold_only_stable_names():
    tree = tree_of(f'<div id="post-{n}" class="post tag-x only{n}"><p>{n}</p></div>' for n in range(4))
    assert [(own.label, len(list(own.ancestors()))) for own in tree.nodes] == [
        ("body", 0),
        ("div.post", 1),
        ("p", 2),
    ]


def test_an_optional_class_does_not_split_a_node():
    tree = tree_of(f'<div class="post {"wide" * (n % 2)}">{n}</div>' for n in range(4))
    assert [(found.label, len(found.elements)) for found in tree.root.children] == [("div.post", 4)]


def test_unnamed_layout_is_told_apart_by_position():
    tree = tree_of(f"<table id=t><tr><td>Menu<td>Text {n}</table>" for n in range(3))
    assert locate(tree, node(tree, "td[2]")) == '//table[@id="t"]/tr/td[last()=2][2]'


def test_a_name_is_preferred_to_a_path():
    tree = tree_of(map(article, range(3)))
    assert locate(tree, node(tree, "div.body")) == '//div[has-class("body")]'


def test_a_shared_name_gets_an_anchor():
    tree = tree_of(
        f"<div id=a><div class=story>{n}</div></div><div id=b><div class=story>{n}</div></div>"
        for n in range(3)
    )
    assert locate(tree, node(tree, "div#b").children[0]) == '//div[@id="b"]/div[has-class("story")]'


def test_stripes_and_numbered_ids_do_not_split_a_list():
    items = "".join(f'<li id="hit_{n}" class="hit bg{n % 2 + 1}">{n}</li>' for n in range(6))
    assert [found.label for found in tree_of([f"<ul>{items}</ul>"] * 2).nodes] == ["body", "ul", "li.hit"]


def test_cards_are_one_node_though_every_page_has_as_many():
    card = '<div class="card"><a class="go" href="/{0}">Lamp {0}</a><b class="cost">${0}</b></div>'
    grids = ("".join(card.format(12 * page + n) for n in range(12)) for page in range(2))
    tree = tree_of(f'<div id="grid">{cards}</div>' for cards in grids)
    assert [found.label for found in node(tree, "div#grid").children] == ["div.card"]
