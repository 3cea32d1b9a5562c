"""Of the columns that a name may mean, the one that is the page's own value and no more."""

import json

import pytest

from induction.learn.columns.candidates import candidates
from induction.learn.columns.column import Column
from induction.learn.columns.units import PageSet
from induction.learn.induce import induce
from induction.learn.rank.assign import Match
from induction.learn.schema.chances import NEEDED_CHANCE, Landmarks, offers_for
from induction.learn.schema.files import schema_like
from induction.learn.schema.forms import best_forms
from induction.learn.schema.request import Request
from induction.page.model import Page
from induction.page.parse import parse
from induction.wrapper.executor import Extractor
from induction.wrapper.fields import Field, Rule
from induction.wrapper.teaching import Example, Spec, Teaching
from tests.learn.schema.test_built_in import page, values


def wrapper_of(teaching, body):
    return induce("site", [page(n, body(n), "en") for n in range(10)], teaching=teaching).wrapper


def unseen_value(name, body, teaching=None):
    wrapper = wrapper_of(teaching or Teaching({name: Spec()}), body)
    return Extractor(wrapper)(page(11, body(11), "en")).fields[name]


def test_a_link_after_a_value_is_no_part_of_it():
    def body(number):
        link = ' | <a href="/book">Book now</a>' * (number % 2)
        phone = f"<li><span>Phone:</span> 555/010-20{number + 10}{link}</li>"
        return f"<ul>{phone}<li><span>Town:</span> {{town}}</li></ul>"

    assert unseen_value("phone", body) == "555/010-2021"


def test_a_word_after_a_date_is_no_part_of_it():
    line = '<p>Posted by <a href="/a">{who}</a> on Thu {day} December 2016 in <a href="/c">{town}</a></p>'
    assert unseen_value("date", lambda _: line) == "Thu 21 December 2016"


def test_a_neighbour_that_resembles_the_name_is_no_caption():
    line = '<div class="meta"><span>Senior</span> <span>{who}</span> <span>{town}</span></div>'
    assert unseen_value("seniority", lambda _: line) is None


def test_one_row_of_a_table_of_seasons_is_not_the_pages_value():
    def body(number):
        rows = "".join(
            f"<tr><td>{2000 + n}</td><td>{values(number + n)['town']}</td><td>{number * n}</td></tr>"
            for n in range(4 + number % 3)
        )
        facts = "<p>Height: {low} cm</p><p>Weight: {high} kg</p>"
        return f"{facts}<table><tr><th>Year</th><th>Team</th><th>Games</th></tr>{rows}</table>"

    assert unseen_value("team", body, Teaching(dict.fromkeys(("team", "height", "weight"), Spec()))) is None


def test_rows_say_so_where_none_of_the_names_is_found():
    wrapper = wrapper_of(Teaching({"isbn": Spec()}), lambda _: "<p>Sold by {who}</p>")
    row = Extractor(wrapper)(page(11, "<p>Sold by {who}</p>", "en"))
    assert (row.status, row.fields) == ("partial", {"isbn": None})


def test_a_model_that_was_the_other_sites_title_is_this_ones_too():
    examples = tuple(Example(f"{n}.html", {"model": values(n)["title"]}) for n in range(2))
    other = wrapper_of(Teaching(examples=examples), lambda _: "<p>Sold by {who}</p>")
    coded = "<dl><dt>Model:</dt><dd>B{low}X{high}</dd><dt>Town:</dt><dd>{town}</dd></dl>"
    assert unseen_value("model", lambda _: coded, schema_like(other)) == values(11)["title"]
    assert unseen_value("model", lambda _: coded) == "B41X82"


def test_a_company_that_was_the_other_sites_title_is_not_this_ones():
    examples = tuple(Example(f"{n}.html", {"company": values(n)["title"]}) for n in range(2))
    other = wrapper_of(Teaching(examples=examples), lambda _: "<p>Sold by {who}</p>")
    assert schema_like(other).schema["company"].aliases == ()


def test_a_list_is_taken_as_the_page_spells_it():
    def body(number):
        flour = f"{number + 2} {'c.' if number > 8 else 'kg'} flour"
        shown = [flour, *(f"{number + n} {food}" for n, food in enumerate(("eggs", "plums", "figs")))]
        declared = {"@type": "Recipe", "recipeIngredient": [text.replace("c.", "cups") for text in shown]}
        script = json.dumps(declared).replace("{", "{{").replace("}", "}}")
        halves = (shown[:2], shown[2:]) if number % 2 else (shown,)
        lists = (" ".join(f"<li>{text}</li>" for text in half) for half in halves)
        boxes = "".join(f'<ul class="ingredient-list">{items}</ul>' for items in lists)
        return f'<script type="application/ld+json">{script}</script>{boxes}'

    assert unseen_value("ingredients", body, Teaching({"ingredients": Spec(many=True)}))[0] == "13 c. flour"


