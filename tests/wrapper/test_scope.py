import random

from induction.page.blocks import shown_text, text_blocks
from induction.page.parse import parse_html
from induction.page.tokens import squeeze
from induction.page.xpath import select
from induction.wrapper.scope import Scope

TAGS = ["div", "p", "span", "b", "script"]
NAMES = ['class="a"', 'class="b a"', 'class="ab\ta"', 'class="a\u00a0b"', 'id="a"', 'class=""', ""]
PREDICATES = ['[@class="a"]', '[has-class("a")]', '[has-class("b")]', '[@id="a"]', "[1]", "[last()]", ""]


def soup(rng):
    pieces = (
        rng.choice([f"<{tag} {rng.choice(NAMES)}>", f"</{tag}>", " ", f"t{n}"])
        for n, tag in enumerate(rng.choices(TAGS[:4], k=80))
    )
    return parse_html("<p>x" + "".join(pieces))


def test_shared_searches_select_what_plain_xpath_selects():
    rng, hits = random.Random(5), 0
    for _ in range(100):
        document = soup(rng)
        for element in (document.root, document.body[-1]):
            scope = Scope(element)
            for _ in range(20):
                steps = (rng.choice(TAGS) + rng.choice(PREDICATES) for _ in range(rng.randint(0, 2)))
                xpath = f"//{rng.choice(TAGS)}{rng.choice(PREDICATES)}"
                xpath = rng.choice([xpath, xpath, f"{xpath}//text()", '//text()[contains(., "1")]'])
                xpath += "".join(rng.choice(["/", "//", "/following-sibling::"]) + step for step in steps)
                xpath += rng.choice(["", "", "/text()", "/@class", "/.."])
                assert scope.nodes(xpath) == select(element, xpath), xpath
                hits += scope.has(xpath)
    assert hits > 500


def test_the_quick_way_to_an_elements_text_gives_its_blocks():
    rng = random.Random(6)
    for _ in range(100):
        for element in soup(rng).body.iter():
            assert shown_text(element) == squeeze(" ".join(block.text for block in text_blocks(element)))
