from random import Random

import pytest

from induction.learn.columns.candidates import candidates
from induction.learn.columns.cuts import Cut, cuts_for
from induction.learn.columns.naming import slug, unique
from induction.learn.columns.nodes import Node, pin_of, read_leaves
from induction.learn.columns.units import PageSet
from induction.learn.rules.search import choices
from induction.learn.rules.steps import AnchorKind
from induction.learn.teach.groups import BoundExample
from induction.page.parse import parse, parse_html
from induction.wrapper.fields import Rule, rule_values
from induction.wrapper.teaching import Example
from tests.learn.catalogue import taught
from tests.sites import bookshop

_TAGS = "div p span b a td li dl dd fb:like h2".split()
_TEXTS = ["", " ", "Size:", "it's", 'say "so"', "12", "a\u00a0b", "], //x[", "Both ' and \":"]
_ATTRIBUTES = ["", ' class="row"', ' class="a b"', ' id="x"', " class='q\"'", ' itemprop="name"']


def twice(html):
    return PageSet.of([parse_html(html), parse_html(html)])


def rules_for(pages, node):
    return list(choices(pages, 0, [node], Cut(), many=False))


def random_markup(rng, depth=0):
    parts = []
    for _ in range(rng.randint(1, 3)):
        tag = rng.choice(_TAGS)
        inside = random_markup(rng, depth + 1) if depth < 2 else rng.choice(_TEXTS)
        parts += [
            rng.choice(_TEXTS),
            f"<{tag}{rng.choice(_ATTRIBUTES)}>{inside}</{tag}>",
            rng.choice(["", "<br>"]),
        ]
    return "".join(parts)


@pytest.mark.parametrize("seed", range(12))
def test_every_text_node_has_valid_candidates_and_one_that_gives_only_it(seed):
    rng = Random(seed)
    html = f"<body>{random_markup(rng)}end"
    pages = twice(html)
    root = pages.units[0].root
    for node, text, *_ in rng.choices(pages.units[0].leaves, k=4):
        results = [rule_values(choice.rule, root) for choice in rules_for(pages, node)]
        assert [text] in results
        assert BoundExample.of(Example("p", at={"f": pin_of(node)}), 0, root).pins == {"f": node}


def test_a_caption_ranks_before_a_position():
    html = "<table><tr><td>Size:</td><td>4</td></tr><tr><td>Colour:</td><td>red</td></tr></table>"
    pages = twice(html)
    ranked = rules_for(pages, Node(pages.units[0].root.findall(".//td")[-1]))
    assert ranked[0].anchor is AnchorKind.CAPTION
    assert ranked[-1].anchor is AnchorKind.POSITION
    assert not any("Size" in choice.rule.xpath for choice in ranked)


def test_every_cut_gives_the_span_that_it_was_made_for():
    rng = Random(1)
    made = 0
    for _ in range(300):
        words = rng.choices(
            ["by", "Ann", "12", "pages", "Size:", "a,", "·", "-", "on", "(x)", "年"], k=rng.randint(2, 7)
        )
        first = rng.randrange(len(words))
        text, value = " ".join(words), " ".join(words[first : rng.randint(first + 1, len(words))])
        start = len(" ".join(words[:first])) + bool(first)
        root = parse_html(f"<p>{text}</p>").root
        for cut in cuts_for(text, start, start + len(value)):
            made += 1
            assert rule_values(Rule("//p", **cut._asdict()), root) == [value], (text, cut)
    assert made > 1000


def test_text_nodes_come_in_order_from_a_very_deep_tree():
    document = parse_html("<div>a" * 1500 + "<script>x</script>b" + "</div>" * 1500)
    assert [leaf.text for leaf in read_leaves([document.root])[0]] == ["a"] * 1500 + ["b"]


@pytest.mark.parametrize(
    ("caption", "name"),
    [
        ("ISBN-13:", "isbn_13"),
        ("datePublished", "date_published"),
        ("出版社：", "出版社"),
        ("Größe (cm)", "größe_cm"),
        ("लेखक:", "लेखक"),
    ],
)
def test_names(caption, name):
    assert slug(caption) == name
    assert unique(name, {name, f"{name}_2"}) == f"{name}_3"


def test_no_rule_looks_back_from_each_of_many_siblings():
    html = "<p>" + "".join(f"<b>Key {number}:</b> {number}<br>" for number in range(200))
    pages = twice(html)
    paths = [choice.rule.xpath for choice in rules_for(pages, pages.units[0].leaves[-1].node)]
    assert "Key 199:" in paths[0]
    assert not any("preceding-sibling" in path for path in paths)


def test_a_year_taught_from_one_date_is_not_cut_at_that_dates_month():
    books = [sample for sample in bookshop.pages() if sample.kind == "book"]
    dates = [sample.fields["published"] for sample in books]
    example = Example(books[0].page.source, {"year": dates[0][-4:]})
    extract = taught([sample.page for sample in books], example)
    assert [extract(sample.page).fields["year"] for sample in books] == [date and date[-4:] for date in dates]


def test_no_column_leaves_its_caption_where_a_row_is_missing():
    documents = [parse(bookshop.book_page(number).page) for number in range(1, 17)]
    for start in range(len(documents)):
        columns = candidates(PageSet.of(documents[start:] + documents[:start]))
        wholes = [column for column in columns if column.caption == "ISBN:" and not column.whole]
        assert {len(cell.values[0]) for column in wholes for cell in column.cells.values()} == {13}


def test_no_column_takes_the_next_row_where_its_own_is_missing():
    samples = [bookshop.book_page(number) for number in range(1, 17)]
    columns = candidates(PageSet.of([parse(sample.page) for sample in samples]))
    wholes = [column for column in columns if column.caption == "Publisher:" and not column.whole]
    assert {text for own in wholes for text in own.texts} <= {own.fields["publisher"] for own in samples}
    assert wholes