def test_two_kinds_of_price_leave_a_plain_price_open():
    def body(number):
        rows = {"Guide price": 900 + 7 * number, "Trade price": 800 + 9 * number}
        return (
            "<dl>" + "".join(f"<dt>{key}:</dt><dd>${amount}</dd>" for key, amount in rows.items()) + "</dl>"
        )

    assert unseen_value("price", body) is None


def test_one_category_is_the_narrowest_of_a_trail():
    def body(number):
        levels = [
            "Home",
            ["Garden", "Kitchen", "Loft"][number % 3],
            *["Small"] * (number % 2),
            ["Pots", "Pans", "Tins", "Jugs"][number % 4],
        ]
        links = "".join(f'<li><a href="/c/{level}">{level}</a></li>' for level in levels)
        return f'<ul class="breadcrumbs">{links}</ul>'

    assert unseen_value("category", body) == "Jugs"


@pytest.mark.parametrize(
    "line",
    [
        '<p class="author">{who} on December {day}, 2016</p>',
        '<p class="author">By <a href="/a">{who}</a>LINK</p>',
        '<h3 class="byline">By {who}</h3>',
    ],
    ids=["date", "button", "by"],
)
def test_an_author_is_just_the_name(line):
    def body(number):
        return line.replace("LINK", '<a href="/mail">Email Author</a>' * (number % 2))

    assert unseen_value("author", body) == values(11)["who"]


def test_a_commenter_is_not_the_author():
    comment = (
        '<div id="comments"><div class="comment"><b class="author">{who}</b><p>Well said.</p></div></div>'
    )
    assert unseen_value("author", lambda _: comment) is None


def first_form(name, body, xpath, many=False):
    """What is taken, on the first page, if the model likes the column at `xpath` as well as any."""
    pages = PageSet.of([parse(page(n, body(n), "en")) for n in range(10)])
    chosen = Column.read(Field("", (Rule(xpath),), many), pages)
    offers = [Match(column, 0.5) for column in candidates(pages)]
    match = next(own for own in offers if own.column.keys == chosen.keys and own.column.many == many)
    return next(best_forms(Request(name, Spec(many=many)), match, offers, ())).cells[0].values


def test_home_is_no_category():
    links = "".join(f'<li><a href="/c">{name}</a></li>' for name in ("Home", "{town}", "{who}"))
    trail, teaching = f'<ul class="breadcrumb">{links}</ul>', Teaching({"category": Spec(many=True)})
    assert unseen_value("category", lambda _: trail, teaching) == [values(11)["town"], values(11)["who"]]


def test_a_duration_keeps_its_unit():
    body = "<dl><dt>Cook Time:</dt><dd><span>{low}</span> <i>mins</i></dd></dl>"
    assert first_form("cook_time", lambda _: body, "//dd/span") == ("30 mins",)


def test_a_captioned_name_keeps_the_words_that_the_sample_shares():
    body = "<dl><dt>Product Name:</dt><dd>Lumo X{low} Point and Shoot Camera</dd></dl>"
    assert first_form("name", lambda _: body, "//dd") == ("Lumo X30 Point and Shoot Camera",)


def test_dates_with_no_year_give_way_to_the_declared_one():
    def body(number):
        shown = '<h4>Start</h4><p class="date">June {day}</p><p class="start-date">{day} June, 5:30pm</p>'
        return f'<div>{shown}</div><meta itemprop="startDate" content="2024-06-{{day}}">'

    pages = PageSet.of([parse(page(n, body(n), "en")) for n in range(10)])
    offers = offers_for(Request("start_date", Spec("day")), pages, (), Landmarks((), {}))
    assert {own.column.texts[0] for own in offers if own.chance >= NEEDED_CHANCE} == {"2024-06-10"}


