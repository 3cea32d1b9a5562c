"""What three examples and a small sample teach must hold on pages that neither had."""

import pytest

from induction.learn.columns.nodes import Node
from induction.learn.columns.units import PageSet
from induction.page.parse import parse
from tests.learn.catalogue import name, page, pages, taught, title, word


@pytest.mark.parametrize("attribute", ["share:by", "@by", ":by", "data-x:by"])
def test_a_value_in_an_attribute_whose_name_xpath_cannot_spell(attribute):
    def body(number):
        return f'<p>{word(number)} glass.</p><a class="share" {attribute}="{name(number)}">Share</a>'

    extract = taught(pages(body), *({"maker": name(number)} for number in range(3)))
    assert extract(page(40, body(40))).fields == {"maker": name(40)}


def test_an_element_with_no_text_after_the_last_one_has_no_leaves():
    document = parse(page(0, "<p>Tin</p>"))
    document.body.append(document.body.makeelement("p"))
    assert PageSet.of([document]).units[0].span(Node(document.body[-1])) is None


def test_a_row_that_only_one_sampled_page_has_is_found_by_its_heading():
    def body(rows):
        cells = "".join(f"<tr><th>{key}</th><td>{value}</td></tr>" for key, value in rows.items())
        return f'<table id="facts">{cells}</table>'

    sample = [
        page(0, body({"Maker": name(0), "Wick": "flat", "Town": word(0)})),
        page(1, body({"Maker": name(1), "Town": word(1)})),
    ]
    extract = taught(sample, {"wick": "flat"}, {"wick": None})
    assert extract(page(9, body({"Wick": "round", "Maker": name(9)}))).fields == {"wick": "round"}
    assert extract(page(9, body({"Maker": name(9), "Oil": "rape", "Town": "Ely"}))).fields == {"wick": None}


def test_a_second_h1_in_the_text_is_not_the_title():
    extract = taught(pages(lambda number: f"<p>{word(number)} glass.</p>"), {"name": title(0)})
    assert extract(page(40, "<h1>How to trim it</h1><p>Slowly.</p>")).fields == {"name": title(40)}


def test_a_date_is_cut_from_words_that_differ_on_every_page():
    def body(number):
        place = " ".join(word((number, part)).upper() for part in range(1 + number % 3))
        source = f" ({word(number)} Wire)" * (number % 2)
        return f'<p class="line">{place} May {number + 1}, 2020{source}</p>'

    extract = taught(pages(body), *({"day": f"May {number + 1}, 2020"} for number in range(3)))
    assert extract(page(40, '<p class="line">ELY 9 June 2021 11:20 local</p>')).fields == {
        "day": "9 June 2021 11:20"
    }


def test_a_layout_with_no_example_gets_the_fields_that_are_proven_there():
    def facts(number):
        return {"maker": name(number), "price": f"£{number + 12}.50", "town": word(-number)}

    def body(number):
        own = facts(number)
        if number < 8:
            rows = "".join(f'<tr><th>{key.title()}</th><td class="v">{own[key]}</td></tr>' for key in own)
            boxes = '<div class="a1"><div class="a2"><div class="a3">Ships today</div></div></div>'
            return f'<div class="item"><table class="facts">{rows}</table>{boxes}</div>'
        rows = "".join(f"<dt>{key.title()}</dt><dd><span>{own[key]}</span></dd>" for key in reversed(own))
        boxes = '<aside class="b1"><ul class="b2"><li class="b3">Free returns</li></ul></aside>'
        return f'<section class="new"><article class="card"><dl>{rows}</dl></article>{boxes}</section>'

    extract = taught(pages(body, 16), *map(facts, range(3)))
    assert len(extract.wrapper.templates) == 2
    assert extract(page(40, body(40))).fields == facts(40)


def test_of_two_counts_that_fit_the_examples_the_one_with_familiar_values_is_taken():
    def town(number):
        return word(number % 4)

    def body(number):
        badge = f'<i class="tag">{word(number + 99)}</i>' * (number < 3 or number % 3 > 0)
        return f'<p>{badge} <i class="tag">{town(number)}</i> <i class="tag">{word(-number)}</i></p>'

    extract = taught(pages(body, 16), *({"town": town(number)} for number in range(3)))
    assert [extract(page(n, body(n))).fields["town"] for n in (41, 42)] == [town(41), town(42)]


