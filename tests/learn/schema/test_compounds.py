"""Names for what the pages lack, though they have something that answers to a part of the name."""

import pytest

from induction.learn.columns.column import Column
from induction.learn.columns.units import PageSet
from induction.learn.schema.extents import _is_part_of_a_choice, _is_whole_trail
from induction.learn.schema.request import Request
from induction.page.parse import parse
from induction.wrapper.fields import Field, Rule
from induction.wrapper.teaching import Spec
from tests.learn.catalogue import name, page, pages, taught, title, word


def values(body, *names, head=lambda number: "", many=False):
    schema = {own: Spec(many=many) for own in names} | {"maker": Spec()}
    fields = taught(pages(body, head=head), schema=schema)(page(20, body(20), head(20))).fields
    assert fields["maker"] == name(20)
    return [fields[own] for own in names]


def rows(number, cells):
    cells = {"Maker": name(number), **cells}
    return "<dl>" + "".join(f"<dt>{key}:</dt><dd>{value}</dd>" for key, value in cells.items()) + "</dl>"


def price(number):
    return f"£{10 + number}.50"


def words(number):
    return name(-number)


def street(number):
    return f"{number + 1} {word(number)} Road"


def day(number):
    return f"{1 + number} May 2020"


@pytest.mark.parametrize(
    ("field", "caption", "value"),
    [
        ("company_size", "Company", words),
        ("publisher_location", "Publisher", words),
        ("delivery_cost", "Price", price),
        ("agency_fee", "Price", price),
        ("member_price", "Price", price),
        ("price", "U.S. Box Office", price),
        ("email_address", "Address", street),
        ("hearing_date", "Date", day),
        ("panel_type", "Type", words),
        ("gpu_memory", "Memory", lambda number: f"{4 + number} GB"),
        ("dress_code", "Address code", lambda number: f"A{24000 + number}"),
        ("size", "Battery size support", words),
        ("winner", "Speed of winner", lambda number: f"{30 + number}.5 km/h"),
        ("doors", "Written by", words),
        ("country", "Pay", words),
    ],
)
def test_a_caption_that_says_only_some_of_the_name_or_something_else(field, caption, value):
    assert values(lambda number: rows(number, {caption: value(number)}), field) == [None]


@pytest.mark.parametrize(
    ("field", "caption", "value"),
    [
        ("delivery_cost", "Delivery", price),
        ("hearing_date", "Hearing", day),
        ("member_count", "Members", lambda number: str(300 + number)),
        ("unit_price", "Price", price),
        ("product_line", "Product line", words),
        ("speed", "Avg. speed of winner", lambda number: f"{30 + number}.5 km/h"),
        ("doors", "Doors", lambda number: str(2 + number % 4)),
        ("country", "Pays", words),
        ("email_address", "E-mail", lambda number: f"{word(number).lower()}@shop.example"),
        # Every page's title has "Lamp".
        ("lamp_weight", "Weight", lambda number: f"{1 + number} kg"),
    ],
)
def test_a_word_that_is_said_or_goes_without_saying(field, caption, value):
    assert values(lambda number: rows(number, {caption: value(number)}), field) == [value(20)]


def test_a_word_may_be_said_by_the_heading_above():
    def body(number):
        phone = f"<dl><dt>Phone:</dt><dd>(202) 555-01{number:02}</dd></dl>"
        return f"{rows(number, {})}<div><h3>Venue</h3>{phone}</div>"

    assert values(body, "venue_phone") == ["(202) 555-0120"]
    assert values(body, "agent_phone") == [None]


@pytest.mark.parametrize("field", ["section_name", "product_line", "position", "role"])
def test_a_name_that_is_not_the_headlines(field):
    assert values(lambda number: rows(number, {}), field) == [None]


def test_the_headline_of_a_job_is_its_position():
    def head(number):
        posting = f'{{"@type": "JobPosting", "datePosted": "2020-05-{1 + number:02}"}}'
        return f'<script type="application/ld+json">{posting}</script>'

    def body(number):
        return rows(number, {})

    assert values(body, "position", head=head) == values(body, "title") != [None]
    assert values(body, "positions", head=head, many=True) == [None]


def test_a_box_that_only_repeats_the_headline_is_no_other_field():
    def body(number):
        return f'{rows(number, {})}<p class="director-cut">{title(number)}</p>'

    assert values(body, "director") == [None]


def test_a_subjects_bare_name_is_the_headline():
    def body(number):
        return rows(number, {"Product line": words(number)}) + f"<p><span>{3 + number} books</span></p>"

    assert values(body, "book") == values(body, "product") == [title(20)]


NEAR_MISSES = {
    "ports": lambda number: f'<p><span class="text-proportional">{words(number)}</span></p>',
    "institution": lambda number: f"<p><b>Institutional grant:</b> <i>{30 + number}%</i></p>",
    "availability": lambda number: f"<p><b>Also available in:</b> <i>{word(number)}</i></p>",
    "description": lambda number: f'<p><span class="description">{word(number)}</span></p>',
    "num_reviews": lambda number: f'<p class="reviews">{price(number)} for any review</p>',
}


@pytest.mark.parametrize("field", NEAR_MISSES)
def test_a_value_that_is_near_the_name_but_of_another_sort(field):
    assert values(lambda number: rows(number, {}) + NEAR_MISSES[field](number), field) == [None]


def read(markup, xpath):
    documents = [parse(own) for own in pages(lambda number: markup + rows(number, {}))]
    return Column.read(Field("", (Rule(xpath),)), PageSet.of(documents))


@pytest.mark.parametrize(
    ("markup", "xpath", "is_part"),
    [
        (
            '<p><input type="radio"><label>S</label><input type="radio"><label>M</label></p>',
            "//label[1]",
            True,
        ),
        ('<p><input type="radio"><label>One size</label></p>', "//label", False),
        ("<p>Size: <b>M</b></p>", "//p/b", False),
    ],
)
def test_one_of_a_forms_options_is_not_the_size(markup, xpath, is_part):
    assert _is_part_of_a_choice(Request("size", Spec()), read(markup, xpath)) is is_part


def test_a_whole_trail_of_links_is_no_category():
    trail = "<ol><li>Home</li> <li>Lighting</li></ol>"
    assert _is_whole_trail(read(trail, "//ol"))
    assert not _is_whole_trail(read(trail, "//ol/li[2]"))
