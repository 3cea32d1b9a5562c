"""Changes that come together with a new theme, or to only some pages, or after a field was retired."""

import json
import re

import pytest

from induction.jobs.induce import induce_pages
from induction.learn.columns.units import PageSet
from induction.learn.rank import match
from induction.learn.rank.proof import Proof
from induction.learn.rank.wanted import Wanted
from induction.page.model import Page
from induction.page.parse import parse
from induction.store.workspace import Site
from induction.wrapper.executor import Extractor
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
