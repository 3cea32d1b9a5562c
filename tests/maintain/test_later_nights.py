"""What one night has refused, a later one does not accept. A list's prices are checked as a page's are."""

from functools import cache, partial

import pytest

from induction.learn.induce import induce
from induction.page.model import Page
from induction.wrapper.executor import Extractor
from induction.wrapper.teaching import Example, Teaching
from tests.maintain.shop import night
from tests.maintain.stall import NEW, OLD, goods, rows_of, stall_page, stall_wrapper, story

CARDS = range(6)


def shelf(number, offer='<b class="price">{price}</b>', card="card", frame="shelf"):
    cards = ""
    for place in CARDS:
        own = goods(10 * number + place)
        shown = offer.format(price=own["price"], fee=f"£1{place % 3}.{10 + number % 80}")
        link = f'<a href="/goods/{number}/{place}">{own["name"]}</a>'
        cards += f'<li class="{card}"><h3>{link}</h3><i class="maker">{own["maker"]}</i> <p>{shown}</p></li>'
    html = f"""<html><head><meta charset="utf-8"><title>Shelf {number}</title></head><body>
<div id="{frame}-top"><a href="/">The stall</a></div><div id="{frame}"><h1>Shelf {number}</h1>
<ul class="{frame}-list">{cards}</ul></div><div id="{frame}-end">Open on market days</div></body></html>"""
    return Page(html.encode(), f"shelf-{number}.html")


new_shelf = partial(shelf, card="tile", frame="stage")


@cache
def shelf_wrapper():
    return induce("stall", list(map(shelf, OLD))).wrapper


def after(wrapper, pages):
    result = night(wrapper, pages)
    return result.candidate if result.verdict.verdict == "repaired" else wrapper


def prices(wrapper, page):
    return [record["price"] for record in Extractor(wrapper)(page).records]


def test_a_part_named_after_its_card_is_proven_by_the_rest_of_its_name():
    draw = partial(shelf, card="tile", offer='<b class="tile-cost">{price}</b>')
    wrapper = after(shelf_wrapper(), list(map(draw, NEW)))
    assert prices(wrapper, draw(90)) == [goods(900 + place)["price"] for place in CARDS]


@pytest.mark.parametrize(
    "offer", ["<b>{fee}</b>", '<b class="fee">{fee}</b>', '<b class="extras">{price}</b>']
)
def test_amounts_of_another_size_or_name_in_the_prices_place_are_not_the_price(offer):
    draw = partial(new_shelf, offer=offer)
    assert set(prices(after(shelf_wrapper(), list(map(draw, NEW))), draw(90))) == {None}


def test_what_fills_the_place_of_a_value_that_went_earlier_is_not_that_value():
    wrapper = after(shelf_wrapper(), [shelf(number, offer="") for number in NEW])
    draw = partial(new_shelf, offer="<b>{price}</b>")
    assert set(prices(after(wrapper, list(map(draw, range(70, 90)))), draw(90))) == {None}


@pytest.mark.parametrize("words", ["Was", "3 payments of", "4 x", "12 cuotas de"])
def test_words_that_make_a_records_price_another_are_a_problem(words):
    draw = partial(shelf, offer=f'{words} <b class="price">{{price}}</b>')
    row = Extractor(shelf_wrapper())(draw(90))
    assert {record["price"] for record in row.records} == {None}
    assert row.status == "partial"
    assert night(shelf_wrapper(), list(map(draw, NEW))).verdict.needs_person


def without_maker(number, height=None):
    rows = rows_of(number) | {"Height": height or goods(number)["height"]}
    del rows["Maker"]
    return stall_page(number, rows=rows)


def test_older_pages_do_not_make_a_taught_field_that_has_gone_seem_rare():
    older = [stall_page(n, rows=rows_of(n) | {"Height": f"{n} x {n} cm"}) for n in range(70, 73)]
    newer = [without_maker(n, f"{n} x {n} cm" if n % 2 else None) for n in NEW[:12]]
    wrapper = stall_wrapper(taught=True)
    for _ in range(2):
        assert night(wrapper, [*newer, *older]).verdict.needs_person
        wrapper = after(wrapper, [*newer, *older])
    assert Extractor(wrapper)(without_maker(90)).status == "partial"


