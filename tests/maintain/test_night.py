from dataclasses import replace
from random import Random

import pytest

from induction.learn.induce import induce
from induction.maintain.night import MIN_PAGES
from induction.page.model import Page
from induction.wrapper.executor import Extractor
from induction.wrapper.teaching import Example, Spec, Teaching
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
from tests.sites import bookshop, forum, news
from tests.sites.prose import person
from tests.sites.redesigns import KINDS, Redesign, redated

UNSEEN = range(17, 37)


def repaired(wrapper, samples):
    result = night(wrapper, samples)
    assert result.verdict.verdict == "repaired", result.verdict
    return result.candidate


def test_unseen_pages_of_an_unchanged_site_are_healthy():
    result = night(book_wrapper(), books(UNSEEN))
    assert (result.verdict.verdict, result.verdict.drifts, result.candidate) == ("healthy", [], None)
    assert (result.verdict.matched, result.verdict.needs_person) == (1, False)


@pytest.mark.parametrize(("redesign", "needs_person"), [(False, False), (True, True)])
def test_too_few_pages_need_a_person_only_if_they_do_not_fit(redesign, needs_person):
    verdict = night(book_wrapper(), books(range(20, 19 + MIN_PAGES), redesign=redesign)).verdict
    assert (verdict.verdict, verdict.needs_person) == ("too few pages", needs_person)


@pytest.mark.parametrize("numbers", [UNSEEN, range(18, 24), range(1, 9)], ids=["unseen", "few", "known"])
def test_a_new_theme_is_repaired_and_both_sides_are_read(numbers):
    wrapper = repaired(book_wrapper(), books(numbers, redesign=True))
    archive = books(range(25, 37), redesign=True) + books(range(25, 37))
    assert fields(wrapper, archive) == right_fields(archive)
    rows = [Extractor(wrapper)(sample.page) for sample in archive]
    assert {(row.status, row.template) for row in rows} == {("ok", book_wrapper().templates[0].name)}
    assert [row.text for row in rows] == [sample.text for sample in archive]
    assert night(wrapper, books(range(8, 20), redesign=True)).verdict.verdict == "healthy"


@pytest.mark.parametrize("kinds", [*([kind] for kind in KINDS), KINDS], ids=[*KINDS, "all"])
def test_each_kind_of_change_is_survived(kinds):
    samples = books(range(13, 33))
    redesign = Redesign.of([s.page for s in samples], ["Paperback"])
    pages = [redesign.apply(sample.page, kinds) for sample in samples]
    result = night(book_wrapper(), pages)
    expected = right_fields(samples)
    for row in expected if "dates" in kinds else ():
        row["published"] = redated(row["published"])
    assert not result.verdict.needs_person
    assert fields(result.candidate or book_wrapper(), pages) == expected


def test_a_typed_date_keeps_its_form_when_the_site_changes_its_own():
    samples = books(UNSEEN, redesign=True)
    found = fields(repaired(book_wrapper(typed=True), samples), samples)
    assert [row["published"] for row in found] == [str(bookshop.book(n).day) for n in UNSEEN]


@pytest.mark.parametrize(("shown", "is_kept"), [("€{},50", True), ("£{}.50", False)])
def test_a_price_is_repaired_only_in_its_own_currency(shown, is_kept):
    def priced(number, form):
        seats = trip(number)["seats"]
        fare = f"<li><b>Fare:</b> <i>{form.format(seats)}</i><"
        body = trip_page(number).body.replace(f"<li>{seats}<".encode(), fare.encode())
        return Page(b'<meta charset="utf-8">' + body, f"{number}.html")

    pages = [priced(number, "€{}.50") for number in range(12)]
    examples = tuple(Example(f"{n}.html", trip(n) | {"seats": f"€{trip(n)['seats']}.50"}) for n in range(3))
    teaching = Teaching({"seats": Spec("price")}, examples)
    wrapper = induce("trips", pages, teaching=teaching, examples=pages[:3]).wrapper
    pages = [priced(number, shown) for number in range(12)]
    result = night(wrapper, pages)
    assert result.verdict.needs_person != is_kept
    found = [row["seats"] for row in fields(result.candidate or wrapper, pages)]
    assert found == [f"{trip(n)['seats']}.50" if is_kept else None for n in range(12)]


