"""A repair takes a column only if it is proven to mean what the field did."""

import json
import re

import pytest
from msgspec.structs import replace

from induction.jobs.induce import induce_pages
from induction.learn.baseline import with_baseline
from induction.learn.columns.column import Column
from induction.learn.columns.profile import take_profile
from induction.learn.columns.units import PageSet
from induction.learn.induce import induce
from induction.learn.rank.proof import Proof, proof_of
from induction.learn.rank.wanted import Wanted, known_pages
from induction.learn.sample import TemplateSample
from induction.maintain.gate import Trial
from induction.maintain.health import read_sample
from induction.maintain.lineage import Layout
from induction.maintain.losses import read_names
from induction.maintain.night import run_night
from induction.maintain.rebuild import Candidate, Succession, _belongs_with, _holds_fields
from induction.maintain.recovery import _without_poachers
from induction.maintain.repair import _inherited_profile
from induction.page.blocks import Content
from induction.page.model import Page
from induction.page.parse import parse
from induction.store.workspace import Site
from induction.wrapper.executor import Extractor
from induction.wrapper.fields import Field, Rule
from induction.wrapper.profile import Profile
from induction.wrapper.teaching import Example, Teaching
from tests.maintain.shop import night, trip, trip_page, trip_wrapper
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
    "word after": ("price", lambda n: {"offer": f'<b class="price">{goods(n + 500)["price"]} deposit</b>'}),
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


@pytest.mark.parametrize(("numbers", "every"), [(NEW, 2), (NEW, 5), (range(40, 100), 2)])
def test_a_field_that_every_page_had_becomes_optional(numbers, every):
    pages = [lacking_height(n) if n % every else stall_page(n) for n in numbers]
    result, rows = morning(stall_wrapper(taught=True), pages)
    assert not result.verdict.needs_person
    assert {row.status for row in rows} == {"ok"}
    assert column(rows, "height") == [None if n % every else goods(n)["height"] for n in numbers]
    assert night(result.candidate, pages).verdict.drifts == []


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


def named_price(number, rider=""):
    return stall_page(number, offer=f'<b class="price">{goods(number)["price"]}{rider}</b>')


def bare_price(number, rider=""):
    """It has no name, and no fixed place among its neighbours."""
    notes = "<li>Boxed</li>" * (number % 3)
    rider = " - £99.00" if number == 7 else rider
    body = f'<ul class="terms">{notes}<li>{goods(number)["price"]}{rider}</li></ul>{story(number)}'
    return stall_page(number, offer="<ul><li>Wicks from £2</li></ul>", body=body)


@pytest.mark.parametrize(
    ("draw", "rider"),
    [(named_price, " each"), (named_price, " / day"), (bare_price, " + £4 fee")],
)
def test_a_price_that_gains_a_rider_is_still_the_price(draw, rider):
    pages = [draw(n, rider) for n in NEW]
    _, rows = morning(stall_wrapper(taught=True, draw=draw), pages)
    assert [price.removesuffix(rider) for price in column(rows, "price")] == truth("price", NEW)


def on_sale(number, classes=("price", "was")):
    """Every fourth page shows a former price."""
    own = goods(number)
    former = f'<s class="{classes[1]}">£1{own["price"][1:]}</s> ' if number % 4 == 0 else ""
    return stall_page(number, offer=f'{former}<b class="{classes[0]}">{own["price"]}</b>')


def test_a_former_price_is_found_again_only_where_it_is_struck_out():
    def former(number):
        return None if number % 4 else f"£1{goods(number)['price'][1:]}"

    pages = list(map(on_sale, OLD))
    examples = tuple(Example(f"{n}.html", {**goods(n), "former": former(n)}) for n in (0, 1, 4))
    taught = [pages[n] for n in (0, 1, 4)]
    wrapper = induce("stall", pages, teaching=Teaching(examples=examples), examples=taught).wrapper
    numbers = [*range(8, 14), *NEW]
    _, rows = morning(wrapper, [on_sale(n, ("k3x", "q7z")) for n in numbers])
    assert column(rows, "former") == list(map(former, numbers))
    assert column(rows, "price") == truth("price", numbers)


def test_a_field_that_is_counted_to_stays_while_a_later_one_does():
    def page(number):
        own = trip_page(number)
        guide = trip(number)["guide"]
        return Page(own.body.replace(f">{guide}<".encode(), f">{crew(number)}<".encode()), own.source)

    def crew(number):
        return " and ".join(trip(number + step)["guide"] for step in (0, 100, 200))

    _, rows = morning(trip_wrapper(), [page(n) for n in NEW])
    assert column(rows, "guide") == list(map(crew, NEW))


