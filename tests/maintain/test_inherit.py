import os

import pytest
from msgspec.structs import replace

from induction.jobs.induce import induce_pages, induce_sources
from induction.store.workspace import Site
from induction.wrapper.executor import Extractor
from induction.wrapper.teaching import Example
from tests.maintain.shop import (
    book_wrapper,
    books,
    fields,
    night,
    right_fields,
    trip,
    trip_page,
    trip_wrapper,
)
from tests.maintain.stall import NEW, OLD, goods, stall_page, stall_wrapper


def induced(tmp_path, previous, pages):
    site = Site("shop", tmp_path)
    site.store.save(previous)
    return induce_pages(site, [getattr(page, "page", page) for page in pages]).wrapper


def test_induce_after_a_redesign_keeps_the_columns_and_the_old_layout(tmp_path):
    new = books(range(17, 37), redesign=True)
    archive = new + books(range(17, 37))
    assert fields(induced(tmp_path, book_wrapper(), new), archive) == right_fields(archive)


def test_induce_on_both_layouts_after_a_repair_keeps_them_under_one_name(tmp_path):
    new = books(range(17, 37), redesign=True)
    archive = new + books(range(17, 37))
    wrapper = induced(tmp_path, night(book_wrapper(), new).candidate, archive)
    assert fields(wrapper, archive) == right_fields(archive)
    assert len({template.name for template in wrapper.templates}) == 1


def test_induce_keeps_apart_layouts_that_have_the_same_marks(tmp_path):
    new = [trip_page(n, ("code", "guide", "seats")) for n in range(8, 24)]
    old = [trip_page(n) for n in range(8, 24)]
    repaired = night(trip_wrapper(), new).candidate
    for place, pages in enumerate((new, old, new + old)):
        wrapper = induced(tmp_path / str(place), repaired, pages)
        assert fields(wrapper, new + old) == [trip(n) for n in range(8, 24)] * 2


def with_fee(number):
    return stall_page(number, offer=f'Delivery: <b class="price">£{number % 7 + 2}.50</b>')


def without_price(number):
    return stall_page(number, offer="")


def half_changed(tmp_path, change, teaching=None):
    """Induce again from a folder whose newer files have the change."""
    site = Site("stall", tmp_path)
    site.store.save(stall_wrapper(taught=True))
    site.corpus.mkdir(parents=True)
    for time, page in enumerate([*map(stall_page, OLD), *map(change, NEW)], 1):
        (site.corpus / page.source).write_bytes(page.body)
        os.utime(site.corpus / page.source, (time, time))
    return induce_sources(site, [], teaching)


@pytest.mark.parametrize("change", [with_fee, without_price])
@pytest.mark.parametrize("repeats_examples", [False, True])
def test_induce_names_a_field_that_only_the_older_pages_have(tmp_path, change, repeats_examples):
    result = half_changed(tmp_path, change, stall_wrapper(taught=True).teaching if repeats_examples else None)
    assert ["the same: price." in problem for problem in result.problems] == [True]
    extract = Extractor(result.wrapper)
    assert extract(stall_page(5)).fields == goods(5)
    row = extract(change(45))
    assert (row.status, row.fields["price"]) == ("partial", None)


def test_an_example_from_a_new_page_settles_a_doubt(tmp_path):
    teaching = stall_wrapper(taught=True).teaching
    teaching = replace(teaching, examples=(*teaching.examples, Example("45.html", {"price": "£5.50"})))
    result = half_changed(tmp_path, with_fee, teaching)
    assert result.problems == ()
    assert Extractor(result.wrapper)(with_fee(46)).fields["price"] == "£6.50"