def test_old_captures_do_not_hide_a_change_in_the_newest():
    new = books(range(14, 22), redesign=True)
    assert fields(repaired(book_wrapper(), new + books(range(1, 37))), new) == right_fields(new)


def test_a_field_that_is_gone_is_null_and_reported_and_the_others_are_repaired():
    samples = books(UNSEEN, redesign=True, rows=[row for row in bookshop.ROWS if row != "publisher"])
    result = night(book_wrapper(), samples)
    assert (result.verdict.verdict, result.verdict.needs_person) == ("repaired", True)
    assert result.verdict.lost == ["publisher"]
    assert fields(result.candidate, samples) == right_fields(samples, publisher=None)
    assert "publisher" in Extractor(result.candidate)(samples[0].page).problems[0]

    later = night(result.candidate, samples).verdict
    assert (later.verdict, later.lost, later.needs_person) == ("held", ["publisher"], True)
    back = books(UNSEEN, redesign=True)
    assert fields(repaired(result.candidate, back), back) == right_fields(back)


def test_a_loss_with_nothing_to_repair_is_held():
    result = night(book_wrapper(), books(UNSEEN, rows=[row for row in bookshop.ROWS if row != "isbn"]))
    assert (result.verdict.verdict, result.verdict.needs_person) == ("held", True)
    assert [field.name for field in result.candidate.templates[0].fields if not field.rules] == ["isbn"]


def test_swapped_rows_are_noticed_though_every_field_is_filled():
    swapped = [trip_page(n, ("code", "guide", "seats")) for n in range(8, 24)]
    wrapper = repaired(trip_wrapper(), swapped)
    archive = swapped + [trip_page(n) for n in range(8, 24)]
    assert fields(wrapper, archive) == [trip(n) for n in range(8, 24)] * 2


def test_an_archive_that_spans_a_renamed_class_is_read_on_both_sides():
    old = {"guide": "who", "seats": "size", "code": "ref"}
    new = old | {"guide": "leader"}
    wrapper = repaired(trip_wrapper(names=old), [trip_page(n, names=new) for n in range(10, 26)])
    archive = [trip_page(n, names=names) for names in (old, new) for n in range(40, 44)]
    assert fields(wrapper, archive) == [trip(n) for n in range(40, 44)] * 2


def test_new_boilerplate_in_the_content_is_dropped():
    offer = '<div class="offer"><p>Book two trips this winter, and the third one costs you nothing.</p></div>'
    pages = [trip_page(n, extra=offer) for n in range(20, 36)]
    assert "this winter" in Extractor(trip_wrapper())(pages[0]).text
    text = Extractor(repaired(trip_wrapper(), pages))(pages[0]).text
    assert "this winter" not in text
    assert "On day 4" in text


def _wall(number, body):
    html = f"<html><head><title>One moment</title></head><body><div id='wall'>{body}</div></body></html>"
    return Page(html.format(number=number).encode(), f"{number}.html")


@pytest.mark.parametrize(
    "body",
    [
        "<h1>503 Service Unavailable</h1>",
        "<h1>Access denied</h1><p>Request {number}7{number}a was blocked.</p><p>Reference 18.{number}</p>",
        "<h1>Your privacy</h1>"
        + "<p>We and our partners keep cookies to measure things.</p>" * 20
        + "<p>{number}</p>",
        "<h1>Sign in</h1><form><input type=password></form><p>Then you will go to /book/{number}.html</p>",
    ],
    ids=["error", "blocked", "consent", "login"],
)
def test_a_night_of_walls_gives_no_candidate(body):
    for wrapper in (book_wrapper(), induce("news", [s.page for s in news.pages(8)]).wrapper):
        result = night(wrapper, [_wall(number, body) for number in range(12)])
        assert (result.verdict.verdict, result.verdict.needs_person, result.candidate) == ("held", True, None)


