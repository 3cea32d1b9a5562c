"""A rule may find a value that is another item's, or another amount. It is null, with a reason."""

import json
from functools import cache

import pytest

from induction.wrapper.checks import Check
from tests.learn.catalogue import name, page, pages, taught, word


def offer(number, box=None, after=""):
    box = f'<span class="price">${number + 60}.00</span>' if box is None else box
    return f'<div class="buy">{box}</div><p>{name(number)}</p>{after}'


@cache
def shop():
    return taught(pages(offer), *({"price": f"${number + 60}.00"} for number in range(3)))


def price_of(box, after=""):
    row = shop()(page(40, offer(40, box, after)))
    assert (row.status == "ok") == (row.fields["price"] is not None)
    return row.fields["price"]


@pytest.mark.parametrize(
    "rest",
    [
        '<span class="saving">$20.00</span>',
        "<span>Hausgeld <b>$20.00</b></span>",
        "<span>−$20.00</span>",
        "<b>$20.00</b> a month",
        "<b>$66.67</b> ex. VAT",
        '<b><span>$79</span><span class="cents">.95</span></b>',
    ],
)
def test_a_spare_rule_gives_no_other_amount(rest):
    assert price_of(f"<s>$90.00</s> {rest}") is None


@pytest.mark.parametrize(
    "rest",
    [
        '<i class="badge">-20%</i> <b class="sale">$72.00</b>',
        "<i>Now</i> <b>$72.00</b>",
        '<b class="sale">$72.00 (-20%)</b>',
        '<b class="text-red-600">$72.00</b>',
    ],
)
def test_a_price_with_a_lower_one_beside_it_is_null(rest):
    assert price_of(f'<span class="price">$90.00</span> {rest}') is None


@pytest.mark.parametrize(
    ("box", "paid"),
    [
        ('<s>$90.00</s> <b class="sale">$72.00</b> <i><span class="price">$18.00</span></i>', None),
        ("<s>Was $90.00</s> <b>$72.00</b>", "$72.00"),
        ('<i class="list">$90.00</i> <span class="price">$72.00</span>', "$72.00"),
        ('<span class="price">$72.00</span> <p>or <b>$36.00</b> twice</p>', "$72.00"),
        ('<span class="price">$72.00</span> <i>Versand</i> <b>$30.00</b>', "$72.00"),
        ('<span class="price"><b>$72</b><b>.95</b></span>', "$72.95"),
    ],
)
def test_the_price_to_pay_is_kept_among_other_amounts(box, paid):
    assert price_of(box) == paid


@pytest.mark.parametrize(
    "around",
    ["<aside>{}</aside>", "<ul><li>{}</li></ul>", '<div class="related">{}</div>', "<article>{}</article>"],
)
@pytest.mark.parametrize("box", ['<span class="price">$19.00</span>', "<s>$30.00</s> <b>$19.00</b>"])
def test_a_related_items_price_is_not_the_pages(around, box):
    assert price_of("Sold out", around.format(f'<div class="buy">{box}</div>')) is None


@pytest.mark.parametrize("caption", ["BUILT", "Built (approx.)"])
def test_a_caption_in_another_case_or_with_a_note_is_no_quiet_null(caption):
    def body(number, built="Built"):
        row = f"<tr><th>{built}<td>{1900 + number}" * (number % 3 < 2)
        return f"<table><tr><th>Town<td>{word(number)}{row}<tr><th>Agent<td>{name(number)}</table>"

    extract = taught(pages(body), {"year": "1900"}, {"year": "1901"}, {"year": None})
    assert extract(page(41, body(41))).status == "ok"
    assert "its caption" in extract(page(40, body(40, caption))).problems[0]


def test_shown_stock_is_held_against_the_declared():
    def body(number):
        return f'<p class="stock">{"Only 3 left" if number % 3 else "Sold out"}</p><p>{name(number)}</p>'

    def head(number):
        state = f"https://schema.org/{'InStock' if number % 3 else 'OutOfStock'}"
        data = {"@type": "Product", "offers": {"availability": state}}
        return f'<script type="application/ld+json">{json.dumps(data)}</script>'

    extract = taught(pages(body, head=head), {"stock": "Sold out"}, {"stock": "Only 3 left"})
    assert extract(page(42, body(42), head(42))).fields["stock"] == "Sold out"
    row = extract(page(42, body(42), head(43)))
    assert (row.status, row.fields["stock"]) == ("partial", None)


def test_a_limit_that_is_no_day_is_refused():
    with pytest.raises(ValueError, match="2026-02-31 is no day"):
        Check(min="2026-02-31")


@pytest.mark.parametrize(
    ("line", "date"),
    [
        ('<b class="date">{}</b> <small>(closing date)</small>', None),
        ('<b class="date" title="Deadline">{}</b>', None),
        ('<b class="date">{}</b> <i>Updated</i> <i>9 June 2021</i>', "8 May 2020"),
    ],
)
def test_a_label_behind_a_date_or_in_its_tooltip_may_make_it_another(line, date):
    sample = pages(lambda number: f'<p><b class="date">{number + 1} May 2020</b></p>')
    extract = taught(sample, *({"posted": f"{number + 1} May 2020"} for number in range(3)))
    assert extract(page(40, f"<p>{line.format('8 May 2020')}</p>")).fields["posted"] == date
