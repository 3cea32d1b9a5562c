import pytest

from induction.page.parse import parse_html
from induction.page.struck import is_struck, struck_on_page
from induction.wrapper.fields import Field, Rule, containers, rule_values
from induction.wrapper.scope import Scope, node_text


def first(html):
    return parse_html(html).body[0]


@pytest.mark.parametrize(
    "name",
    "price--old old-price was-price oldPrice oldprice price__was price-item--old compare-at compare-price "
    "Price--compareAt line-through text-decoration-line-through strikethrough a-text-strike-through strike "
    "a-text-strike "
    "Price_old__3kd9x price-before-discount old-price__value".split(),
)
def test_names_of_a_former_price(name):
    assert is_struck(first(f'<p class="a {name}">1</p>'))
    assert is_struck(first(f'<p data-testid="{name}">1</p>'))


@pytest.mark.parametrize(
    "name",
    "price regular-price original-price bold bold-price price-bold gold-price sold-price has-old-price old "
    "price--show-compare price--no-compare hover:line-through no-line-through category-strike rail-strike "
    "compare compare-prices price-comparison price-before-tax old-town-price price-old-new".split(),
)
def test_other_names(name):
    assert not is_struck(first(f'<p class="{name}">1</p>'))


def test_tags_styles_and_separate_classes():
    for html in ("<del>", "<s>", "<strike>", '<b style="TEXT-DECORATION: red line-through">'):
        assert is_struck(first(f"{html}1"))
    assert is_struck(first('<b class="price old">1'))
    assert not is_struck(first('<b style="text-decoration: none; --x: line-through">1'))


def test_only_near_ancestors_count():
    spans = list(first("<del>" + "<span>" * 6 + "1").iter("span"))
    assert [struck_on_page(span) for span in spans] == [True] * 4 + [False] * 2


SALE = """<div class="buy">Now <del><b content="30">$30</b><img src="a.png"></del>
<ins><b content="20">$20</b><img src="b.png"></ins></div><p hidden><s>$9</s> $8</p>"""


@pytest.mark.parametrize(
    ("xpath", "options", "values"),
    [
        ("//div", {}, ["Now $20"]),
        ("//div", {"after": "Now"}, ["$20"]),
        ("//del", {}, []),
        ("//b", {}, ["$20"]),
        ("//b/text()", {}, ["$20"]),
        ("//b/@content", {}, ["20"]),
        ("//img/@src", {}, ["b.png"]),
        ("//div/node()", {"join": True}, ["Now $20"]),
        ("//div", {"join": True}, ["Now $20"]),
        ("//p", {}, []),
        ("//p", {"hidden": True}, ["$8"]),
        ("//p/text()", {"hidden": True}, ["$8"]),
        ("string(//ins)", {}, ["$20"]),
    ],
)
def test_a_rule_leaves_out_what_is_struck(xpath, options, values):
    assert rule_values(Rule(xpath, unstruck=True, **options), parse_html(SALE).root) == values


def test_without_the_key_all_is_read():
    assert node_text(first(SALE)) == "Now $30 $20"
    assert node_text(first(SALE), unstruck=True) == "Now $20"


def test_a_group_drops_struck_containers():
    group = Field("offer", (Rule("//b", unstruck=True),), members=(Field("price", (Rule("."),)),))
    assert [box.text for box in containers(group, Scope(parse_html(SALE).root))] == ["$20"]