def sold_out(number):
    """Another template, which has two of the stall's fields."""
    own = goods(number)
    others = "".join(
        f'<li><a href="/{n}">{goods(n)["name"]}</a></li>' for n in range(number + 200, number + 212)
    )
    html = f"""<html><head><title>{own["name"]} - The stall</title></head><body>
<header class="archive"><a href="/">Past stock</a></header><main id="past"><h1>{own["name"]}</h1>
<table class="record"><tr><th>Maker</th><td>{own["maker"]}</td></tr></table><ol class="next">{others}</ol>
<section class="note">{story(number)}</section></main></body></html>"""
    return Page(html.encode(), f"{number}.html")


def in_stock_or_not(number):
    return sold_out(number) if number % 4 == 3 else stall_page(number)


@pytest.mark.parametrize("seed", range(3))
def test_a_new_theme_keeps_the_fuller_templates_fields(seed):
    old = list(map(in_stock_or_not, OLD))
    examples = [Example(f"{n}.html", goods(n)) for n in (0, 1)]
    examples += (Example(f"{n}.html", {key: goods(n)[key] for key in ("name", "maker")}) for n in (3, 7))
    taught = [old[n] for n in (0, 1, 3, 7)]
    wrapper = induce("stall", old, teaching=Teaching(examples=tuple(examples)), examples=taught).wrapper
    numbers = [*range(12), *NEW]
    pages = list(map(in_stock_or_not, numbers))
    redesign = Redesign.of(pages, seed=seed)
    _, rows = morning(wrapper, [redesign.apply(page, ["theme"]) for page in pages])
    assert column(rows, "price") == [None if n % 4 == 3 else goods(n)["price"] for n in numbers]


def test_a_month_that_is_written_anew_is_still_the_date():
    def page(number, month):
        return stall_page(number, offer=f"Date: {month} {1990 + number}")

    def named(number):
        return page(number, ("March", "September", "December")[number % 3])

    old = list(map(named, OLD))
    examples = tuple(Example(f"{n}.html", {"made": f"March {1990 + n}"}) for n in (0, 3, 6))
    wrapper = induce("stall", old, teaching=Teaching(examples=examples), examples=old[:7:3]).wrapper
    pages = [stall_page(n, offer=f"Date: 0{1 + n % 9}/{1950 + n}") for n in NEW]
    assert column(morning(wrapper, pages)[1], "made") == [f"0{1 + n % 9}/{1950 + n}" for n in NEW]


def test_a_former_price_is_not_found_again_among_other_goods():
    pages = list(map(on_sale, OLD))
    examples = tuple(
        Example(f"{n}.html", {**goods(n), "former": f"£1{goods(n)['price'][1:]}"}) for n in (0, 4)
    )
    wrapper = induce("stall", pages, teaching=Teaching(examples=examples), examples=pages[:5:4]).wrapper

    def page(number):
        others = "".join(
            f"<li><s>£{70 + number + n}.00</s> £{n + 5}.00</li>" for n in range(3 * (number % 4 == 0))
        )
        offer = f'<b class="k3x">{goods(number)["price"]}</b>'
        return stall_page(number, offer=offer, body=f"{story(number)}<ul>{others}</ul>")

    assert set(column(morning(wrapper, list(map(page, NEW)))[1], "former")) == {None}


def test_the_price_to_pay_does_not_take_a_former_prices_place_by_its_caption():
    def page(number, *, has_sales=True):
        price = goods(number)["price"]
        shown = f"<s>£1{price[1:]}</s> now <i>{price}</i>" if has_sales and number % 4 == 0 else ""
        other = "" if has_sales else f"<span>Regular price</span> <b>{price}</b>"
        return stall_page(number, offer=f"<span>Regular price</span> {shown}" if shown else other)

    pages = list(map(page, OLD))
    examples = tuple(Example(f"{n}.html", {"former": f"£1{goods(n)['price'][1:]}"}) for n in (0, 4, 8))
    wrapper = induce("stall", pages, teaching=Teaching(examples=examples), examples=pages[:9:4]).wrapper
    later = [page(n, has_sales=False) for n in NEW]
    redesign = Redesign.of(later)
    rows = morning(wrapper, [redesign.apply(own, ["classes"]) for own in later])[1]
    assert set(column(rows, "former")) == {None}


