"""The built-in schemas on small sites in several languages, with and without structured data."""

import json
from random import Random

import pytest

from induction.learn.induce import induce
from induction.learn.schema.files import read_schema
from induction.page.model import Page
from induction.wrapper.executor import Extractor
from tests.learn.records.boards import MEMBERS, sentence

TOWNS = ("Lyon", "Nantes", "Lille", "Brest", "Dijon")


def values(number):
    rng = Random(number)
    return {
        "title": sentence(rng, 4)[:-1],
        "who": MEMBERS[number % len(MEMBERS)].title(),
        "town": TOWNS[number % len(TOWNS)],
        "small": number % 4 + 1,
        "low": 30 + number,
        "high": 60 + 2 * number,
        "day": 10 + number,
        "first": sentence(rng, 4),
        "second": sentence(rng, 4),
        "text": sentence(rng, 40),
    }


def page(number, body, language, head=""):
    own = values(number)
    html = (
        f'<html lang="{language}"><head><meta charset="utf-8">'
        f"<title>{own['title']} | Site</title>{head}</head><body>"
        '<nav><a href="/">Home</a> <a href="/help">Help</a></nav>'
        f"<main><h1>{own['title']}</h1>{body.format(**own)}"
        f'<div class="story"><p>{own["text"]}</p></div></main>'
    )
    return Page(html.encode(), f"{number}.html")


def unseen_fields(schema, make):
    wrapper = induce("site", [make(number) for number in range(12)], teaching=read_schema(schema)).wrapper
    return Extractor(wrapper)(make(13)).fields


OWN = values(13)
SITES = {
    "job": (
        "fr",
        "<ul><li>Entreprise : {who}</li><li>Lieu : {town}</li>"
        "<li>Salaire : {low} 000 - {high} 000 € par an</li>"
        "<li>Date de publication : {day}/03/2024</li></ul>",
        {
            "title": OWN["title"],
            "company": OWN["who"],
            "location": OWN["town"],
            "salary_min": "43000",
            "salary_max": "86000",
            "currency": "EUR",
            "salary_period": "year",
            "date_posted": "2024-03-23",
            "valid_through": None,
        },
    ),
    "property": (
        "es-ES",
        '<p class="precio">{high}0.000 €</p><dl><dt>Dormitorios</dt><dd>{small}</dd>'
        "<dt>Superficie</dt><dd>{low} m²</dd><dt>Dirección</dt><dd>Calle Mayor {day}, {town}</dd></dl>",
        {
            "price": "860000",
            "bedrooms": "2",
            "bathrooms": None,
            "floor_size": "43 m²",
            "address": "Calle Mayor 23, Brest",
        },
    ),
    "recipe": (
        "it",
        "<p><b>Porzioni:</b> {small}</p><p><b>Cottura:</b> {low} min</p>"
        "<h2>Ingredienti</h2><ul><li>{low} g {first}</li><li>{high} g {second}</li></ul>",
        {
            "servings": "2",
            "cook_time": "43 min",
            "prep_time": None,
            "ingredients": [f"43 g {OWN['first']}", f"86 g {OWN['second']}"],
        },
    ),
    "event": (
        "de",
        "<table><tr><th>Beginn</th><td>{day}.05.2024, 19:30</td></tr>"
        "<tr><th>Veranstaltungsort</th><td>Halle {town}</td></tr>"
        "<tr><th>Eintritt</th><td>ab {low} €</td></tr></table>",
        {
            "start_date": "2024-05-23T19:30:00",
            "end_date": None,
            "venue": "Halle Brest",
            "price": "43",
            "price_max": None,
        },
    ),
}


@pytest.mark.parametrize("schema", SITES)
def test_pages_with_no_structured_data_in_another_language(schema):
    language, body, right = SITES[schema]
    fields = unseen_fields(schema, lambda number: page(number, body, language))
    assert {name: fields.get(name) for name in right} == right


@pytest.mark.parametrize("markup", ["£{} {}", "<b>£{}</b> <small>{}</small>"])
def test_rents_by_the_week_and_by_the_month_say_which_they_are(markup):
    def make(number):
        rent = markup.format(300 + number, "pw") if number % 4 == 1 else markup.format(900 + number, "pcm")
        return page(number, f'<p class="price">{rent}</p><p>Bedrooms: {{small}}</p>', "en-GB")

    fields = unseen_fields("property", make)
    assert (fields["price"], fields["price_period"]) == ("313", "week")


def with_offers(number):
    offers = [
        {
            "@type": "Offer",
            "sku": f"K{number}-{size}",
            "price": f"{number + at}.50",
            "priceCurrency": "CAD",
            "availability": f"https://schema.org/{stock}",
        }
        for at, (size, stock) in enumerate((("S", "InStock"), ("L", "OutOfStock")), 20)
    ]
    data = {
        "@type": "Product",
        "image": [f"https://shop.example/{number}-{n}.jpg" for n in (1, 2)],
        "offers": offers,
    }
    head = f'<script type="application/ld+json">{json.dumps(data)}</script>'
    return page(number, f'<span class="price">${number + 20}.50</span>', "en", head)


