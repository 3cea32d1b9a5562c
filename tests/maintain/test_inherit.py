from induction.jobs.induce import induce_pages
from induction.store.workspace import Site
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
