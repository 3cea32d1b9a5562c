"""A few sampled pages agree on much by chance. The rule must hold on the page that differs."""

import json

import pytest

from induction.page.model import Page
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


def facts(number, rare=""):
    rows = {"Director": name(number), "Country": word(number % 3), "Studio": word(f"studio {number}")}
    rows |= {"Certificate": rare} if rare else {}
    items = (
        f'<li class="row"><p class="head">{key}</p><p class="is">{own}</p></li>' for key, own in rows.items()
    )
    return f"<ul>{''.join(items)}<li class='row'><p class='is'>Digital</p></li></ul>"


def test_a_caption_on_one_sampled_page_is_known_by_its_markup():
    sample = pages(lambda number: facts(number, "PG" * (number == 0)), 5)
    extract = taught(sample, {"rated": "PG"}, {"rated": None})
    without_studio = (
        facts(40, "15").replace("Studio", "Sound").replace("<ul>", "<ul><li class='row'>New</li>")
    )
    assert extract(page(40, without_studio)).fields["rated"] == "15"
    assert (
        extract(page(41, facts(41).replace("</ul>", "<li class='row'>New</li></ul>"))).fields["rated"] is None
    )


def test_the_author_of_all_the_examples_is_not_the_footers_owner():
    def body(number):
        author = "Lantern" if number < 4 else word(number)
        return f'<p class="css-1x2y3z">{author}, {number + 1} May 2020</p><small>© Lantern 2020</small>'

    extract = taught(pages(body), *[{"author": "Lantern"}] * 3)
    assert extract(page(40, body(40))).fields["author"] == word(40)
    assert extract(page(40, body(40).replace(word(40), name(40)))).fields["author"] == name(40)


def test_a_count_of_members_is_not_the_headline():
    def body(number):
        return (
            f"<div><span>Members:</span> {number + 2},100</div><div><span>Town:</span> {name(number)}</div>"
        )

    assert taught(pages(body), schema={"members": Spec()})(page(40, body(40))).fields["members"] == "42,100"


def declared(**data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def test_a_shown_list_is_taken_where_the_data_has_only_its_first_item():
    def body(number):
        return f"<p>€€ · {word(number % 4)}{f', {word(number)}' * (number % 2)}</p>"

    def head(number):
        return declared(**{"@type": "Restaurant", "name": title(number), "servesCuisine": word(number % 4)})

    extract = taught(pages(body, head=head), schema={"cuisine": Spec()})
    assert extract(page(41, body(41), head(41))).fields["cuisine"] == f"{word(1)}, {word(41)}"


def test_a_colour_that_all_sampled_names_end_in_is_part_of_them():
    def draw(number, color):
        own = f"{title(number)} - {color}"
        html = page(number, price_box(number), declared(**{"@type": "Product", "name": own})).body
        return Page(html.replace(f"<h1>{title(number)}".encode(), f"<h1>{own}".encode()), f"{number}.html")

    extract = taught([draw(number, "Black") for number in range(5)], schema={"name": Spec()})
    assert extract(draw(40, "White")).fields["name"] == f"{title(40)} - White"
