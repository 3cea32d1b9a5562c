"""A site with pages of two kinds, groups and state in scripts changes, and no row may be wrong for it."""

import dataclasses

import pytest

from induction.learn.induce import induce
from induction.page.model import Page
from induction.wrapper.executor import Extractor
from tests.maintain.market import (
    SHELVES,
    framed,
    goods_page,
    shelf_page,
    sizes,
    taught,
    themed_goods_page,
)
from tests.maintain.shop import night
from tests.maintain.stall import NEW, OLD, goods, rows_of, stall_page, stall_wrapper, story


def after_night(wrapper, pages):
    result = night(wrapper, pages)
    return result.candidate if result.verdict.verdict == "repaired" else wrapper


def addressed(page):
    return dataclasses.replace(page, url=f"https://market.test/{page.source}")


@pytest.mark.parametrize("numbers", [OLD, NEW])
@pytest.mark.parametrize("save", [addressed, lambda page: page])
def test_goods_that_get_the_theme_after_the_shelves_keep_their_own_template(numbers, save):
    old = [save(goods_page(n)) for n in OLD]
    wrapper = induce("market", [*old, *(save(shelf_page(n)) for n in SHELVES)]).wrapper
    shelves = [save(shelf_page(n, themed=True)) for n in SHELVES]
    pages = [save(themed_goods_page(n)) for n in numbers]
    extract = Extractor(after_night(after_night(wrapper, shelves + old), pages + shelves))
    assert [extract(page).fields.get("maker") for page in pages] == [goods(n)["maker"] for n in numbers]
    assert {len(extract(page).records) for page in pages} == {0}
    assert {len(extract(page).records) for page in shelves} == {12}


@pytest.mark.parametrize("key", ["recommended", "relatedProduct", "upsell"])
def test_the_price_of_another_thing_in_a_script_is_not_taken(key):
    def page(number):
        own = goods(number)
        cells = "".join(f"<tr><th>{caption}<td>{value}" for caption, value in rows_of(number).items())
        body = f'<h1>{own["name"]}</h1><table>{cells}</table><div class="prose">{story(number)}</div>'
        state = {"props": {key: {"price": goods(number + 7)["price"]}}}
        return framed(f"{number}.html", own["name"], body, state, themed=True)

    pages = [page(n) for n in NEW]
    extract = Extractor(after_night(stall_wrapper(taught=True), pages))
    assert [(extract(own).fields["maker"], extract(own).fields["price"]) for own in pages] == [
        (goods(n)["maker"], None) for n in NEW
    ]


def test_a_group_that_is_gone_does_not_take_the_rows_of_facts():
    values = [
        {
            "name": goods(n)["name"],
            "maker": goods(n)["maker"],
            "sizes": [{"size": s["size"]} for s in sizes(n)],
        }
        for n in range(3)
    ]
    pages = [themed_goods_page(n, related=0) for n in NEW]
    extract = Extractor(after_night(taught([goods_page(n) for n in OLD], values), pages))
    assert [extract(page).fields["sizes"] for page in pages] == [None] * len(pages)


@pytest.mark.parametrize(("before", "after"), [(float, "cents"), ("cents", float), (float, float)])
def test_a_price_in_a_script_that_changes_its_unit_holds_the_night(before, after):
    def amount(number, unit):
        text = goods(number)["price"][1:]
        return int(text.replace(".", "")) if unit == "cents" else float(text)

    def page(number, unit):
        return goods_page(number, data={"props": {"product": {"price": amount(number, unit)}}})

    wrapper = taught([page(n, before) for n in OLD], [{"price": str(amount(n, before))} for n in range(3)])
    verdict = night(wrapper, [page(n, after) for n in NEW]).verdict
    assert verdict.verdict == ("healthy" if before == after else "held")


def test_an_optional_field_that_a_few_pages_all_lack_is_kept():
    def page(number, has_maker):
        return stall_page(
            number, rows={k: v for k, v in rows_of(number).items() if k != "Maker" or has_maker}
        )

    wrapper = induce("stall", [page(n, n % 3 > 0) for n in OLD]).wrapper
    assert Extractor(wrapper)(page(50, True)).fields["maker"] == goods(50)["maker"]
    assert night(wrapper, [page(n, False) for n in NEW[:5]]).verdict.verdict == "healthy"


def test_a_short_run_of_pages_without_an_optional_field_is_no_drift():
    def page(number, has_maker):
        rows = {k: v for k, v in rows_of(number).items() if k != "Maker" or has_maker}
        return stall_page(number, rows=rows)

    wrapper = induce("stall", [page(n, n % 6 > 0) for n in range(24)]).wrapper
    verdict = night(wrapper, [page(n, n >= 34) for n in range(30, 42)]).verdict
    assert (verdict.verdict, verdict.drifts) == ("healthy", [])


def test_links_that_are_captions_on_the_legal_pages_do_not_make_other_pages_legal_ones():
    def legal(number):
        terms = "".join(f"<dt>{word}</dt><dd>Ask us about {word}.</dd>" for word in ("Delivery", "Returns"))
        body = f'<h1>Terms, part {number}</h1><dl class="legal">{terms}</dl><p>{story(number)}</p>'
        return Page(f"<html><body><section>{body}</section></body></html>".encode(), f"terms-{number}.html")

    def article(number):
        links = '<nav><a href="/delivery">Delivery</a><a href="/returns">Returns</a></nav>'
        body = f'<h1>{goods(number)["name"]}</h1><div class="prose">{story(number)}</div>{links}'
        return framed(f"{number}.html", goods(number)["name"], body)

    wrapper = induce("market", [*map(article, OLD), *map(legal, range(3))]).wrapper
    assert len(wrapper.templates) == 2
    verdict = night(wrapper, [article(n) for n in NEW]).verdict
    assert (verdict.verdict, verdict.drifts) == ("healthy", [])


def test_a_list_under_a_new_heading_is_not_exchanged_for_its_neighbour_with_the_name_in_a_class():
    def people(number, offset):
        return [goods(10 * number + offset + place)["name"] for place in range(3)]

    def page(number, caption):
        roles = "".join(f'<h3 class="role_and_voice_actors">{own}</h3>' for own in people(number, 5))
        voices = "".join(f'<p class="va">{own}</p>' for own in people(number, 0))
        cast = f'<div class="left">{roles}</div><div class="right"><b>{caption}</b>{voices}</div>'
        body = f'<h1>{goods(number)["name"]}</h1><div class="prose">{story(number)}</div>{cast}'
        return framed(f"{number}.html", goods(number)["name"], body)

    wrapper = taught([page(n, "Main:") for n in OLD], [{"voice_actors": people(n, 0)} for n in range(3)])
    extract = Extractor(after_night(wrapper, [page(n, "Producers:") for n in NEW]))
    for number in NEW:
        assert extract(page(number, "Producers:")).fields["voice_actors"] in (None, people(number, 0))