def test_a_login_inside_the_sites_own_template_is_held():
    def locked(page):
        start, end = page.body.index(b'<ul class="facts">'), page.body.index(b"</div></div></body>")
        notice = b'<ul class="facts"></ul><div class="story"><p>Members can read on. Please sign in.</p>'
        return replace(page, body=page.body[:start] + notice + page.body[end:])

    result = night(trip_wrapper(), [locked(trip_page(n)) for n in range(20, 32)])
    assert (result.verdict.verdict, result.candidate) == ("held", None)


def test_another_sites_pages_are_held():
    assert night(book_wrapper(), forum.pages(10)).verdict.verdict == "held"


def test_a_template_that_is_really_new_gets_a_name_of_its_own_and_no_alarm():
    threads = [forum.thread(n) for n in range(1, 11)]
    mixed = [sample for pair in zip(threads, books(UNSEEN), strict=False) for sample in pair]
    result = night(book_wrapper(), mixed)
    assert (result.verdict.verdict, result.verdict.needs_person) == ("repaired", False)
    assert book_wrapper().templates[0] in result.candidate.templates
    row = Extractor(result.candidate)(threads[0].page)
    assert row.template not in (None, book_wrapper().templates[0].name)


def test_posts_keep_their_keys_through_a_new_theme():
    wrapper = induce("forum", [forum.thread(n).page for n in range(1, 13)]).wrapper
    threads = [forum.thread(n) for n in range(13, 25)]
    redesign = Redesign.of([thread.page for thread in threads])
    pages = [redesign.apply(thread.page, ["classes", "wrappers"]) for thread in threads]
    before = [Extractor(wrapper)(thread.page).records for thread in threads]
    assert all(before)
    new = repaired(wrapper, pages)
    assert [Extractor(new)(page).records for page in pages] == before


def test_a_taught_list_stays_whole_and_keeps_its_members():
    def shelf(number, redesign):
        items = [bookshop.book(number * 7 + place) for place in range(1, 7)]
        card, frame = (
            (bookshop._new_card, bookshop._new_frame)
            if redesign
            else (bookshop._old_card, bookshop._old_frame)
        )
        cards = "".join(map(card, items))
        main = (
            f'<section class="tiles">{cards}</section>' if redesign else f'<ul class="products">{cards}</ul>'
        )
        html = frame(f"{number}.html", f"Shelf {number}", f"<h1>Shelf {number}</h1>{main}")
        right = [{"name": b.title, "by": b.details["author"][0], "price": b.details["price"]} for b in items]
        return Page(html.encode(), f"{number}.html"), right

    old = [shelf(number, False) for number in range(8)]
    pages = [page for page, _ in old]
    teaching = Teaching(examples=(Example("0.html", {"records": old[0][1]}),))
    wrapper = induce("shop", pages, teaching=teaching, examples=pages[:1]).wrapper
    new = [shelf(number, True) for number in range(10, 18)]
    extract = Extractor(repaired(wrapper, [page for page, _ in new]))
    assert [extract(page).records for page, _ in new + old] == [right for _, right in new + old]


def test_a_list_stops_at_the_end_of_its_own_table():
    def result(number, *, redesign):
        rng = Random(number)
        tables = [[person(rng) for _ in range(rng.randint(9, 12))] for _ in range(3 if redesign else 1)]
        row = '<tr><td class="who"><a href="#">{}</a></td></tr>' if redesign else "<li><b>{}</b></li>"
        box = "<div><table>{}</table></div>" if redesign else '<ol class="finishers">{}</ol>'
        lists = "".join(box.format("".join(map(row.format, names))) for names in tables)
        body = trip_page(number).body.replace(b'<div class="story">', f'{lists}<div class="story">'.encode())
        return Page(b'<meta charset="utf-8">' + body, f"{number}.html"), {"walkers": tables[0]}

    old, new = ([result(n, redesign=first > 0) for n in range(first, first + 10)] for first in (0, 7))
    pages = [page for page, _ in old]
    teaching = Teaching(examples=tuple(Example(page.source, right) for page, right in old[:2]))
    wrapper = induce("trips", pages, teaching=teaching, examples=pages[:2]).wrapper
    pages = [page for page, _ in new]
    assert fields(repaired(wrapper, pages), pages) == [right for _, right in new]
