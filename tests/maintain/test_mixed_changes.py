"""Changes that come together with a new theme, or to only some pages, or after a field was retired."""

import json
import re

import pytest
from msgspec.structs import replace

from induction.jobs.induce import induce_pages
from induction.learn.columns.candidates import candidates
from induction.learn.columns.column import Column
from induction.learn.columns.units import PageSet
from induction.learn.induce import induce
from induction.learn.rank import match
from induction.learn.rank.proof import Proof, proof_of
from induction.learn.rank.wanted import Wanted
from induction.maintain.lineage import Layout
from induction.maintain.repair import Repair, with_main_text
from induction.page.model import Page
from induction.page.parse import parse
from induction.store.workspace import Site
from induction.wrapper.executor import Extractor
from induction.wrapper.fields import Field, Rule
from induction.wrapper.teaching import Example, Spec, Teaching
from tests.maintain.shop import night
from tests.maintain.stall import NEW, OLD, declaring, goods, rows_of, stall_page, stall_wrapper, story
from tests.maintain.test_proof import column, morning, truth, without_names


def themed(page):
    body = re.sub(rb"(</?)d[td]>", rb"\1span>", without_names(page).body)
    return Page(
        body.replace(b"xpricex", b"price").replace(b"<b ", b"<i ").replace(b"</b>", b"</i>"), page.source
    )


def stub(number):
    return stall_page(number, body=f"<p>{goods(number + 300)['maker']} tietää lisää tästä.</p>")


@pytest.mark.parametrize("every", [1, 3])
def test_a_stub_in_a_new_theme_is_not_ok(every):
    pages = [themed(stall_page(n) if n % every else stub(n)) for n in NEW]
    result, rows = morning(stall_wrapper(taught=True), pages)
    assert result.verdict.needs_person
    assert not result.verdict.lost
    assert [row.status == "ok" for row in rows] == [bool(n % every) for n in NEW]


def test_old_captures_do_not_hide_harm_to_a_third_of_the_new_pages():
    pages = [stall_page(n) if n % 3 else stub(n) for n in NEW] + [
        stall_page(n) for n in (*OLD, *range(70, 82))
    ]
    verdict = night(stall_wrapper(taught=False), pages).verdict
    assert verdict.verdict == "held"
    assert any("on 8 of the pages: text: only" in reason for reason in verdict.reasons)


def test_a_price_that_some_pages_lack_is_optional_though_it_was_a_mark():
    def page(number):
        body = stall_page(number).body
        return Page(body if number % 3 else re.sub(rb'<p class="offer">.*?</p>', b"", body), f"{number}.html")

    result, rows = morning(stall_wrapper(taught=True), list(map(page, NEW)))
    assert not result.verdict.needs_person
    assert column(rows, "price") == [goods(n)["price"] if n % 3 else None for n in NEW]
    assert {row.status for row in rows} == {"ok"}


def test_a_cut_does_not_hide_the_first_word_of_another_caption():
    def page(number):
        cells = {"Maker": goods(number)["maker"], "Shipping height": goods(number + 500)["height"]}
        lines = "".join(f"<div><span>{key}</span><span>{value}</span></div>" for key, value in cells.items())
        body = re.sub(rb"<dl.*</dl>", f"<section>{lines}</section>".encode(), stall_page(number).body)
        return without_names(Page(body, f"{number}.html"))

    _, rows = morning(stall_wrapper(taught=True), list(map(page, NEW)))
    assert (column(rows, "maker"), set(column(rows, "height"))) == (truth("maker", NEW), {None})


@pytest.mark.parametrize("line", ["<li>Height: 12 cm</li>", "<p><b>Height:</b> 12 cm</p>"])
def test_a_caption_is_on_the_page_with_a_colon_too(line):
    def page(number, more=""):
        rows = {key: value for key, value in rows_of(number).items() if key != "Height" or number % 4}
        return stall_page(number, rows=rows, body=story(number) + more)

    extractor = Extractor(stall_wrapper(taught=False, draw=page))
    assert extractor(page(40, "<p>Height is no object.</p>")).problems == []
    assert extractor(page(40, line)).problems == [
        'height: missing, though its caption "Height" is on the page'
    ]


def test_a_retired_field_that_comes_back_in_other_markup_is_missed_and_found():
    retired = night(stall_wrapper(taught=False, draw=declaring), [stall_page(n, offer="Ask us") for n in NEW])
    assert "price" in retired.verdict.lost
    pages = [declaring(n, offer=f'<i class="cost">{goods(n)["price"]}</i>') for n in range(70, 90)]
    assert Extractor(retired.candidate)(pages[0]).status == "partial"
    assert column(morning(retired.candidate, pages)[1], "price") == truth("price", range(70, 90))