def test_structured_data_gives_variants_pictures_and_the_currency_of_a_shared_sign():
    fields = unseen_fields("product", with_offers)
    assert (fields["price"], fields["currency"]) == ("33.50", "CAD")
    assert fields["images"] == ["https://shop.example/13-1.jpg", "https://shop.example/13-2.jpg"]
    variants = [(own["sku"], own["price"], own["availability"]) for own in fields["variants"]]
    assert variants == [("K13-S", "33.50", "in_stock"), ("K13-L", "34.50", "out_of_stock")]


@pytest.mark.parametrize(("language", "currency"), [("en", None), ("en-US", None), ("en-AU", "AUD")])
def test_a_dollar_is_not_guessed(language, currency):
    fields = unseen_fields("product", lambda n: page(n, '<b class="price">${low}.00</b>', language))
    assert (fields["price"], fields["currency"]) == ("43.00", currency)


def test_a_scripts_hundredths_are_no_price():
    def make(number):
        head = f'<script>window.item = {{"sku": "K{number}", "price": {number + 20}50}}</script>'
        return page(number, '<p>SKU: <b class="sku">K-{low}</b></p>', "en", head)

    assert unseen_fields("product", make)["price"] is None


def test_the_language_of_the_text_outranks_a_templates_wrong_tag():
    body = (
        '<p class="byline">Von <a rel="author">{who}</a>, <time>{day}.03.2024</time></p>'
        + "<p>Der Gemeinderat hat gestern beschlossen, dass die alte Brücke im nächsten Jahr nicht "
        "abgerissen, sondern mit dem Geld der Bürger wieder aufgebaut werden soll.</p>" * 12
    )
    assert unseen_fields("article", lambda number: page(number, body, "en"))["language"] == "de"


def prices_of(offers):
    pages = [page(number, offer, "en") for number, offer in enumerate(offers)]
    extract = Extractor(induce("shop", pages, teaching=read_schema("product")).wrapper)
    return [(row.status, row.fields["price"]) for row in map(extract, pages)]


def test_a_set_phrase_in_place_of_some_prices_is_no_price():
    offers = ['<div class="price">' + ("Ask us" if n % 3 == 0 else "£{low}.50") + "</div>" for n in range(12)]
    assert prices_of(offers) == [("ok", f"{30 + n}.50" if n % 3 else None) for n in range(12)]


def test_the_few_sale_prices_are_not_taken_for_the_only_ones():
    usual = '<div class="box"><span class="price-regular">£{low}.50</span></div>'
    sale = '<div class="box"><del>£{high}.00</del> <ins class="price">£{low}.50</ins></div>'
    assert prices_of([sale] * 2 + [usual] * 18)[2:] == [("ok", f"{30 + n}.50") for n in range(2, 20)]


def shelf(number, card, head=""):
    cards = "".join(card.format(n=n, **values(n)) for n in range(8 * number, 8 * number + 8))
    html = (
        f'<html lang="en"><head><meta charset="utf-8"><title>Page {number} | Site</title>{head}</head><body>'
        f'<nav><a href="/">Home</a></nav><main><h1>All</h1><ul class="x">{cards}</ul></main></body></html>'
    )
    return Page(html.encode(), f"{number}.html", f"https://site.example/all/{number}")


def test_a_cards_price_and_link_need_no_names():
    card = (
        '<li><h3><a href="/p/{n}">{title}</a></h3><span>${low}.50</span>'
        '<a href="/basket?add={n}">Add to basket</a></li>'
    )
    pages = [shelf(number, card) for number in range(5)]
    row = Extractor(induce("site", pages[:4], teaching=read_schema("product")).wrapper)(pages[4])
    found = [(record["price"], record["link"], record["description"]) for record in row.records]
    assert found == [(f"{30 + n}.50", f"https://site.example/p/{n}", None) for n in range(32, 40)]


def test_a_list_of_events_is_not_one_event_for_the_date_in_its_filter():
    def listing(number):
        card = '<li><h3><a href="/e/{n}">{title}</a></h3><p class="venue">{town} Hall</p><p>{first}</p></li>'
        data = json.dumps({"start_date": f"2024-06-1{number}", "end_date": f"2024-07-2{number}"})
        return shelf(number, card, f'<script type="application/json">{data}</script>')

    row = Extractor(induce("site", list(map(listing, range(4))), teaching=read_schema("event")).wrapper)(
        listing(4)
    )
    assert (row.fields, len(row.records)) == ({}, 8)