def test_a_list_does_not_run_on_under_the_templates_next_heading():
    def body(number):
        def items(key):
            return "".join(f'<li><div class="line">{n} {{{key}}}</div></li>' for n in range(1, 4))

        return f"<h4>Ingredients</h4><ul>{items('first')}</ul><h4>Now cook</h4><ul>{items('second')}</ul>"

    found = unseen_value("ingredients", body, Teaching({"ingredients": Spec(many=True)}))
    assert found == [f"{n} {values(11)['first']}" for n in range(1, 4)]


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("rating", '<div class="average-rate">{high} Ratings</div>'),
        ("review_count", "<h3>Our Review:</h3><p>{first} {second} {first} {second}</p>"),
        ("rating_count", '<span class="reviewsCount">{high} reviews</span>'),
        ("state", "<dl><dt>State grant</dt><dd>{low}%</dd><dt>Town</dt><dd>{town}</dd></dl>"),
        ("zip", "<p><b>Visitors:</b> <span>{low}{high}</span></p>"),
        ("type", '<span class="info__item info__item--type-terms">{town}</span>'),
        ("writer", '<p><b>Produced by:</b> <a href="/contributor/{low}">{who}</a></p>'),
        ("shipping", "<div><h4>Shipping</h4><p>Price: ${low}.00</p></div>"),
        (
            "price",
            '<div><h2>People also viewed</h2><div><a href="/{low}">{first}</a>'
            '<p class="price">${low}.00</p></div></div>',
        ),
    ],
)
def test_a_look_alike_is_not_taken(name, body):
    assert unseen_value(name, lambda _: body) is None


def test_the_other_sites_values_tell_which_of_several_prices_is_meant():
    def body(number):
        amounts = {"Market": 100 + number, "Factory": 200 + number, "Invoice": 300 + number}
        return "".join(
            f"<p><b>{kind} price:</b> <span>${amount}.00</span></p>" for kind, amount in amounts.items()
        )

    assert unseen_value("price", body) is None
    assert unseen_value("price", body, Teaching({"price": Spec(samples=("$202.00", "$205.00"))})) == "$211.00"


def test_the_other_sites_units_tell_a_value_that_has_no_caption():
    def body(number):
        return f'<p>Sold by {{who}}</p><p class="a">{20 + number} litres town / {40 + number} litres road</p>'

    spec = Spec(samples=("27 Town / 36 Road", "24 Town / 32 Road"))
    assert unseen_value("thirst", body) is None
    assert unseen_value("thirst", body, Teaching({"thirst": spec})) == "31 litres town / 51 litres road"


@pytest.mark.parametrize("lead", ["{town} ", "Wire report, ", "- "])
def test_words_that_only_some_dates_have_before_them_are_cut_off(lead):
    def body(number):
        return f'<p class="date">{lead * (number % 2)}{{day}} December 2016</p>'

    assert unseen_value("date", body) == "21 December 2016"


def test_a_by_before_only_some_authors_is_cut_off():
    def body(number):
        return f'<p class="author">{"By " * (number % 4 == 3)}{{who}}</p>'

    assert unseen_value("author", body) == values(11)["who"]


@pytest.mark.parametrize("name", ["location", "author", "brand"])
def test_a_box_that_has_the_name_among_other_words_gives_no_value(name):
    line = f'<div class="{name}-banner"><p>Book early</p><p>{{town}}</p><p>Go</p></div>'
    assert unseen_value(name, lambda _: line) is None


def test_an_authors_biography_is_no_summary():
    line = '<p class="author-bio">{who} has written about the boats and the harbour of {town} for years.</p>'
    assert "has written" not in (unseen_value("summary", lambda _: line) or "")


def test_several_steps_of_a_trail_are_no_category():
    line = '<div class="breadcrumb">Home &gt; {town} &gt; Story</div>'
    assert ">" not in (unseen_value("category", lambda _: line) or "")


def test_a_phrase_before_every_headline_is_the_sites():
    def show(number):
        own = values(number)["who"]
        html = f"<title>Fringe</title><h1>Book your tickets for {own}</h1><p>{own} opens on day {number}.</p>"
        return Page(html.encode(), f"{number}.html")

    wrapper = induce("site", list(map(show, range(10))), teaching=Teaching({"title": Spec()})).wrapper
    assert Extractor(wrapper)(show(11)).fields == {"title": values(11)["who"]}


def test_a_model_is_the_part_of_the_headline_that_has_the_other_sites_values():
    def car(number):
        own = f"20{number + 10} Opel Corsa"
        heading = f'<h1 itemprop="model"><span>{own}</span> <span>S{number} Trim</span></h1>'
        return Page(
            f"<title>{own} S{number} Trim</title>{heading}<p>Day {number}.</p>".encode(), f"{number}.html"
        )

    teaching = Teaching({"model": Spec(samples=("2012 Opel Corsa", "2019 Seat Ibiza"))})
    wrapper = induce("site", list(map(car, range(10))), teaching=teaching).wrapper
    assert Extractor(wrapper)(car(11)).fields == {"model": "2021 Opel Corsa"}