def test_a_long_text_is_not_found_again_as_its_first_paragraph():
    def blurb(number):
        return re.findall("<p>(.*?)</p>", story(number))[: 1 + number % 3]

    def page(number, offer):
        return stall_page(number, offer=offer, body="<p>Sold as seen.</p>")

    old = [page(n, f'<span class="blurb">{" ".join(blurb(n))}</span>') for n in OLD]
    examples = tuple(Example(f"{n}.html", {"blurb": " ".join(blurb(n))}) for n in range(3))
    wrapper = induce("stall", old, teaching=Teaching(examples=examples), examples=old[:3]).wrapper
    numbers = [3, 4, *NEW]
    new = [page(n, f"<q>{'<br><br>'.join(blurb(n))}{'<br><br>(Revised)' * (n == 4)}</q>") for n in numbers]
    [template], pages = wrapper.templates, PageSet.of(list(map(parse, new)))
    wanted = Wanted(
        template.fields[0], template.baseline.fields["blurb"], {0: "3.html", 1: "4.html"}, frozenset()
    )
    first, whole = (Column.read(Field("", (Rule(xpath),)), pages) for xpath in ("//q/text()[1]", "//q"))
    assert (proof_of(wanted, first), proof_of(wanted, whole)) == (Proof.NONE, Proof.KNOWN)
    assert column(morning(wrapper, new)[1], "blurb")[2:] == [" ".join(blurb(n)) for n in NEW]


def test_pages_that_lack_the_optional_parts_keep_their_templates_fields_under_new_classes():
    def draw(number):
        page = stall_page(number)
        return Page(re.sub(rb'<p class="offer">.*</dl>', b"", page.body), page.source)

    wrapper = induce(
        "stall",
        [draw(n) if n in (7, 15) else stall_page(n) for n in OLD],
        teaching=stall_wrapper(taught=True).teaching,
        examples=[stall_page(n) for n in range(3)],
    ).wrapper
    numbers = [0, 1, 2, *NEW[:10]]
    pages = [draw(7), draw(80), *map(stall_page, numbers)]
    redesign = Redesign.of(pages)
    _, rows = morning(wrapper, [redesign.apply(page, ["classes"]) for page in pages])
    assert column(rows, "name") == truth("name", [7, 80, *numbers])


def test_a_name_is_not_found_again_in_an_address():
    def page(number):
        slug = goods(number)["maker"].replace(" ", "_")
        rows = {key: value for key, value in rows_of(number).items() if key != "Maker"}
        return stall_page(number, rows=rows, body=f"{story(number)}<p>See <code>{slug}</code></p>")

    _, rows = morning(stall_wrapper(taught=True), list(map(page, OLD)))
    assert set(column(rows, "maker")) == {None}


def test_a_value_is_not_found_again_in_a_forms_address():
    def code(number):
        return f"AP-{number},129" if number in NEW else f"AP-{number}-129"

    old = [stall_page(n, rows=rows_of(n) | {"Code": code(n)}) for n in OLD]
    examples = tuple(Example(f"{n}.html", goods(n) | {"code": code(n)}) for n in range(3))
    wrapper = induce("stall", old, teaching=Teaching(examples=examples), examples=old[:3]).wrapper
    form = '<form action="/find?c={}&amp;all=1"></form>'
    numbers = [*range(4), *NEW[:12]]
    new = [stall_page(n, body=story(n) + form.format(code(n).replace(",", "%2c"))) for n in numbers]
    assert set(column(morning(wrapper, new)[1], "code")) == {None}


def card(number):
    own = goods(number)
    return f'<li><a href="/{number}">{own["name"]}</a> <b class="price">{own["price"]}</b></li>'


def shelf_page(number, *, kind="archive", top=""):
    """Where `top` is given, a page about one lantern, in the same boxes as the shelves."""
    heading = goods(number)["name"] if top else f"Shelf {number}"
    cards = "".join(card(100 + 7 * number + n) for n in range(6))
    html = f"""<html><head><meta charset="utf-8"><title>{heading} - The stall</title></head>
<body class="{kind}"><nav><a href="/">The stall</a></nav><div class="box"><h1>{heading}</h1>
<div class="box">{top}</div><ul class="cards">{cards}</ul></div></body></html>"""
    return Page(html.encode(), f"{number}.html")


def lantern_page(number):
    lines = (f"<p>{key}: {value}</p>" for key, value in rows_of(number).items())
    return shelf_page(number, kind="single", top="".join(lines))


def lantern_wrapper():
    pages = [*map(lantern_page, range(8)), *map(shelf_page, range(8, 16))]
    names = ("maker", "height", "listed")
    examples = tuple(Example(f"{n}.html", {name: goods(n)[name] for name in names}) for n in range(3))
    return induce("stall", pages, teaching=Teaching(examples=examples), examples=pages[:3]).wrapper


def test_detail_pages_that_come_to_look_like_lists_keep_their_fields():
    pages = [*map(shelf_page, (8, 9, 10, 50, 51, 52, 53)), *map(lantern_page, NEW[:5])]
    redesign = Redesign.of(pages)
    _, rows = morning(lantern_wrapper(), [redesign.apply(page, ["classes"]) for page in pages])
    assert [row.fields.get("maker") for row in rows] == [None] * 7 + truth("maker", NEW[:5])