def _lamp(number):
    facts = {"maker": name(number), "town": word(-number), "wick": word(f"wick {number}")}
    return facts | {"price": f"£{number + 12}.50"}


def _two_layouts(number, second_price):
    """The first eight pages have one layout. The others show their price as `second_price` does."""
    facts = _lamp(number)
    rows = [f'<tr><th>{key.title()}</th><td class="{key}">{facts[key]}</td></tr>' for key in facts]
    if number < 8:
        boxes = '<div class="a1"><div class="a2"><div class="a3">Ships today</div></div></div>'
        return f'<div class="item"><table>{"".join(rows)}</table>{boxes}</div>'
    boxes = '<aside class="b1"><ul class="b2"><li class="b3">Free returns</li></ul></aside>'
    card = f"<table>{''.join(rows[:-1])}</table>{second_price(number)}"
    return f'<section class="new"><article class="card">{card}</article>{boxes}</section>'


_PRICE_AS_PICTURE = '<p><b>Price</b> <img src="/price.png"></p>'


def _price_as_row(number):
    return f'<table><tr><th>Price</th><td class="price">{_lamp(number)["price"]}</td></tr></table>'


@pytest.mark.parametrize(
    "second_price",
    [
        lambda number: _PRICE_AS_PICTURE,
        lambda number: _PRICE_AS_PICTURE if number % 4 == 0 else _price_as_row(number),
    ],
    ids=["never read", "read on most"],
)
def test_a_field_that_a_second_layout_captions_is_no_quiet_null_there(second_price):
    extract = taught(pages(lambda number: _two_layouts(number, second_price), 16), *map(_lamp, range(3)))
    assert len(extract.wrapper.templates) == 2
    row = extract(page(40, _two_layouts(40, second_price)))
    assert (row.status, row.fields) == ("partial", _lamp(40) | {"price": None})
    assert row.problems == ['price: missing, though its caption "Price" is on the page']
    assert extract(page(40, _two_layouts(40, lambda number: ""))).status == "ok"


def test_a_field_that_a_second_layout_declares_is_no_quiet_null_there():
    def head(number):
        return f'<meta property="product:price:amount" content="{number + 12}.50">'

    def body(number):
        return _two_layouts(number, lambda number: "")

    extract = taught(pages(body, 16, head), *map(_lamp, range(3)))
    row = extract(page(40, body(40), head(40)))
    assert row.problems == ['price: missing, though the page\'s structured data has "52.50"']


@pytest.mark.parametrize("day", ["Tuesday", "Friday", "Saturday"])
def test_of_many_rows_that_agree_on_the_examples_the_one_with_the_name_is_taken(day):
    days = "Monday Tuesday Wednesday Thursday Friday Saturday".split()

    def hours(number, day):
        return f"{7 + number % 5}:00-{17 + (days.index(day) if number > 2 else 0)}:30"

    def body(number):
        rows = (f'<div><p><b>{own}</b></p><p class="hours">{hours(number, own)}</p></div>' for own in days)
        return "".join(rows)

    extract = taught(pages(body), *({day.lower(): hours(number, day)} for number in range(3)))
    assert extract(page(40, body(40))).fields == {day.lower(): hours(40, day)}


@pytest.mark.parametrize(
    "unseen", ["Lamp Night", "The " + "very " * 30 + "long evening"], ids=["no year", "long"]
)
def test_five_pages_do_not_settle_the_form_of_a_captioned_name(unseen):
    def body(event):
        return f"<dl><dt>Event:</dt><dd>{event}</dd></dl>"

    events = [f"{word(number)[:5]} {2015 + number}" for number in range(5)]
    extract = taught(pages(lambda number: body(events[number]), 5), *({"event": own} for own in events[:3]))
    assert extract(page(40, body(unseen))).fields == {"event": unseen}
