"""A repair takes a column only if it is proven to mean what the field did."""

import re

import pytest

from induction.jobs.induce import induce_pages
from induction.page.model import Page
from induction.store.workspace import Site
from induction.wrapper.executor import Extractor
from tests.maintain.shop import night
from tests.maintain.stall import (
    NEW,
    OLD,
    declaring,
    goods,
    renamed,
    rows_of,
    stall_page,
    stall_wrapper,
    story,
)
from tests.sites import forum
from tests.sites.redesigns import Redesign


def morning(wrapper, pages):
    """The night's result, and the rows of the version that is then current."""
    result = night(wrapper, pages)
    current = result.candidate if result.verdict.verdict == "repaired" else wrapper
    return result, [Extractor(current)(page) for page in pages]


def column(rows, name):
    return [row.fields[name] for row in rows]


def truth(name, numbers):
    return [goods(number)[name] for number in numbers]


LOOK_ALIKES = {
    "postage": ("price", lambda n: {"offer": f"Ask us. Postage: <b>{goods(n + 500)['price']}</b>"}),
    "same class": ("price", lambda n: {"offer": f'Postage: <b class="price">{goods(n + 500)["price"]}</b>'}),
    "no caption": ("price", lambda n: {"offer": f'<b class="deposit">{goods(n + 500)["price"]}</b>'}),
    "struck": ("price", lambda n: {"offer": f'Sold. <s class="was">{goods(n)["price"]}</s>'}),
    "importer": ("maker", lambda n: {"rows": renamed(n, "Maker", "Importer", n + 500)}),
    "narrower": ("height", lambda n: {"rows": renamed(n, "Height", "Flame height", n + 500)}),
    "stock words": (
        "maker",
        lambda n: {"rows": rows_of(n) | {"Maker": ""}, "body": f"<p>Maker: <i>Loading…</i></p>{story(n)}"},
    ),
    "caption inside": (
        "maker",
        lambda n: {"rows": rows_of(n) | {"Maker": f"Importer: {goods(n + 500)['maker']}"}},
    ),
    "sold": ("listed", lambda n: {"rows": renamed(n, "Listed", "Sold", n + 500)}),
}


@pytest.mark.parametrize("numbers", [OLD, NEW], ids=["seen", "unseen"])
@pytest.mark.parametrize("case", LOOK_ALIKES)
def test_a_look_alike_never_takes_a_fields_place(case, numbers):
    name, parts = LOOK_ALIKES[case]
    result, rows = morning(stall_wrapper(taught=True), [stall_page(n, **parts(n)) for n in numbers])
    assert set(column(rows, name)) == {None}
    assert {row.status for row in rows} == {"partial"}
    assert result.verdict.needs_person
    assert column(rows, "name") == truth("name", numbers)


def with_headline(number, markup):
    page = stall_page(number)
    return Page(re.sub(rb"<h1>.*?</h1>", markup.encode(), page.body), page.source)


@pytest.mark.parametrize("numbers", [OLD, NEW], ids=["seen", "unseen"])
def test_a_rule_that_goes_by_a_tag_does_not_read_on_when_the_element_is_another(numbers):
    pages = [with_headline(n, f'<h1 class="tip">{goods(n + 500)["name"]}</h1>') for n in numbers]
    _, rows = morning(stall_wrapper(taught=True), pages)
    assert all(
        name in (None, true) for name, true in zip(column(rows, "name"), truth("name", numbers), strict=True)
    )
    assert column(rows, "price") == truth("price", numbers)


@pytest.mark.parametrize("numbers", [OLD, NEW], ids=["seen", "unseen"])
def test_a_new_class_alone_changes_nothing(numbers):
    pages = [with_headline(n, f'<h1 class="tall">{goods(n)["name"]}</h1>') for n in numbers]
    result, rows = morning(stall_wrapper(taught=True), pages)
    assert result.verdict.verdict == "healthy"
    assert column(rows, "name") == truth("name", numbers)


def test_a_sale_that_adds_a_class_and_changes_every_price_changes_nothing():
    pages = [stall_page(n, offer=f'<b class="price hot">{goods(n + 500)["price"]}</b>') for n in OLD]
    result, rows = morning(stall_wrapper(taught=True), pages)
    assert result.verdict.verdict == "healthy"
    assert column(rows, "price") == [goods(n + 500)["price"] for n in OLD]


@pytest.mark.parametrize("taught", [True, False])
@pytest.mark.parametrize("case", ["no caption", "importer"])
def test_induce_takes_no_look_alike_either(tmp_path, case, taught):
    name, parts = LOOK_ALIKES[case]
    site, pages = Site("stall", tmp_path), [stall_page(n, **parts(n)) for n in NEW]
    site.store.save(stall_wrapper(taught=taught))
    induced = induce_pages(site, pages)
    assert {Extractor(induced.wrapper)(page).fields[name] for page in pages} == {None}
    assert any(name in problem for problem in induced.problems) == taught


def untitled(number, **options):
    page = stall_page(number, **options)
    return Page(page.body.replace(goods(number)["name"].encode(), b"Stock record"), page.source)


def test_pages_with_no_headline_of_their_own_are_known_by_their_values():
    wrapper = stall_wrapper(taught=False, draw=untitled)
    _, rows = morning(wrapper, [untitled(n, rows=renamed(n, "Maker", "Zorbit")) for n in OLD])
    assert column(rows, "maker") == truth("maker", OLD)


