"""Ways in which shops and boards write a value, that a schema must read right or leave null."""

import json
from dataclasses import replace

import pytest

from induction.learn.induce import induce
from induction.learn.schema.files import read_schema
from induction.wrapper.executor import Extractor
from induction.wrapper.teaching import Spec
from tests.learn.catalogue import found, name, page, pages, taught, title, word


def unseen_rows(schema, body, head=lambda number: ""):
    extract = Extractor(induce("shop", pages(body, 12, head), teaching=read_schema(schema)).wrapper)
    return {number: extract(page(number, body(number), head(number))) for number in range(40, 44)}


def price(number):
    return f'<p class="price">£{number + 12}.50</p>'


def test_a_product_that_is_not_on_sale_has_its_price():
    def body(number):
        sale = f'<div class="list_price">List Price: £{number + 30}.00</div>'
        sale += f'<div class="sale_price">Your Price: £{number + 12}.50</div>'
        sale += f'<div class="list_price">(save: £17.50 {number}%)</div>'
        usual = f'<div class="as_ever"><b>£{number + 12}.50</b></div>'
        return (
            f'<div class="list_price">{sale if number % 3 else usual}<br></div><p>{word(number)} glass.</p>'
        )

    for number, row in unseen_rows("product", body).items():
        assert row.fields["price"] == f"{number + 12}.50"


def test_a_rating_of_zero_is_none():
    def body(number):
        return (
            f'{price(number)}<p>Rating: <b class="rating">{"0.00" if number == 41 else f"4.{number}"}</b></p>'
        )

    rows = unseen_rows("product", body)
    assert [rows[number].fields["rating"] for number in (40, 41)] == ["4.40", None]


@pytest.mark.parametrize("scale", [" out of 5 stars", "/5", " von 5 Sternen"])
def test_a_rating_loses_its_scale(scale):
    def body(number):
        return f'{price(number)}<p><i class="rating">{3 + number % 2}.{number % 9}{scale}</i></p>'

    assert unseen_rows("product", body)[41].fields["rating"] == "4.5"


def test_the_stock_that_is_shown_outranks_the_declared_one():
    def head(number):
        stock = "InStock" if number % 3 == 0 else "BackOrder"
        offer = {"price": f"{number + 12}.50", "availability": f"https://schema.org/{stock}"}
        product = {"@type": "Product", "name": title(number), "offers": offer}
        return f'<script type="application/ld+json">{json.dumps(product)}</script>'

    rows = unseen_rows("product", lambda n: f'{price(n)}<div class="stock">In stock</div>', head)
    assert {row.fields["availability"] for row in rows.values()} == {"in_stock"}


def test_a_slogan_is_no_brand():
    def body(number):
        lines = ("Prices of the <br> maker", "Delivery <br> to all") if number % 6 else ()
        slogans = "".join(f'<div class="service"><span class="icon"></span> {line} </div>' for line in lines)
        return f"{price(number)}<p>{word(number)} glass.</p>{slogans}"

    assert {row.fields["brand"] for row in unseen_rows("product", body).values()} == {None}


def test_a_code_at_the_end_of_a_trail_is_no_category():
    def body(number):
        steps = ("Home", "Lamps", word(number % 3), f"LX{number}B1")
        trail = " &raquo; ".join(f'<a href="/{step}">{step}</a>' for step in steps)
        return f'<div class="breadcrumb">{trail}</div><p>{word(number)} glass.</p>{price(number)}'

    for number, row in unseen_rows("product", body).items():
        assert f"LX{number}B1" not in (row.fields["category"] or ())


def test_a_teaser_in_many_boxes_gives_the_page_no_rooms():
    def body(number):
        rooms = "<div>" * 12 + f'<span class="rooms">{2 + number % 5} rooms</span>' + "</div>" * 12
        card = f'<div><a href="/{number + 1}">{name(number)}</a>{rooms}</div>'
        own = f"<p>Bedrooms: <b>{1 + number % 3}</b></p>{price(number)}"
        return f"{own}<div><div><h2>Related Properties in</h2> <b>{word(number)}</b></div>{card}</div>"

    for number, row in unseen_rows("property", body).items():
        assert (row.fields["bedrooms"], row.fields["rooms"]) == (str(1 + number % 3), None)


def test_a_field_of_work_is_no_employment_type():
    def body(number):
        rows = {"Company": name(number), "Job Type": word(number % 4), "Employee Type": "Full-Time"}
        return (
            "<table>" + "".join(f"<tr><td>{k}:</td><td>{v}</td></tr>" for k, v in rows.items()) + "</table>"
        )

    assert {row.fields["employment_type"] for row in unseen_rows("job", body).values()} == {"Full-Time"}


def test_the_jobs_under_an_advert_are_not_its_records():
    def card(key):
        return (
            f'<li class="job"><a class="title" href="/{word(key)}">{name(key)} Keeper</a>'
            f'<div class="company">{word((key, 1))} Ltd</div>'
            f'<div class="location">{word((key, 2))}</div></li>'
        )

    def body(number):
        cards = "".join(card((number, place)) for place in range(5))
        return f"<p>This post is filled.</p><div><h2>Similar Opportunities</h2><ul>{cards}</ul></div>"

    assert not any(row.records for row in unseen_rows("job", body).values())


