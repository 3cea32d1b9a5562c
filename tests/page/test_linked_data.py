import json
import random

import pytest

from induction.page.embedded import json_sources
from induction.page.lenient_json import json_values
from induction.page.linked_data import linked_graph
from induction.page.parse import parse_html

LAMP = '{"@type": "Product", "name": "Lamp", "price": 19.90}'


@pytest.mark.parametrize(
    "script",
    [
        f"//<![CDATA[\n{LAMP}\n//]]>",
        f"/* <![CDATA[ */ {LAMP} /* ]]> */",
        f"<!-- {LAMP} -->",
        f"{LAMP};",
        LAMP.replace("Product", "https://schema.org/Product"),
        LAMP.replace('"Lamp"', '["Lamp", undefined]'),
        f'{{"@type": "WebSite"}}, {LAMP}',
        f'{{"@type": "WebSite"}}\n{LAMP}',
        LAMP.replace("}", ",}"),
        LAMP.replace('"', "'"),
        LAMP.replace('"', "&quot;"),
        LAMP.replace('"Lamp",', '"Lamp" // its name\n'),
        LAMP.replace('"price"', '"stock": , price'),
        f'{{"@graph": [[{{"@graph": {LAMP}}}]]}}',
        LAMP.replace('"Lamp"', '{"@value": "Lamp", "@language": "en"}'),
        LAMP.replace('"Lamp"', '{"@list": ["Lamp"]}'),
    ],
)
def test_json_ld_is_read_as_sites_write_it(script):
    data = linked_graph(script).paths
    assert (data["Product.name"], data["Product.price"]) == (["Lamp"], ["19.90"])


def test_mending_changes_no_value():
    script = r'{"gtin": 0012345, "size": "5" tall", "url": "https:\/\/a.example\/", "cost": $5.00}'
    assert json_values(script) == [
        {"gtin": "0012345", "size": '5" tall', "url": "https://a.example/", "cost": None}
    ]


def test_a_script_that_is_cut_short_gives_nothing():
    assert linked_graph('{"@type": "Product", "price": "19').paths == {}


def test_only_whole_entities_are_decoded():
    address = "https://a.example/?a=1&region=eu&copy=2&timestamp=3&amp;b=&#52;&region;"
    assert linked_graph(json.dumps({"url": address})).paths["Thing.url"] == [
        address.replace("&amp;b=&#52;", "&b=4")
    ]


@pytest.mark.parametrize("reference", [{"@id": "#ann"}, {"@type": "Person", "@id": "#ann"}, "#ann"])
def test_a_reference_is_followed_into_another_script(reference):
    scripts = [{"@type": "Article", "author": reference}, {"@id": "#ann", "@type": "Person", "name": "Ann"}]
    kind = "Application/LD+JSON; charset=utf-8"
    html = "".join(f'<script type="{kind}">{json.dumps(script)}</script>' for script in scripts)
    [source] = json_sources(parse_html(html).root)
    assert source.paths == {"Article.author.name": ["Ann"], "Person.name": ["Ann"]}


def test_an_id_that_names_two_things_is_not_followed():
    people = [{"@id": "#a", "name": name} for name in ("Ann", "Bo")]
    assert (
        "Book.author.name"
        not in linked_graph(json.dumps([{"@type": "Book", "author": {"@id": "#a"}}, *people])).paths
    )


def test_a_graph_full_of_cycles_stays_small():
    nodes = [
        {"@id": f"#{n}", "name": "x", "knows": [{"@id": f"#{m}"} for m in range(120)]} for n in range(120)
    ]
    assert sum(map(len, linked_graph(json.dumps(nodes)).paths.values())) < 200_000


def test_a_stray_comma_changes_no_value():
    rng = random.Random(0)
    pieces = ["a", " ", "/", "\\", '"', "'", "é", "😀", "\n", ",", ":", "{", "]", "5", "//", "-->"]
    for _ in range(400):
        data = {f"k{n}": "x" + "".join(rng.choices(pieces, k=rng.randint(0, 6))) + "x" for n in range(3)}
        script = json.dumps(data).replace("/", rng.choice(["/", r"\/"]))
        assert json_values(script[:-1] + ",}") == [data], script