def test_a_synonym_is_proof():
    pages = [stall_page(n, rows=renamed(n, "Maker", "Hersteller")) for n in NEW]
    result, rows = morning(stall_wrapper(taught=True), pages)
    assert (column(rows, "maker"), result.verdict.needs_person) == (truth("maker", NEW), False)


def test_known_values_are_proof_under_any_caption_and_nothing_else_is():
    def pages(numbers):
        return [stall_page(n, rows=renamed(n, "Maker", "From the bench of")) for n in numbers]

    # These are past the few pages whose values are stored in full.
    mixed = [*NEW, 20, 21, 22]
    assert column(morning(stall_wrapper(taught=True), pages(mixed))[1], "maker") == truth("maker", mixed)
    assert set(column(morning(stall_wrapper(taught=True), pages(NEW))[1], "maker")) == {None}


def test_a_declared_property_is_proof():
    pages = [declaring(n, offer=f'<i class="tag9">{goods(n)["price"]}</i>') for n in NEW]
    assert column(morning(stall_wrapper(taught=True, draw=declaring), pages)[1], "price") == truth(
        "price", NEW
    )


def test_an_unproven_column_is_held_for_a_person():
    pages = [stall_page(n, offer=f'<b class="ticket">{goods(n)["price"]}</b>') for n in NEW]
    result, rows = morning(stall_wrapper(taught=True), pages)
    assert (result.verdict.verdict, set(column(rows, "price"))) == ("held", {None})
    assert [Extractor(result.candidate)(page).fields["price"] for page in pages] == truth("price", NEW)


def lacking_height(number):
    return stall_page(number, rows={key: own for key, own in rows_of(number).items() if key != "Height"})


def test_a_found_field_that_is_gone_is_reported_once_and_comes_back():
    pages = list(map(lacking_height, NEW))
    result, rows = morning(stall_wrapper(taught=False), pages)
    assert (result.verdict.lost, result.verdict.needs_person) == (["height"], False)
    assert {(row.status, row.fields["height"]) for row in rows} == {("ok", None)}
    later = night(result.candidate, pages).verdict
    assert (later.verdict, later.lost, later.drifts) == ("healthy", [], [])
    assert Extractor(result.candidate)(stall_page(70)).fields["height"] == goods(70)["height"]


def mostly_with_height(number):
    return stall_page(number) if number % 12 else lacking_height(number)


@pytest.mark.parametrize("every", [2, 5])
def test_a_field_that_only_becomes_rarer_is_healthy(every):
    pages = [lacking_height(n) if n % every else stall_page(n) for n in range(40, 80)]
    result = night(stall_wrapper(taught=True, draw=mostly_with_height), pages)
    assert (result.verdict.verdict, result.candidate) == ("healthy", None)


def test_a_field_that_every_page_had_becomes_optional():
    result, rows = morning(
        stall_wrapper(taught=True), [lacking_height(n) if n % 2 else stall_page(n) for n in NEW]
    )
    assert not result.verdict.needs_person
    assert {row.status for row in rows} == {"ok"}
    assert column(rows, "height") == [None if n % 2 else goods(n)["height"] for n in NEW]


def test_text_that_is_lost_on_some_pages_is_not_healthy():
    pages = [stall_page(n, body=None if n % 3 else "<p>Bitte anmelden.</p>") for n in range(40, 80)]
    verdict = night(stall_wrapper(taught=False), pages).verdict
    assert (verdict.verdict, verdict.needs_person) == ("held", True)


def test_a_whole_new_theme_needs_no_person():
    pages = [stall_page(n) for n in NEW]
    redesign = Redesign.of(pages)
    result, rows = morning(
        stall_wrapper(taught=False), [redesign.apply(p, ["theme", "captions"]) for p in pages]
    )
    assert (result.verdict.verdict, result.verdict.needs_person) == ("repaired", False)
    assert {row.status for row in rows} == {"ok"}


def test_the_only_template_of_the_newest_pages_is_the_successor_though_it_has_none_of_the_fields():
    wrapper = stall_wrapper(taught=False)
    result, rows = morning(wrapper, [forum.thread(n).page for n in range(1, 13)])
    assert (result.verdict.verdict, result.verdict.needs_person) == ("repaired", False)
    assert {(row.template, row.status) for row in rows} == {(wrapper.templates[0].name, "ok")}


def test_a_teaser_that_mostly_has_the_pages_own_value_is_not_taken_for_it():
    def page(number):
        makers = [goods(number + (number % 5 == 4))["maker"], *(goods(number + n)["maker"] for n in (70, 80))]
        card = '<a class="card" href="/more"><h3>{}</h3><p class="maker">{}</p></a>'
        cards = "".join(card.format(goods(number + n + 90)["name"], own) for n, own in enumerate(makers))
        rows = {key: value for key, value in rows_of(number).items() if key != "Maker"}
        return stall_page(number, rows=rows, body=f'{story(number)}<div class="more">{cards}</div>')

    rows = morning(stall_wrapper(taught=True), [page(n) for n in (*NEW, 20, 21, 22)])[1]
    assert set(column(rows, "maker")) == {None}


def test_known_values_teach_both_wordings_of_a_caption():
    def page(number):
        return stall_page(number, rows=renamed(number, "Maker", "Wright" if number else "Smith"))

    _, rows = morning(stall_wrapper(taught=True), [page(number) for number in OLD[:6]])
    assert column(rows, "maker") == truth("maker", OLD[:6])