def test_taught_fields_whose_template_has_no_successor_call_for_a_person():
    pages = list(map(shelf_page, range(8, 20)))
    redesign = Redesign.of(pages)
    result, _ = morning(lantern_wrapper(), [redesign.apply(page, ["classes"]) for page in pages])
    assert (result.verdict.verdict, result.verdict.needs_person) == ("repaired", True)
    assert {"maker", "height", "listed"} <= set(result.verdict.lost)


def test_a_list_with_none_of_its_known_items_is_another_under_the_same_heading():
    def draw(number, kind):
        items = "".join(f"<li>{goods(f'{kind} {number} {n}')['maker']}</li>" for n in range(3))
        return stall_page(number, body=f"{story(number)}<h3>Makers and sellers</h3><ul>{items}</ul>")

    old = [draw(number, "seller") for number in OLD]
    sellers = [[goods(f"seller {number} {n}")["maker"] for n in range(3)] for number in range(2)]
    examples = tuple(Example(f"{n}.html", {"sellers": own}) for n, own in enumerate(sellers))
    [template] = induce(
        "stall", old, teaching=Teaching(examples=examples), examples=old[:2]
    ).wrapper.templates
    [field], baseline = template.fields, template.baseline
    wanted = Wanted(field, baseline.fields["sellers"], {0: "0.html"}, baseline.caption_set)
    pages = PageSet.of([parse(draw(number, "maker")) for number in range(6)])
    assert proof_of(wanted, Column.read(field, pages)) == Proof.NONE


def test_a_heading_over_two_things_proves_neither():
    def draw(number, kinds):
        items = ""
        for n in range(3):
            names = {kind[0]: goods(f"{kind} {number} {n}")["maker"] for kind in kinds}
            items += "<li>" + " ".join(f'<i class="{key}">{own}</i>' for key, own in names.items()) + "</li>"
        return stall_page(number, body=f"{story(number)}<h3>Owners and carvers</h3><ul>{items}</ul>")

    old = [draw(number, ("owner", "carver")) for number in OLD]
    carvers = [[goods(f"carver {number} {n}")["maker"] for n in range(3)] for number in range(2)]
    examples = tuple(Example(f"{n}.html", {"carvers": own}) for n, own in enumerate(carvers))
    wrapper = induce("stall", old, teaching=Teaching(examples=examples), examples=old[:2]).wrapper
    pages = [draw(number, ("owner",)) for number in NEW]
    redesign = Redesign.of(pages, set(), 1)
    _, rows = morning(wrapper, [redesign.apply(page, ("classes",)) for page in pages])
    assert not any(column(rows, "carvers"))


def test_a_caption_for_screen_readers_counts_against_the_box_that_holds_it():
    def draw(number, caption, name):
        inside = f'<span class="sr-only">{caption}</span> <b class="{name}">{goods(number)["price"]}</b>'
        return stall_page(number, offer=f'<span class="price">{inside}</span>')

    old = [draw(number, "Price", "price-item") for number in OLD]
    examples = tuple(Example(f"{n}.html", {"price": goods(n)["price"]}) for n in range(3))
    wrapper = induce("stall", old, teaching=Teaching(examples=examples), examples=old[:3]).wrapper
    _, rows = morning(wrapper, [draw(number, "Postage:", "extra") for number in NEW])
    assert set(column(rows, "price")) == {None}


def test_a_date_that_agrees_on_some_known_pages_only_is_not_proven():
    [template] = stall_wrapper(taught=True).templates
    field = next(own for own in template.fields if own.name == "listed")
    keys = {number: f"{number}.html" for number in range(4)}
    wanted = Wanted(field, template.baseline.fields["listed"], keys, template.baseline.caption_set)
    days = [goods(number if number < 2 else 90 + number)["listed"] for number in range(4)]
    pages = PageSet.of([parse(stall_page(n, body=f"<q>{day}</q>")) for n, day in enumerate(days)])
    assert proof_of(wanted, Column.read(Field("", (Rule("//q"),)), pages)) < Proof.KNOWN


def test_a_heading_behind_a_new_caption_is_not_the_name():
    def page(number):
        markup = f"<header><i>See also: </i><h1>{goods(number + 500)['name']}</h1></header>"
        body = with_headline(number, markup).body
        return Page(re.sub(rb"<title>.*?</title>", b"<title>The stall</title>", body), f"{number}.html")

    [template] = stall_wrapper(taught=True).templates
    field = next(own for own in template.fields if own.name == "name")
    wanted = Wanted(field, template.baseline.fields["name"], {}, template.baseline.caption_set)
    pages = PageSet.of([parse(page(number)) for number in NEW])
    assert proof_of(wanted, Column.read(field, pages)) == Proof.AGAINST


