import json
import random
from html import escape

import pytest

from induction.page import embedded, json_paths
from induction.page.embedded import json_sources
from induction.page.json_paths import path_key
from induction.page.linked_data import SCRIPTS
from induction.page.parse import parse_html
from induction.page.script_data import assignments, literal_value
from induction.wrapper.fields import Field, Rule, containers, rule_texts, rule_values
from induction.wrapper.scope import Scope


def group(xpath, path):
    return Field("group", (Rule(xpath, json=path),), many=True, members=(Field("member", ()),))


def checked_sources(root, *, relative=False):
    """The paths of each source, once it is seen that rules give the same."""
    sources, scope = json_sources(root, relative=relative), Scope(root)
    for source in sources:
        for path, values in source.paths.items():
            assert rule_texts(Rule(source.xpath, json=path), scope) == values
        for path, count in source.groups.items():
            assert len(containers(group(source.xpath, path), scope)) == count
    assert len({source.xpath for source in sources}) == len(sources)
    return {source.xpath: source.paths for source in sources}


def sources_of(html):
    return checked_sources(parse_html(html).root)


def data_script(data, attributes='id="data"'):
    return f'<script type="application/json" {attributes}>{json.dumps(data)}</script>'


def paths_of(html):
    [paths] = sources_of(html).values()
    return paths


def objects_of(html, xpath, path):
    found = containers(group(xpath, path), Scope(parse_html(html).root))
    return [checked_sources(element, relative=True)["."] for element in found]


def test_values_are_as_written():
    script = (
        '<script type="text/json">{"a": 19.90, "b": [true, null, ""], "c": " R&amp;D ", "d": NaN}</script>'
    )
    assert paths_of(script) == {"a": ["19.90"], "b": ["true"], "c": ["R&D"]}


def test_each_kind_of_source():
    assert sources_of(
        '<script type="application/ld+json">{"@type": "Book", "name": "Tides"}</script>'
        '<script type="text/x-magento-init">{"#cart": {"qty": 1}}</script>'
        '<script type="application/vnd.shop+json" id="wrapped"><!--{"a": 2}--></script>'
        "<script>window.shop = {item: 3}; var basket = [4]; app.state = JSON.parse('{\"n\": 5}')</script>"
        '<script type="text/template">var no = {"a": 1}</script>'
        """<p data-a='{"n": 6}'></p><p data-a="none"></p><p data-a=' [{"n": 7}]' :b='{"n": 8}'></p>"""
    ) == {
        SCRIPTS: {"Book.name": ["Tides"]},
        '//script[@type="text/x-magento-init" and not(@id)]': {"#cart.qty": ["1"]},
        '//script[@id="wrapped"]': {"a": ["2"]},
        '//script[contains(., "window.shop")]': {"shop.item": ["3"]},
        '//script[contains(., "var basket")]': {"basket": ["4"]},
        '//script[contains(., "app.state")]': {"app.state.n": ["5"]},
        "//p/@data-a": {"n": ["6"], "items.n": ["7"]},
        '//p/@*[name()=":b"]': {"n": ["8"]},
    }


@pytest.mark.parametrize(
    ("attributes", "test"),
    [
        ('id="ItemJson-{}"', 'starts-with(@id, "ItemJson-")'),
        ('id="x{}" data-item="{}"', "@data-item"),
        ('class="c{} item"', 'contains(@class, "item")'),
        ('id="{}"', '@type="application/json"'),
    ],
)
def test_selectors_hold_no_ids_and_sources_that_share_one_are_merged(attributes, test):
    html = "".join(data_script({"n": n}, attributes.format(n, n)) for n in (1, 2))
    assert sources_of(html) == {f"//script[{test}]": {"n": ["1", "2"]}}


def test_relative_sources():
    html = f"""<ul><li data-a='{{"n": 1}}'><b data-a='{{"n": 2}}'></b>{data_script({"n": 3})}</li>
    <li data-a='{{"n": 4}}'></li></ul>"""
    assert checked_sources(parse_html(html).root.find(".//li"), relative=True) == {
        "@data-a": {"n": ["1"]},
        ".//b/@data-a": {"n": ["2"]},
        './/script[@id="data"]': {"n": ["3"]},
    }


