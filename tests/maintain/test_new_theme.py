"""A new theme changes every name at once, which is no reason to take a value that means something else."""

import pytest

from induction.page.model import Page
from induction.wrapper.executor import Extractor
from tests.maintain.shop import night
from tests.maintain.stall import NEW, OLD, goods, renamed, rows_of, stall_page, stall_wrapper, story


def themed(number, offer=None, rows=None, top="", body=None):
    own = goods(number)
    offer = offer or f'<span class="text-xl">{own["price"]}</span>'
    cells = (f"<tr><th>{key}<td>{value}" for key, value in (rows or rows_of(number)).items())
    html = f"""<html><head><meta charset="utf-8"><title>{own["name"]} - The stall</title></head><body>
<div id="app">{top}<article class="py-8"><h1 class="text-3xl">{own["name"]}</h1>
<div class="flex">{offer}</div><table class="mt-4">{"".join(cells)}</table>
<section class="prose">{body or story(number)}</section></article></div></body></html>"""
    return Page(html.encode(), f"{number}.html")


def fields_after(pages, wrapper=None):
    wrapper = wrapper or stall_wrapper(taught=True)
    result = night(wrapper, pages)
    extract = Extractor(result.candidate if result.verdict.verdict == "repaired" else wrapper)
    return [extract(page).fields for page in pages]


def reduced(number):
    return f"£{float(goods(number)['price'][1:]) * 0.8:.2f}"


@pytest.mark.parametrize(
    "sale", ["<del>{old}</del> <ins>{new}</ins>", '<span class="line-through">{old}</span> <b>{new}</b>']
)
def test_a_known_price_that_is_struck_out_on_some_pages_is_not_taken(sale):
    pages = [themed(n, "" if n % 3 else sale.format(old=goods(n)["price"], new=reduced(n))) for n in OLD]
    for number, fields in zip(OLD, fields_after(pages), strict=True):
        assert fields["price"] in ((goods(number)["price"],) if number % 3 else (reduced(number), None))


@pytest.mark.parametrize("caption", ["Original price:", "Regular price:", "Lowest price in 30 days:"])
def test_a_known_price_under_a_new_caption_beside_a_lower_one_is_not_taken(caption):
    offers = {
        n: f"<div>{reduced(n)}</div><div><i>{caption}</i> <b>{goods(n)['price']}</b></div>" for n in OLD
    }
    for number, fields in zip(OLD, fields_after([themed(*own) for own in offers.items()]), strict=True):
        assert fields.get("price") in (reduced(number), None)


@pytest.mark.parametrize(
    "captions", [("Maker", "Shade height", "Added"), ("Made by", "Average height", "Added")]
)
def test_a_word_more_in_a_caption_is_no_proof(captions):
    pages = [themed(n, rows=dict(zip(captions, rows_of(n).values(), strict=True))) for n in NEW]
    assert {fields.get("height") for fields in fields_after(pages)} == {None}


def test_a_form_to_sign_in_at_the_top_makes_no_wall():
    top = '<header><form action="/login"><input type="password"></form></header>'
    pages = [themed(n, top=top, body=story(n).partition("</p>")[0]) for n in NEW]
    assert [fields.get("maker") for fields in fields_after(pages)] == [goods(n)["maker"] for n in NEW]


def with_rare_maker(number):
    return stall_page(number, rows={k: v for k, v in rows_of(number).items() if k != "Maker" or number < 6})


def test_a_rare_field_that_no_page_has_any_more_is_sought():
    pages = [stall_page(n, rows=renamed(n, "Maker", "Manufacturer")) for n in NEW]
    found = fields_after(pages, stall_wrapper(taught=True, draw=with_rare_maker))
    assert [fields["maker"] for fields in found] == [goods(n)["maker"] for n in NEW]