def test_a_page_is_not_known_by_its_title_and_one_value_alone():
    [template] = stall_wrapper(taught=True).templates

    def known(*sources):
        page = stall_page(50, rows=renamed(50, "Listed", "Listed", sources[0]))
        body = page.body.replace(goods(50)["maker"].encode(), goods(sources[1])["maker"].encode())
        document = parse(Page(re.sub(rb"<h1>.*?</h1>", f"<h1>{goods(3)['name']}</h1>".encode(), body), "x"))
        return known_pages(template.baseline, TemplateSample([document], [Content([])], [goods(3)["name"]]))

    assert known(3, 50) == {}
    assert known(3, 3) == {0: "3.html"}


def test_the_paragraph_in_a_missing_values_place_stays_refused_after_a_repair():
    def page(number, box):
        maker = "" if box == "k3x" and number % 6 == 0 else f"<p>{goods(number)['maker']}</p>"
        tale = re.sub("</?p>", " ", story(number))
        other = f"<p>{goods(number + 500)['maker']}</p>" * (not maker)
        body = f'<div class="{box}">{maker}<p>{tale}</p>{other}<p>Stall {number}</p></div>'
        return stall_page(number, rows={"Height": goods(number)["height"]}, body=body)

    old = [page(number, "made") for number in OLD]
    examples = tuple(Example(f"{n}.html", {"maker": goods(n)["maker"]}) for n in range(3))
    wrapper = induce("stall", old, teaching=Teaching(examples=examples), examples=old[:3]).wrapper
    numbers = range(7, 31)
    _, rows = morning(wrapper, [page(number, "k3x") for number in numbers])
    assert column(rows, "maker") == [goods(n)["maker"] if n % 6 else None for n in numbers]


def test_a_former_price_that_is_no_longer_struck_out_is_not_proven_by_pages_on_sale_alone():
    pages = list(map(on_sale, OLD))
    examples = tuple(Example(f"{n}.html", {"former": f"£1{goods(n)['price'][1:]}"}) for n in (0, 4))
    induction = induce("stall", pages, teaching=Teaching(examples=examples), examples=pages[:5:4])
    [template] = induction.wrapper.templates
    keys = {place: f"{4 * place}.html" for place in range(4)}
    wanted = Wanted(template.fields[0], template.baseline.fields["former"], keys, frozenset())
    bodies = [pages[4 * place].body.replace(b"<s ", b"<q ").replace(b"</s>", b"</q>") for place in keys]
    on_sale_only = [parse(Page(body.replace(b"was", b"q7z"), "")) for body in bodies]

    def proof(documents):
        return proof_of(wanted, Column.read(Field("", (Rule("//q"),)), PageSet.of(documents)))

    assert proof(on_sale_only) == Proof.NONE
    assert proof([*on_sale_only, parse(pages[1])]) == Proof.KNOWN


def stall_proof(name, xpath, bodies):
    """For one of the taught fields, on the first of the old pages with other bodies."""
    [template] = stall_wrapper(taught=True).templates
    field = next(own for own in template.fields if own.name == name)
    wanted = Wanted(field, template.baseline.fields[name], {0: "0.html", 1: "1.html"}, frozenset())
    pages = PageSet.of([parse(stall_page(n, offer="", body=body)) for n, body in enumerate(bodies)])
    return proof_of(wanted, Column.read(Field("", (Rule(xpath),)), pages))


def test_a_card_that_has_the_known_values_on_a_few_pages_is_not_proven():
    def cards(number):
        card = '<li class="card"><a href="/{0}">Lantern {0}</a><q>{1}</q></li>'
        return f"<ul>{''.join(card.format(n, goods(number + 50 * n)['price']) for n in range(3))}</ul>"

    assert stall_proof("price", "(//q)[1]", [cards(0), cards(1), *[story(2)] * 4]) == Proof.NONE
    assert stall_proof("price", "(//q)[1]", list(map(cards, range(6)))) == Proof.KNOWN


def test_a_small_count_is_not_found_again_in_a_class():
    def draw(number):
        return stall_page(number, rows={"Wicks": 2 + number % 3})

    old = list(map(draw, OLD))
    examples = tuple(Example(f"{n}.html", {"wicks": str(2 + n % 3)}) for n in range(3))
    [template] = induce(
        "stall", old, teaching=Teaching(examples=examples), examples=old[:3]
    ).wrapper.templates
    wanted = Wanted(template.fields[0], template.baseline.fields["wicks"], {}, frozenset())
    pages = PageSet.of([parse(stall_page(n, body=f'<q class="mt-{2 + n % 2}">{n}</q>')) for n in NEW])
    reader = Field("", (Rule("//q/@class", split="-", part=-1),))
    assert proof_of(wanted, Column.read(reader, pages)) == Proof.NONE


