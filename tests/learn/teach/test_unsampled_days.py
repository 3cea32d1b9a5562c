"""A few sampled pages agree on much by chance. The rule must hold on the page that differs."""

import json

import pytest

from induction.wrapper.teaching import Spec
from tests.learn.catalogue import found, name, page, pages, taught, title, word


def price(number):
    return f"${number + 20}.00"


def price_box(number):
    return f'<div class="buy"><span class="regular-price">{price(number)}</span></div><p>{name(number)}</p>'


LEARNERS = {
    "found": found,
    "named": lambda sample: taught(sample, schema={"price": Spec()}),
    "taught": lambda sample: taught(sample, *({"price": price(number)} for number in range(3))),
}


@pytest.mark.parametrize("learn", LEARNERS.values(), ids=LEARNERS)
@pytest.mark.parametrize(
    ("offer", "paid"),
    [
        ('<del>$90.00</del> <ins class="special">$75.00</ins>', "$75.00"),
        ('<i>$90.00</i> <b class="special">$75.00</b>', None),
        ("<small>Delivery $4.00</small>", None),
    ],
)
def test_a_first_sale_in_new_markup_gives_the_price_to_pay_or_none(learn, offer, paid):
    row = learn(pages(price_box))(page(40, f'<div class="buy">{offer}</div><p>{name(40)}</p>'))
    assert row.fields.get("price", row.fields.get("regular_price")) == paid


def test_the_price_before_tax_is_not_the_price_though_the_examples_had_no_tax():
    def body(number):
        net = price(number - 3 * (number > 20))
        return f"<ul><li><h2>{price(number)}</h2></li><li>Ex Tax: <span>{net}</span></li></ul>"

    assert LEARNERS["taught"](pages(body, 5))(page(40, body(40))).fields["price"] == price(40)


def test_the_unit_of_a_missing_amount_is_no_value():
    def body(amount):
        return f'<p class="cost">{amount} /piece</p>'

    extract = taught(pages(lambda n: body(word(n)), 5), *({"cost": word(n)} for n in range(3)))
    assert [extract(page(40, body(own))).fields["cost"] for own in (word(40), "")] == [word(40), None]


def test_a_figure_with_a_new_second_part_is_refused():
    def body(number, more=""):
        return f'<p class="size">{number + 10}{".5" * (number % 2)} m{more}</p>'

    extract = taught(pages(body), *({"size": f"{n + 10}{'.5' * (n % 2)} m"} for n in range(3)))
    assert extract(page(40, body(40))).fields["size"] == "50 m"
    row = extract(page(40, body(40, " | 2 baths")))
    assert (row.fields["size"], row.status) == (None, "partial")


def test_a_row_with_the_fields_own_name_is_read_beside_the_taught_caption():
    def body(number):
        caption = "Publisher" if number % 4 == 3 else "Imprint"
        return f"<table><tr><th>{caption}:<td>{word(number)}<tr><th>Town:<td>{name(number)}</table>"

    extract = taught(pages(body), *({"publisher": word(number)} for number in range(3)))
    assert [extract(page(n, body(n))).fields["publisher"] for n in (42, 43)] == [word(42), word(43)]


def test_a_captioned_row_is_taken_before_data_that_has_a_filler():
    def body(number):
        maker = f"<dt>Brand:</dt><dd>{word(number)}</dd>" * (number % 6 != 5)
        return f"<dl>{maker}<dt>Town:</dt><dd>{name(number)}</dd></dl>"

    def head(number):
        data = {
            "@type": "Product",
            "name": title(number),
            "brand": word(number) if number % 6 != 5 else "Shop",
        }
        return f'<script type="application/ld+json">{json.dumps(data)}</script>'

    extract = taught(pages(body, head=head), schema={"brand": Spec()})
    assert [extract(page(n, body(n), head(n))).fields["brand"] for n in (40, 41)] == [word(40), None]