def test_fields_that_go_on_two_nights_both_call_for_a_person():
    def draw(number):
        return stall_page(number, rows={"Listed": goods(number)["listed"]})

    pages = [*map(draw, NEW[:16]), *map(without_maker, range(70, 74))]
    wrapper = after(stall_wrapper(taught=True), pages)
    assert len(Extractor(wrapper)(draw(90)).problems) == 2


def test_an_optional_field_that_one_new_page_in_twenty_has_is_only_rarer():
    def draw(number, every):
        return stall_page(number) if number % every < every - 1 else without_maker(number)

    wrapper = stall_wrapper(taught=True, draw=partial(draw, every=6))
    pages = [stall_page(n) if n == NEW[12] else without_maker(n) for n in NEW]
    assert not night(wrapper, pages).verdict.needs_person


def dated(number, name="published", frame="story"):
    own = goods(number)
    html = f"""<html><head><meta charset="utf-8"><title>{own["name"]}</title></head><body>
<div id="{frame}-top"><a href="/">The stall</a></div><div id="{frame}"><h1>{own["name"]}</h1>
<p class="{frame}-line"><time class="{name}">{own["listed"]}</time> <i>by {own["maker"]}</i></p>
<div class="{frame}-text">{story(number)}</div></div></body></html>"""
    return Page(html.encode(), f"{number}.html")


@pytest.mark.parametrize(("name", "is_same"), [("stamp", True), ("updated", False), ("today", False)])
def test_a_new_theme_does_not_make_another_kind_of_date_the_published_one(name, is_same):
    old = list(map(dated, OLD))
    examples = tuple(Example(f"{n}.html", {"published": goods(n)["listed"]}) for n in range(3))
    wrapper = induce("stall", old, teaching=Teaching(examples=examples), examples=old[:3]).wrapper
    draw = partial(dated, name=name, frame="piece")
    found = Extractor(after(wrapper, list(map(draw, NEW))))(draw(90)).fields["published"]
    assert found == (goods(90)["listed"] if is_same else None)


def test_a_field_that_takes_a_mark_with_it_leaves_the_other_rules_alone():
    def draw(number, has_price=True):
        own = goods(number)
        offer = f'<p class="price">{own["price"]}</p>' * has_price
        cells = "".join(f"<tr><th>{key}</th><td>{text}</td></tr>" for key, text in rows_of(number).items())
        html = f"""<html><head><meta charset="utf-8"><title>{own["name"]}</title></head><body><main>
<div class="goods"><h1>{own["name"]}</h1>{offer}<p>{goods(-number)["maker"]}</p>
<div class="story">{story(number)}</div><table class="facts">{cells}</table></div></main></body></html>"""
        return Page(html.encode(), f"{number}.html")

    pages = list(map(draw, OLD))
    wrapper = induce("stall", pages).wrapper
    [old] = wrapper.templates
    assert any("price" in mark for mark in old.marks)
    result = night(wrapper, [draw(number, has_price=False) for number in NEW])
    assert (result.verdict.verdict, result.verdict.lost) == ("repaired", ["price"])
    assert result.candidate.templates[0].marks == old.marks


def test_a_text_that_ends_in_a_login_form_is_a_problem_in_any_language():
    form = '<div><h3>Vain tilaajille</h3><form><input type="password"></form></div>'
    extract = Extractor(stall_wrapper(taught=True))
    shortest = min(map(story, OLD), key=len)
    assert extract(stall_page(90, body=shortest)).status == "ok"
    assert extract(stall_page(90, body=shortest + form)).status == "partial"


def test_a_homes_advert_that_has_ended_is_a_problem():
    def draw(number, banner=""):
        return stall_page(number, offer=banner, rows=rows_of(number) | {"Bedrooms": str(1 + number % 5)})

    extract = Extractor(induce("stall", list(map(draw, OLD))).wrapper)
    assert extract(draw(90)).status == "ok"
    assert extract(draw(90, "Das Inserat ist abgelaufen.")).status == "partial"