def test_a_shelf_does_not_hold_a_products_fields_for_having_a_heading_and_a_former_price():
    def field(xpath, fill):
        return Field(xpath, (Rule(xpath),), profile=Profile(12, fill))

    fields = [field("//h1", 1.0), field('//b[@class="price"]', 0.9), field("//s", 0.2)]
    shelf = stall_page(1, offer="<s>£90.00</s>")
    assert [_holds_fields(parse(page), fields) for page in (stall_page(1), shelf)] == [True, False]


def test_a_rule_that_never_gave_a_value_does_not_count_as_reading_its_field():
    [template] = stall_wrapper(taught=True).templates
    traces = dict(template.baseline.fields)
    traces["price"] = replace(traces["price"], look=replace(traces["price"].look, filled=0))
    unpriced = replace(template, baseline=replace(template.baseline, fields=traces))
    assert read_names(template) - read_names(unpriced) == {"price"}


def test_a_page_of_another_layout_needs_more_than_a_heading_and_a_trail_to_join_a_template():
    def field(xpath, fill):
        return Field(xpath, (Rule(xpath),), profile=Profile(12, fill))

    fields = [field("//h1", 1.0), field("//nav/a[1]", 1.0), field("//dd[1]", 0.6), field("//dd[2]", 0.6)]
    [template] = stall_wrapper(taught=True).templates
    sparse = stall_page(1, rows={"Maker": ""})
    assert [_belongs_with(template, parse(page), fields) for page in (sparse, shelf_page(1))] == [True, False]


def test_a_few_pages_that_lose_their_template_are_repaired_with_the_rest():
    def moved(number):
        own = stall_page(number, offer=f"Price: <i>{goods(number)['price']}</i>")
        if number % 5:
            return own
        return Page(re.sub(rb'(id|class)="(goods|story|offer|facts)"', rb'\1="new\2"', own.body), own.source)

    _, rows = morning(stall_wrapper(taught=True), list(map(moved, NEW[:16])))
    assert [row.fields.get("maker") for row in rows] == truth("maker", NEW[:16])


def test_a_rule_is_withdrawn_though_it_misreads_only_a_few_pages_and_finds_nothing_on_the_rest():
    def draw(number):
        return stall_page(number, offer=f"Postage: <b class='price'>£{number}.00</b>" * (number % 4 == 1))

    _, rows = morning(stall_wrapper(taught=True), list(map(draw, NEW[:16])))
    assert set(column(rows, "price")) == {None}


def test_another_caption_counts_against_a_column_that_few_pages_have():
    [template] = stall_wrapper(taught=True).templates
    field = next(own for own in template.fields if own.name == "price")
    keys = {number: f"{number}.html" for number in range(8)}
    wanted = Wanted(field, template.baseline.fields["price"], keys, template.baseline.caption_set)
    offers = (f"Postage: <b class='price'>£{number}.00</b>" * (number % 3 == 1) for number in range(16))
    pages = PageSet.of([parse(stall_page(number, offer=offer)) for number, offer in enumerate(offers)])
    assert proof_of(wanted, Column.read(field, pages)) == Proof.AGAINST


def test_names_with_a_few_figures_in_them_differ_from_the_known_ones_in_any_shape():
    [template] = stall_wrapper(taught=True).templates
    field = next(own for own in template.fields if own.name == "name")
    wanted = Wanted(field, template.baseline.fields["name"], {0: "0.html", 1: "1.html"}, frozenset())
    pages = PageSet.of([parse(with_headline(n, f"<h1>Pot ({n} l), red</h1>")) for n in range(4)])
    assert wanted.differs_from(Column.read(field, pages))


def test_the_kind_of_page_that_is_declared_is_not_a_shown_type():
    def draw(number):
        return stall_page(number, rows=rows_of(number) | {"Type": ("Lantern", "Lamp")[number % 2]})

    [template] = stall_wrapper(taught=False, draw=draw).templates
    field = next(own for own in template.fields if own.name == "type")
    wanted = Wanted(field, template.baseline.fields["type"], {}, template.baseline.caption_set)
    meta = '<meta property="og:type" content="{}"><h1>Pot</h1>'
    pages = PageSet.of(
        [parse(with_headline(n, meta.format(("article", "website")[n % 2]))) for n in range(6)]
    )
    declared = Field("", (Rule('//meta[@property="og:type"]/@content'),))
    assert proof_of(wanted, Column.read(declared, pages)) == Proof.NONE


