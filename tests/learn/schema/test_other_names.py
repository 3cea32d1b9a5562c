"""Fields that people name in other words than the page's."""

import json

import pytest

from induction.page.model import Page
from induction.wrapper.teaching import Spec
from tests.learn.catalogue import name, page, taught, title, word
from tests.learn.schema.test_compounds import rows, values, words
from tests.learn.small_site import paragraphs


def count(number):
    return str(100 + 7 * number)


def isbn(number):
    digits = f"978000000{number:03}"
    return digits + str(-sum(int(digit) * (3 if at % 2 else 1) for at, digit in enumerate(digits)) % 10)


@pytest.mark.parametrize(
    ("field", "caption", "value"),
    [
        ("volume_l", "Объём", lambda number: f"{number + 2} л"),
        ("ram_gb", "Память", lambda number: f"{number + 2} ГБ"),
        ("ram_size", "Memory", lambda number: f"{number + 2} GB"),
        ("asin_code", "ASIN", lambda number: f"B00{number:02}XK4M2"),
        ("screen_resolution", "Разрешение экрана", lambda number: f"{1900 + number}x1080"),
        ("category", "Genre", lambda number: word(number % 5)),
        ("event_name", "Event", words),
    ],
)
def test_a_name_finds_the_row_that_says_it_otherwise(field, caption, value):
    assert values(lambda number: rows(number, {caption: value(number)}), field) == [value(20)]


@pytest.mark.parametrize(
    ("field", "cells"),
    [
        ("visitors", lambda number: {"Want to visit": count(number)}),
        ("mileage", lambda number: {"Basic warranty": f"{number + 30} months/{number + 30},000 miles"}),
        ("cores", lambda number: {"Processor": f"Core i{number} 12{number}H"}),
        ("category", lambda number: {"Genre": word(number % 5), "Type": word(-number % 4)}),
        ("power", lambda number: {"Heater power": f"{number + 90} W", "Fan power": f"{number % 2 + 5} W"}),
    ],
)
def test_a_row_that_may_mean_something_else_is_not_taken(field, cells):
    assert values(lambda number: rows(number, cells(number)), field) == [None]


@pytest.mark.parametrize(("field", "caption"), [("product_name", "Product"), ("job_title", "Job")])
def test_the_name_of_the_pages_own_subject_is_its_headline(field, caption):
    assert values(lambda number: rows(number, {caption: word(number % 3)}), field) == [title(20)]


def test_a_blogs_only_date_is_the_published_one_though_its_class_says_updated():
    def body(number):
        return f'<time class="updated">{number + 1} May 2020</time>{rows(number, {})}{paragraphs(number)}'

    assert values(body, "published") == ["21 May 2020"]


@pytest.mark.parametrize(
    ("heading", "expected"),
    [("Canon {}", "Canon {}"), ("{} Rug", "{} Rug"), ("{} Review", "{}"), ("{} | Buy now", "{}")],
)
def test_a_word_that_all_sampled_names_share_stays_unless_it_is_the_sites(heading, expected):
    def product(number):
        html = (
            page(number, rows(number, {})).body.decode().replace(title(number), heading.format(words(number)))
        )
        return Page(html.encode(), f"{number}.html")

    extractor = taught([product(number) for number in range(6)], schema={"name": Spec(), "maker": Spec()})
    assert extractor(product(20)).fields["name"] == expected.format(words(20))


def test_a_bare_isbn_is_the_one_of_13_digits():
    def body(number):
        return rows(number, {"ISBN": f"00000{number:04}X", "ISBN-13": isbn(number)})

    assert values(body, "isbn") == [isbn(20)]


def test_a_box_that_is_called_a_section_holds_no_category():
    def body(number):
        links = (
            f'<a href="/who/{number}">{name(-number)}</a> <a href="/who/x{number}">{name(number + 50)}</a>'
        )
        return f'{rows(number, {})}<div class="section"><div><p>{links}</p></div></div>'

    assert values(body, "categories", many=True) == [None]


@pytest.mark.parametrize("key", ["nearbyPlaces", "related_items", "recommendations"])
def test_what_a_script_says_of_other_things_is_not_the_pages(key):
    def head(number):
        others = [{"location": f"{word((number, other))}, Kent"} for other in range(3)]
        state = {"place": {"title": title(number), key: others}}
        return f'<script type="application/json" id="state">{json.dumps(state)}</script>'

    assert values(lambda number: rows(number, {}), "location", head=head, many=True) == [None]


def test_a_links_text_is_one_item():
    def category(number):
        return f"{word(number % 5)}, {word(-number % 3).lower()}" if number % 2 == 0 else word(number % 5)

    def body(number):
        return rows(number, {"Category": f'<a href="/c/{number}">{category(number)}</a>'})

    assert values(body, "category", many=True) == [[category(20)]]