@pytest.mark.parametrize(
    ("key", "written"),
    [
        ("Book:urn://book/1.2", "Book:*"),
        ("12345", "*"),
        ("0", "*"),
        ("9f86d081884c7d65", "*"),
        ("123e4567-e89b-12d3-a456-426614174000", "*"),
        ("/shoes/red", "*"),
        ("item-1042", "item-*"),
        ('book({"id":1})', "book(*)"),
        ('book:{"id":1}', "book(*)"),
        ("og.title", "og_title"),
        *((key, key) for key in ("isbn13", "og:title", "address_2", "image2xUrl", "größe")),
    ],
)
def test_keys(key, written):
    assert path_key(key) == written


CACHE = {
    "ROOT_QUERY": {'book({"id":1})': {"__ref": "Book:1"}},
    "Book:1": {"title": "Tides", "by": [{"__ref": "Person:1"}, {"type": "id", "id": "Person:2"}]},
    "Book:2": {"title": "Dunes"},
    "Person:1": {"name": "Ann", "best": {"__ref": "Book:1"}, "home": {"__ref": "Town:1"}},
    "Person:2": {"name": "Bo", "home": {"__ref": "Town:9"}},
    "Town:1": {"name": "Hull"},
}


def test_references_lead_to_the_pages_own_object():
    paths = paths_of(data_script({"cache": CACHE}))
    assert paths["cache.ROOT_QUERY.book(*).title"] == ["Tides"]
    assert paths["cache.ROOT_QUERY.book(*).by.name"] == ["Ann", "Bo"]
    assert paths["cache.Book:*.title"] == ["Tides", "Dunes"]
    assert "cache.ROOT_QUERY.book(*).by.best.title" not in paths
    assert objects_of(data_script(CACHE), "//script", "ROOT_QUERY.book(*).by") == [
        {"name": ["Ann"], "home.name": ["Hull"]},
        {"name": ["Bo"]},
    ]


def test_nuxt_3():
    table = [["Reactive", 1], {"name": 2, "sizes": 3, "on": 6, "self": 1, "none": -1, "map": 7}, "Cap"]
    table += [[4, 5], 7, 8, ["Date", "2020-05-03"], ["Map", 2, 4]]
    assert paths_of(data_script(table, 'id="__NUXT_DATA__"')) == {
        "name": ["Cap"],
        "sizes": ["7", "8"],
        "on": ["2020-05-03"],
        "map.Cap": ["7"],
    }


@pytest.mark.parametrize("ending", ['}("Cap",9.50,{}))', '})("Cap",9.50,{})'])
def test_nuxt_2(ending):
    script = f"window.__NUXT__=(function(a,b,c,d){{c.x=a;return {{data:[{{name:a,price:b,no:d}}]}}{ending};"
    assert paths_of(f"<script>{script}</script>") == {
        "__NUXT__.data.name": ["Cap"],
        "__NUXT__.data.price": ["9.50"],
    }


def test_what_would_have_to_be_computed_is_null():
    text = r"""{a: 'it\'s \x41', /* note */ b: !0, c: "x" + y, d: f(1, "}"), e() { return [1] }, ...g,
    h: /[",]/, i: `${j}`, k: void 0, l: [1, -2.50,], m: 2 * 3, n: 0x1f, // last
    }"""
    found = {key: value for key, value in literal_value(text).items() if value is not None}
    assert found == {"a": "it's A", "b": True, "l": ["1", "-2.50"]}


@pytest.mark.parametrize(
    "script",
    [
        "// var item = {a: 1}",
        "/* var item = {a: 1} */",
        "say('var item = {a: 1}')",
        "if (item == [1]) f()",
        "var item = [1, 2].map(f)",
        "f().item = {a: 1}",
        "!function(){var e={a:1}}()",
        'var item = {a: 1, b: "cut sho',
    ],
)
def test_what_is_no_assignment_of_data(script):
    assert assignments(script) == []


def test_short_names_and_names_in_brackets():
    found = assignments("var x = {a: 1};\nx.y = [2]; s.replace(/'/, 1); window['shop'] = {b: 3}")
    assert [assignment.keys for assignment in found] == [("x",), ("x", "y"), ("shop",)]


def test_a_group_keeps_each_objects_values_together():
    variants = [{"size": "S", "price": 9}, {"size": "&amp;lt;M", "tags": [{"id": 1}]}]
    html = data_script({"variants": variants})
    assert json_sources(parse_html(html).root)[0].groups == {"variants": 2, "variants.tags": 1}
    assert objects_of(html, "//script", "variants") == [
        {"size": ["S"], "price": ["9"]},
        {"size": ["&lt;M"], "tags.id": ["1"]},
    ]