def test_values_that_are_only_signs_are_known_by_their_signs():
    def draw(number, caption, shift):
        return stall_page(number, rows=rows_of(number) | {caption: "★" * (1 + (number + shift) % 5)})

    old = [draw(number, "Grade", 0) for number in OLD]
    examples = tuple(Example(f"{n}.html", {"grade": "★" * (1 + n)}) for n in range(3))
    wrapper = induce("stall", old, teaching=Teaching(examples=examples), examples=old[:3]).wrapper
    _, rows = morning(wrapper, [draw(number, "Seller", 1) for number in OLD])
    assert set(column(rows, "grade")) == {None}
    _, rows = morning(wrapper, [draw(number, "Mark", 0) for number in OLD])
    assert column(rows, "grade") == ["★" * (1 + number % 5) for number in OLD]


def test_an_option_of_a_form_is_not_proven_by_the_known_values():
    def menu(number, state=""):
        return f"<select><option {state} value='{goods(number)['maker']}'>One</option></select>"

    assert stall_proof("maker", "//option/@value", list(map(menu, range(6)))) == Proof.NONE
    assert stall_proof("maker", "//option/@value", [menu(n, "selected") for n in range(6)]) == Proof.KNOWN


def test_a_new_kind_of_template_that_takes_an_unchanged_page_is_left_out():
    current = stall_wrapper(taught=True)
    [old] = current.templates
    odd, heir = replace(old, name="odd", marks=("//nav",)), replace(old, marks=("//aside",))
    steps = [Succession(None, odd, None), Succession(old, heir, None)]
    candidate = Candidate(replace(current, templates=(odd, heir, old)), steps, [], [])
    unchanged = read_sample(current, [parse(stall_page(1))])
    assert _without_poachers(candidate, unchanged).wrapper.templates == (heir, old)
    assert _without_poachers(candidate, []).wrapper.templates == (odd, heir, old)


def test_one_known_page_outweighs_a_like_name_in_the_markup():
    [template] = stall_wrapper(taught=True).templates
    field = next(own for own in template.fields if own.name == "maker")
    trace, reader = template.baseline.fields["maker"], Field("", (Rule("//q"),))
    menus = [f'<q class="maker">{goods(number + 500)["maker"]} Group</q>' for number in range(4)]
    column = Column.read(reader, PageSet.of([parse(stall_page(n, body=own)) for n, own in enumerate(menus)]))
    unknown, known = (
        Wanted(field, trace, keys, template.baseline.caption_set) for keys in ({}, {0: "0.html"})
    )
    assert (proof_of(unknown, column), proof_of(known, column)) == (Proof.STATED, Proof.NONE)


def test_a_repaired_price_still_refuses_the_whole_box_of_a_sale():
    old = take_profile([[f"£{10 + number}.00"] for number in range(12)])
    texts = [[f"£{30 + number}.00"] for number in range(9)] + [["Old price was: £50.00. Now it is: £40.00"]]
    profile = _inherited_profile(old, take_profile(texts), texts)
    profile.check("£7.00")
    with pytest.raises(ValueError, match="starts with a caption"):
        profile.check(texts[-1][0])


def test_a_value_that_has_only_moved_is_not_healthy_when_its_repair_fails_the_trial(monkeypatch):
    def before(number):
        note = f'<i class="glaze">{goods(number + 900)["maker"]}</i>' * (number % 6 > 0)
        return stall_page(number, body=note + story(number))

    def after(number):
        return Page(re.sub(rb"(</?)i\b", rb"\1u", before(number).body), f"{number}.html")

    pages = [before(number) for number in OLD]
    examples = tuple(Example(f"{n}.html", {"glaze": goods(n + 900)["maker"]}) for n in (1, 2))
    wrapper = induce("stall", pages, teaching=Teaching(examples=examples), examples=pages[1:3]).wrapper
    monkeypatch.setattr("induction.maintain.recovery.try_candidate", lambda *_: Trial(4, 1, 2, passed=False))
    assert night(wrapper, [after(number) for number in NEW]).verdict.verdict == "held"


def without_names(page):
    return Page(re.sub(rb'(class|id)="(\w+)"', rb'\1="x\2x"', page.body), page.source)


def month_rows(number):
    return rows_of(number) | {"Listed": goods(number)["listed"].partition(" ")[2]}


def month_wrapper():
    pages = [stall_page(number, rows=month_rows(number)) for number in OLD]
    examples = (Example(f"{n}.html", goods(n) | {"listed": month_rows(n)["Listed"]}) for n in range(3))
    return induce("stall", pages, teaching=Teaching(examples=tuple(examples)), examples=pages[:3]).wrapper


def test_a_known_month_in_figures_is_proof_and_loses_its_captions_colon():
    def redesigned(number):
        month = month_rows(number)["Listed"].replace("March ", "03/")
        rows = {key: value for key, value in rows_of(number).items() if key != "Listed"}
        return without_names(stall_page(number, rows=rows, body=f"<p><b>Out</b>: {month}</p>{story(number)}"))

    _, rows = morning(month_wrapper(), list(map(redesigned, OLD)))
    assert column(rows, "listed") == [month_rows(n)["Listed"].replace("March ", "03/") for n in OLD]