def test_a_date_that_is_shown_and_declared_is_no_rival_of_itself(monkeypatch):
    def page(number, form="{day} March {year}", place=b"</h1>"):
        day, _, year = goods(number)["listed"].split()
        data = json.dumps({"@type": "NewsArticle", "datePublished": f"{year}-03-{day:0>2}"})
        head = f'<script type="application/ld+json">{data}</script></head>'
        shown = f'<time class="when">{form.format(day=day, year=year)}</time>'
        rows = {key: value for key, value in rows_of(number).items() if key != "Listed"}
        body = stall_page(number, rows=rows).body.replace(place, place + shown.encode())
        return Page(body.replace(b"</head>", head.encode()), f"{number}.html")

    [template] = stall_wrapper(taught=True, draw=page).templates
    field = next(own for own in template.fields if own.name == "listed")
    wanted = Wanted(field, template.baseline.fields["listed"], {}, frozenset())
    pages = PageSet.of([parse(themed(page(n, "Mar {day}, {year}", b"</dl>"))) for n in NEW])
    monkeypatch.setattr(match, "_chances", lambda rows: [0.9 * row["both_dates"] for row in rows])
    assert match.find_columns({wanted: Proof.STATED}, [], pages, lambda *_: True)["listed"].is_proven


def repriced(number, factor):
    return stall_page(number, offer=f'<b class="price">£{float(goods(number)["price"][1:]) * factor:.2f}</b>')


@pytest.mark.parametrize(("factor", "verdict"), [(1 / 4, "held"), (0.5, "healthy"), (1.1, "healthy")])
def test_a_leap_of_every_known_price_calls_for_a_person(factor, verdict):
    assert night(stall_wrapper(taught=True), [repriced(n, factor) for n in OLD]).verdict.verdict == verdict


def test_induce_accepts_prices_that_have_leapt(tmp_path):
    site, pages = Site("stall", tmp_path), [repriced(n, 1 / 4) for n in OLD]
    induce_pages(site, [stall_page(n) for n in OLD])
    assert night(induce_pages(site, pages).wrapper, pages).verdict.verdict == "healthy"
    assert not induce_pages(site, pages).is_new


def test_induce_on_old_pages_misses_no_field_of_a_newer_layout(tmp_path):
    site, new = Site("stall", tmp_path), [themed(stall_page(n)) for n in NEW[:12]]
    site.store.save(stall_wrapper(taught=True))
    induced = induce_pages(site, new + [stall_page(n) for n in OLD])
    assert induced.problems == ()
    assert column(map(Extractor(induced.wrapper), new), "price") == truth("price", NEW[:12])


def priced_in_a_row(number, caption="Price"):
    cells = {caption: goods(number)["price"]} | rows_of(number)
    return stall_page(number, offer="In stock", rows=cells)


@pytest.mark.parametrize(
    ("caption", "is_price"), [("Ticket price", True), ("Cost", True), ("Booking fee", False)]
)
def test_another_word_for_a_price_and_a_word_more_make_another_charge(caption, is_price):
    wrapper = stall_wrapper(taught=True, draw=priced_in_a_row)
    _, rows = morning(wrapper, [themed(priced_in_a_row(n, caption)) for n in NEW])
    assert column(rows, "price") == (truth("price", NEW) if is_price else [None] * len(NEW))


def test_a_new_period_is_not_cut_from_an_amount():
    pages = [stall_page(n, offer=f'<b class="price">{goods(n)["price"]} per maand</b>') for n in NEW]
    [template] = stall_wrapper(taught=True).templates
    field = next(own for own in template.fields if own.name == "price")
    trace = replace(template.baseline.fields["price"], witnesses=None)  # As a record's column has none.
    cut = replace(field, rules=(replace(field.rules[0], before=" per "),))
    monthly = Column.read(cut, PageSet.of(list(map(parse, pages))))
    monthly = next(own for own in candidates(monthly.pages) if own.keys == monthly.keys and own.cut.before)
    assert proof_of(Wanted(field, trace, {}, frozenset()), monthly) == Proof.AGAINST


def dated(number, name="event-date", lead=""):
    rows = {key: value for key, value in rows_of(number).items() if key != "Listed"}
    line = f'</h1><p class="{name}">{lead}<time>{goods(number)["listed"]}</time></p>'
    return Page(stall_page(number, rows=rows).body.replace(b"</h1>", line.encode()), f"{number}.html")


def test_a_date_that_its_markup_calls_another_kind_calls_for_a_person(tmp_path):
    def taught(number):
        return {"date" if name == "listed" else name: value for name, value in goods(number).items()}

    examples = tuple(Example(f"{n}.html", taught(n)) for n in range(3))
    pages = list(map(dated, OLD))
    wrapper = induce("stall", pages, teaching=Teaching(examples=examples), examples=pages[:3]).wrapper
    site, posted = Site("stall", tmp_path), [dated(n, "posted") for n in NEW]
    assert night(wrapper, posted).verdict.needs_person
    assert night(wrapper, [dated(n) if n % 2 else dated(n, "posted") for n in NEW]).verdict.needs_person
    site.store.save(wrapper)
    assert any("still mean the same: date" in problem for problem in induce_pages(site, posted).problems)