def test_a_group_in_json_ld():
    offers = [{"@type": "Offer", "price": {"@value": "9"}, "seller": {"@id": "#us"}}, {"@id": "#used"}]
    graph = [
        {"@type": "Product", "offers": offers},
        {"@id": "#us", "name": "Us"},
        {"@id": "#used", "price": 4},
    ]
    html = f'<script type="application/ld+json">{json.dumps({"@graph": graph})}</script>'
    assert json_sources(parse_html(html).root)[0].groups == {"Product.offers": 2}
    assert objects_of(html, SCRIPTS, "Product.offers") == [
        {"price": ["9"], "seller.name": ["Us"]},
        {"price": ["4"]},
    ]


def test_json_ld_is_known_by_its_keys_too():
    root = parse_html(data_script({"@type": "Book", "name": "Tides"})).root
    for xpath in ("//script", "//script/text()", "string(//script)"):
        assert rule_values(Rule(xpath, json="Book.name"), root) == ["Tides"]


def test_a_script_is_parsed_once(monkeypatch):
    texts = []
    monkeypatch.setattr(embedded, "literal_value", lambda text: texts.append(text) or literal_value(text))
    scope = Scope(parse_html(data_script({"once": 1})).root)
    for xpath in ("//script", '//script[@id="data"]', "//script/text()"):
        assert rule_texts(Rule(xpath, json="once"), scope) == ["1"]
    assert len(texts) == 1


def test_a_path_has_all_of_its_values_or_none(monkeypatch):
    monkeypatch.setattr(json_paths, "MAX_VALUES_AT_PATH", 5)
    monkeypatch.setattr(json_paths, "MAX_LISTED_VALUES", 12)
    html = data_script({"long": [1] * 6, "short": [1] * 5, "deep": {"er": {"still": {"x": 1}}}})
    assert paths_of(html) == {"short": ["1"] * 5}
    assert rule_values(Rule("//script", json="deep.er.still.x"), parse_html(html).root) == ["1"]


def test_deep_and_self_multiplying_data_ends():
    for text in ("[" * 5000 + "]" * 5000, "{a:" * 5000, "item = [" * 5000, "/*" * 5000):
        html = f'<script>var item = {text}</script><script type="text/json">{text}</script><p a="{text}">'
        assert sources_of(html) == {}
    for table in (
        [{"a": n + 1, "b": n + 1} for n in range(60)],
        [{"a": 1}, *([n + 2] * 40 for n in range(60))],
    ):
        html = data_script([*table, "end"], 'id="__NUXT_DATA__"')
        assert sources_of(html) == {}


KEYS = ["a", "b", "a.b", "a_b", "", "17", "Book:1", "ROOT_QUERY", "__ref", "@type", "@id", "é\ud800", "f(1)"]
LEAVES = [None, True, 0, -1.5, "", "x &amp; y", "Book:1", "'\"\\", "\ud83d", "😀\n"]


def random_value(rng, depth):
    kind = rng.randrange(3) if depth else 0
    if kind == 0:
        return rng.choice(LEAVES)
    if kind == 1:
        return [random_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    return {key: random_value(rng, depth - 1) for key in rng.sample(KEYS, rng.randrange(5))}


@pytest.mark.parametrize("seed", range(4))
def test_rules_give_what_is_listed_whatever_the_json(seed):
    rng = random.Random(seed)
    for _ in range(40):
        text = json.dumps({key: random_value(rng, 4) for key in rng.sample(KEYS, 3)})
        # The comment keeps it from the strict reader.
        assert literal_value(f"/**/{text}") == literal_value(text)
        cut = rng.randrange(len(text))
        for own in (text, text[:cut], text[:cut] + rng.choice("{}[],:'\"/\\") + text[cut:]):
            sources_of(
                f'<script type="application/json">{own}</script><script>window.item = {own}</script>'
                f'<script type="application/json" id="__NUXT_DATA__">[{own}, {own}]</script>'
                f'<p data-a="{escape(own)}">x</p>'
            )


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("<p><b>Oak</b>en lid</p><ul><li>2 l</li><li>1 kg</li></ul>", "Oaken lid 2 l 1 kg"),
        ("&lt;p&gt;Tea &amp;amp; cake&lt;/p&gt;", "Tea & cake"),
        ("Boil<br>Pour\\u0001", "Boil Pour"),
        ("Fits pots <20 cm, and a <b> is bold", "Fits pots <20 cm, and a <b> is bold"),
    ],
)
def test_a_value_that_is_markup_gives_its_text(written, text):
    assert paths_of(f'<script type="application/json">{{"about": "{written}"}}</script>') == {"about": [text]}