def test_a_caption_on_a_few_pages_with_other_values_is_no_proof():
    def redesigned(number):
        review = f"<div>Listed: 2031-05-{1 + number:02}</div>" * (number % 4 == 0)
        rows = {key: value for key, value in rows_of(number).items() if key != "Listed"}
        return without_names(stall_page(number, rows=rows, body=story(number) + review))

    _, rows = morning(stall_wrapper(taught=True), list(map(redesigned, OLD)))
    assert set(column(rows, "listed")) == {None}


def test_a_path_in_the_pages_data_is_proof_though_fewer_pages_have_it():
    def stating(number, name="state", every=1):
        places = [f"{goods(number + n)['maker']} Town" for n in range(2)] * (number % every == 0)
        data = json.dumps({"item": {"places": places}})
        script = f'<script id="{name}" type="application/json">{data}</script>'
        return stall_page(number, body=story(number) + script), places

    pages = [stating(number)[0] for number in OLD]
    examples = tuple(Example(f"{n}.html", goods(n) | {"places": stating(n)[1]}) for n in range(3))
    wrapper = induce("stall", pages, teaching=Teaching(examples=examples), examples=pages[:3]).wrapper
    _, rows = morning(wrapper, [without_names(stating(number, "data", 5)[0]) for number in NEW])
    assert column(rows, "places") == [stating(number, every=5)[1] or None for number in NEW]


def test_a_counted_rule_goes_on_counting_the_same_things_under_new_names():
    def filed(number):
        # Only pages that the night does not see have a kind that is not in bold.
        shown = kind(number) if number in NEW else f"<b>{kind(number)}</b>"
        links = f'<a href="/s">Stall {number}</a> <a href="/k">{shown}</a>'
        return stall_page(number, body=f'{story(number)}<p id="filed">{links} <a href="/all">All</a></p>')

    def kind(number):
        return f"{goods(number + 300)['maker']} ware"

    wrapper = stall_wrapper(taught=True, draw=filed)
    [template] = wrapper.templates
    field = Field("kind", (Rule('(//p[@id="filed"]//a)[2]'),))
    template = replace(template, fields=(*template.fields, field))
    sample = Layout.of(template, [parse(filed(number)) for number in OLD]).sample
    wrapper = replace(wrapper, templates=(with_baseline(template, sample, (24, 24)),))
    result, _ = morning(wrapper, [without_names(filed(number)) for number in OLD])
    rows = [Extractor(result.candidate)(without_names(filed(number))) for number in NEW]
    assert column(rows, "kind") == list(map(kind, NEW))


def test_a_box_that_held_only_the_value_on_the_known_page_is_not_the_field():
    def noted(number):
        badge = '<div class="badge">Pick of the week</div>' if number % 2 else ""
        box = f'<div class="box">{badge}<div class="note">{note(number)}</div></div>'
        return stall_page(number, body=f"{story(number)}{box}")

    def note(number):
        more = ", and each is signed" * (number in OLD)
        return f"Made for us by {goods(number + 300)['maker']} in a run of {number + 20}{more}"

    pages = list(map(noted, OLD))
    examples = tuple(Example(f"{n}.html", goods(n) | {"note": note(n)}) for n in range(3))
    wrapper = induce("stall", pages, teaching=Teaching(examples=examples), examples=pages[:3]).wrapper
    _, rows = morning(wrapper, [without_names(noted(number)) for number in (0, *NEW)])
    assert column(rows, "note") == list(map(note, (0, *NEW)))


def _with_cards(number, has_price=True):
    """The first card has a class of its own, and each has the caption of the page's own price."""
    cards = ""
    for place in range(3):
        own, first = goods(500 + 3 * number + place), ' class="lead"' * (place == 0)
        cards += f'<li{first}><a href="/{place}">{own["name"]}</a><p>Price:</p><p>{own["price"]}</p></li>'
    page = stall_page(number, offer=f"Price: <b>{goods(number)['price']}</b>" if has_price else "")
    return Page(page.body.replace(b"<footer>", f"<ul>{cards}</ul><footer>".encode()), page.source)


def test_a_card_with_the_fields_caption_does_not_take_the_place_of_a_removed_price():
    pages = [_with_cards(number, has_price=False) for number in (*OLD[:6], *NEW[:12])]
    wrapper = stall_wrapper(taught=True, draw=_with_cards)
    result = run_night(wrapper, pages)
    after = result.candidate if result.verdict.verdict == "repaired" else wrapper
    assert {Extractor(after)(page).fields["price"] for page in pages} == {None}