def test_a_line_that_holds_the_date_is_not_the_date():
    [template] = stall_wrapper(taught=True, draw=dated).templates
    field = next(own for own in template.fields if own.name == "listed")
    wanted = Wanted(field, template.baseline.fields["listed"], {n: f"{n}.html" for n in OLD}, frozenset())
    pages = PageSet.of([parse(dated(n, lead=f"By {goods(n)['maker']} ")) for n in OLD])
    line, day = (Column.read(Field("", (Rule(own),)), pages) for own in ("//p[time]", "//time"))
    assert (proof_of(wanted, line), proof_of(wanted, day)) == (Proof.NONE, Proof.KNOWN)


def test_a_lost_field_is_found_on_the_first_night_that_it_is_back():
    def lacking(number):
        return themed(stall_page(number, rows=rows_of(number) | {"Maker": ""}))

    earlier = list(map(lacking, NEW))
    lost = night(stall_wrapper(taught=True), earlier)
    assert lost.verdict.lost == ["maker"]
    pages = [themed(stall_page(n)) for n in range(70, 90)] + earlier
    found, rows = morning(lost.candidate, pages)
    assert column(rows, "maker")[:20] == truth("maker", range(70, 90))
    assert night(found.candidate, pages).verdict.verdict == "healthy"


def test_a_price_that_has_become_rarer_is_healthy_from_then_on():
    def page(number):
        return stall_page(number, offer=None if number % 3 else "")

    repaired = night(stall_wrapper(taught=True), list(map(page, NEW))).candidate
    assert len(repaired.templates) == 1
    assert night(repaired, list(map(page, range(70, 110)))).verdict.verdict == "healthy"


def test_a_declared_price_outlives_a_new_theme_with_new_prices():
    def page(number, rise=0):
        amount = f"{float(goods(number)['price'][1:]) + rise:.2f}"
        return stall_page(number, offer="Ask at the stall", declared=amount)

    _, rows = morning(stall_wrapper(taught=False, draw=page), [themed(page(n, 5)) for n in OLD])
    assert all(f"{float(goods(n)['price'][1:]) + 5:.2f}" in rows[n].fields.values() for n in OLD)


def test_a_price_that_names_no_period_is_no_problem_though_it_is_declared():
    def page(number):
        period = " a month" * (number % 4 == 0)
        return declaring(number, offer=f'<b class="price">{goods(number)["price"]}{period}</b>')

    schema = {"price": Spec("price"), "period": Spec("period")}
    wrapper = induce("stall", list(map(page, OLD)), teaching=Teaching(schema=schema)).wrapper
    rows = [Extractor(wrapper)(page(n)) for n in (40, 41)]
    assert [(row.fields["period"], row.problems) for row in rows] == [("month", []), (None, [])]


def test_a_field_that_was_the_main_text_is_the_new_main_text():
    [old] = stall_wrapper(taught=True).templates
    field = Field("description", (Rule(*old.content.keep),))
    new = replace(old, marks=("//main",), content=replace(old.content, keep=('//div[@class="xstoryx"]',)))
    sample = Layout.of(new, [parse(themed(stall_page(n))) for n in NEW]).sample
    lost = Repair((replace(field, rules=()),), lost=["description"])
    found = with_main_text(lost, replace(old, fields=(field,)), new, sample)
    assert (found.lost, found.fields[0].rules) == ([], (Rule('//div[@class="xstoryx"]'),))
    other = replace(old, fields=(replace(field, rules=(Rule("//q"),)),))
    assert with_main_text(lost, other, new, sample).lost == ["description"]


def test_a_new_caption_in_the_block_before_a_date_makes_it_another():
    extractor = Extractor(stall_wrapper(taught=True, draw=dated))
    body = dated(40).body.replace(b"</h1>", b"</h1><h4>Offer ends:</h4>")
    rows = [extractor(page) for page in (dated(40), Page(body, "40.html"))]
    assert column(rows, "listed") == [goods(40)["listed"], None]


def test_taught_fields_are_repaired_though_the_new_theme_has_lost_the_text():
    result, rows = morning(stall_wrapper(taught=True), [themed(stub(n)) for n in NEW])
    assert (result.verdict.verdict, result.verdict.needs_person) == ("repaired", True)
    assert (column(rows, "maker"), {row.status for row in rows}) == (truth("maker", NEW), {"partial"})


def test_a_repair_that_changes_only_the_baseline_is_stored(tmp_path):
    store = Site("stall", tmp_path).store
    first = store.save(stall_wrapper(taught=True))
    [template] = first.templates
    amended = replace(first, templates=(replace(template, baseline=replace(template.baseline, troubled=3)),))
    assert store.save(amended).version == first.version
    assert store.succeed(first, amended).version == first.version + 1
    assert store.load().templates[0].baseline.troubled == 3