@pytest.mark.parametrize(
    "link", ['<a class="skill" href="/s/1">{}</a> ', '<a href="/s/1"><span class="skill">{}</span></a> ']
)
def test_a_list_has_its_unlinked_items_too(link):
    def body(number):
        linked = "".join(link.format(word((number, at))) for at in range(3))
        plain = f'<span class="skill">{word((number, 3))}</span>'
        return f"{rows(number, {})}<div><h2>Skills and tools</h2><div>{linked}{plain}</div></div>"

    assert values(body, "tools", many=True) == [[word((20, at)) for at in range(4)]]


def published(number):
    return f'<time itemprop="datePublished">{number + 1} May 2020</time>'


@pytest.mark.parametrize(
    ("field", "markup"),
    [
        ("salary", lambda number: f"<p><b>£{number + 10}.50</b></p>"),
        ("founded", lambda number: f"<p>{number + 1} May 2020</p>"),
        ("start_date", published),
        ("date_updated", lambda number: f"<p>Date: <b>{number + 1} May 2020</b></p>"),
        ("date_published", lambda number: f'<p class="start-date">{number + 1} May 2020</p>'),
        ("comments", lambda number: f'<div class="description">{paragraphs(number, 1)}</div>'),
        ("genre", lambda number: f"<p>Category: <b>{word(number % 4)}</b></p>"),
        ("quantity", lambda number: f"<p>Number of batteries: <b>{number % 4 + 1}</b></p>"),
        ("year", lambda number: f"<p>Warranty: <b>{number % 3 + 1} Year</b></p>"),
        ("city", lambda number: f"<p>Place of birth: <b>{word(number)}</b></p>"),
        ("color", lambda number: f'<p>Color: <b class="size">{"SML"[number % 3]}</b></p>'),
        ("model", lambda number: ""),
        ("length", lambda number: f"<p>{2000 + number} Honda {word(number)}</p>"),
    ],
)
def test_a_field_that_the_site_lacks_takes_nothing_that_only_looks_like_it(field, markup):
    assert values(lambda number: rows(number, {}) + markup(number), field) == [None]


def test_a_pictures_width_is_not_the_products():
    def head(number):
        return f'<meta property="og:image:width" content="{600 + number}">'

    assert values(lambda number: rows(number, {}), "width", head=head) == [None]


@pytest.mark.parametrize(
    ("heading", "is_address"), [("{} Mill Lane, Leeds", True), ("20{:02} Opel Corsa", False)]
)
def test_a_headline_is_the_address_only_if_it_has_a_street(heading, is_address):
    def listing(number):
        html = page(number, rows(number, {})).body.decode().replace(title(number), heading.format(number + 1))
        return Page(html.encode(), f"{number}.html")

    extractor = taught([listing(number) for number in range(12)], schema={"address": Spec(), "maker": Spec()})
    assert extractor(listing(20)).fields["address"] == (heading.format(21) if is_address else None)


def test_links_that_run_together_are_not_one_value():
    def body(number):
        links = "".join(f'<a href="/g/{at}">{word((number, at))}</a>' for at in range(2 + number % 2))
        return f'{rows(number, {})}<div class="genre"><h2>Genre</h2><div>{links}</div></div>'

    assert values(body, "genre") in ([None], [word((20, 0))])


def test_a_page_with_only_a_heading_is_not_of_the_schemas_kind():
    def about(number):
        html = f'<title>Shop</title><h1>Shop</h1><div id="info"><h2 class="title">{words(number)}</h2>'
        html += paragraphs(number)
        return Page(html.encode(), f"about-{number}.html")

    products = [page(number, rows(number, {"Price": f"£{number + 9}"})) for number in range(6)]
    schema = {"name": Spec(), "maker": Spec(), "price": Spec()}
    extractor = taught(products + [about(number) for number in range(4)], schema=schema)
    assert not any(extractor(about(20)).fields.values())


@pytest.mark.parametrize(("lead", "expected"), [("", "21 May 2020"), ("Updated: ", None)])
def test_a_date_that_is_declared_as_the_last_update_may_be_the_published_one_too(lead, expected):
    def head(number):
        return f'<meta property="og:updated_time" content="2020-05-{number + 1:02}T10:00:00Z">'

    def body(number):
        return f"<p>{lead}<b>{number + 1} May 2020</b></p>{rows(number, {})}{paragraphs(number)}"

    first, last = values(body, "published", "modified", head=head)
    assert first == expected
    assert last in ("21 May 2020", "2020-05-21T10:00:00Z")