def test_steps_in_groups_come_one_by_one_and_apart_from_their_numbers():
    def steps(number):
        return [f"Step {n} Stir the {word((number, n)).lower()} until it is thick." for n in range(1, 5)]

    def body(number):
        items = "".join(f"<li><i>Step </i><i>{step[5]}</i>{step[7:]}</li>" for step in steps(number))
        foods = "".join(f"<li>{n + 1} cups {word((n, number))}</li>" for n in range(3))
        group = f"<ol>{items}</ol>" if number != 5 else "Stir and serve at once, while it is warm."
        method = f'<h2>Directions</h2><ul class="directions"><li>{group}</li></ul>'
        return f'<h2>Ingredients</h2><ul class="ingredients">{foods}</ul>{method}'

    for number, row in unseen_rows("recipe", body).items():
        assert row.fields["instructions"] in (steps(number), [step[7:] for step in steps(number)])


def test_a_value_in_a_thousand_boxes_is_found():
    def body(number):
        return (
            f"<p>{word(number)} glass, blown by {name(number)}.</p>"
            + "<div>" * 1200
            + price(number)
            + "</div>" * 1200
        )

    assert "£52.50" in found(pages(body, 4))(page(40, body(40))).fields.values()


def prose(number):
    return " ".join(word((number, place)).lower() for place in range(20)).capitalize() + "."


def named(field, body, head=lambda number: "", many=False):
    """What a field that is only named gives on a later page."""
    extract = taught(pages(body, 8, head), schema={field: Spec(many=many)})
    return extract(page(41, body(41), head(41))).fields.get(field)


@pytest.mark.parametrize(
    "line", ["<li><b>Publisher</b>: {}</li>", '<li class="publisher">Published by: {}</li>']
)
def test_a_value_loses_its_captions_colon(line):
    assert named("publisher", lambda number: f"<ul>{line.format(name(number))}</ul>") == name(41)


def test_the_last_two_of_a_list_are_two():
    def genres(number):
        return [word((number + step) % 7) for step in range(2 + number % 3)]

    def body(number):
        *others, last = genres(number)
        return f"<p><b>Genres:</b> <i>{', '.join(others)} and {last}</i></p>"

    assert named("genres", body, many=True) == genres(41)


def test_a_sentence_for_search_engines_is_no_description():
    def head(number):
        words = f"Buy the {title(number)} online, and find more lamps and lanterns at our shop."
        return f'<meta name="description" content="{words}">'

    assert named("description", price, head) is None


def test_a_declared_summary_is_not_the_body():
    def head(number):
        return f'<meta name="description" content="{prose(number)[:90]}">'

    assert named("body", lambda number: f"<p>{prose(number)}</p>", head) in (None, prose(41))


def test_the_sum_in_the_cart_is_no_price():
    def sample(number):
        own = page(number, f"<p>{prose(number)}</p>")
        cart = f'<div class="cart-toggle"><span class="price-amount">£{90 + number}.00</span></div><nav>'
        return replace(own, body=own.body.replace(b"<nav>", cart.encode()))

    extract = taught([sample(number) for number in range(8)], schema={"price": Spec()})
    assert extract(sample(41)).fields == {"price": None}


def test_a_caption_with_no_value_does_not_name_the_next_box():
    def body(number):
        rows = f"<li><b>Wick:</b> <i>{word(number)}</i></li><li><b>Finish:</b> <i></i></li>"
        return f'<ul>{rows}</ul><div><a href="/more">{word((number, "more"))}</a></div>'

    assert named("finish", body) is None


def test_the_name_of_what_the_site_is_about_is_its_headline():
    def body(number):
        return f'<p><a href="/lamp/{number}">{word(number)}</a></p>'

    assert named("lamp_name", body) == title(41)


def test_the_engine_is_not_all_the_lines_under_its_heading():
    def body(number):
        lines = (f"1.{number % 9}L I4, {100 + number} hp", f"{4 + number % 3} speed manual", f"{number} mpg")
        items = "".join(f"<li>{line}</li>" for line in lines)
        return f'<div class="engine"><h2>Engine</h2><div><ul>{items}</ul></div></div>'

    assert named("engine", body) == "1.5L I4, 141 hp"


def test_a_pictures_address_is_not_its_caption():
    def body(number):
        picture = f'<img src="/img/{word(number)}.jpg">'
        return f'<div class="caption">{picture}<span>{name(number)} at work</span></div>'

    assert named("image_caption", body) in (None, f"{name(41)} at work")


def test_the_dates_in_a_list_of_stories_are_not_the_stories():
    def stories(number):
        return [f"{name((number, place))} returns" for place in range(3)]

    def body(number):
        row = '<li><p class="date">{} May 2020</p><p><a href="/{}">{}</a></p></li>'
        rows = (row.format(number % 9 + at + 1, word(own), own) for at, own in enumerate(stories(number)))
        return f"<p>{prose(number)}</p><div><h3>Related</h3><ul>{''.join(rows)}</ul></div>"

    assert named("related_articles", body, many=True) in (None, stories(41))


def test_a_book_in_no_series_has_none():
    def sample(number):
        series = f'<h3 class="series">{word(number)} #2</h3>' if number % 3 < 2 else ""
        own = page(number, f'</div><h3 class="by">{name(number)}</h3><p>{prose(number)}</p>')
        return replace(own, body=own.body.replace(b"<h1>", f'<div class="top">{series}<h1>'.encode()))

    extract = taught([sample(number) for number in range(9)], schema={"series": Spec()})
    assert extract(sample(41)).fields == {"series": None}


def test_a_date_loses_the_commas_around_it():
    def body(number):
        day = f"Fri {number % 9 + 1} March 2017"
        return f'<p class="meta"><a href="/a">{name(number)}</a>, {day}, <a href="/t">Tin</a></p>'

    assert named("date", body) == "Fri 6 March 2017"
