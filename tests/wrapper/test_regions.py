"""A row from a page's regions is the row from the whole page, or there is none."""

import pickle
import re
from functools import cache
from random import Random

import pytest
from msgspec.structs import replace

from induction.learn.induce import induce
from induction.maintain.night import run_night
from induction.page.decoding import to_utf8
from induction.page.model import Page
from induction.page.parse import parse
from induction.page.regions import GAP, AnchorFinder, SurpriseError, cut_markup
from induction.wrapper.executor import Extractor
from induction.wrapper.fields import Field, Rule
from induction.wrapper.formats import Format
from induction.wrapper.shortcut import UnboundedError, anchors_of, has_regions, rules_checksum
from tests.maintain.stall import goods, stall_page
from tests.sites import bookshop, forum, news

MENU = "".join(
    f'<li><a href="/shelf/{n}" title="Shelf {n}"><span>Shelf {n}</span></a></li>' for n in range(400)
)


def framed(number):
    """A page that is mostly menu, so that regions pay."""
    page = stall_page(number)
    return Page(page.body.replace(b"<footer>", f"<footer><ul>{MENU}</ul>".encode()), page.source)


SITES = {
    "stall": lambda: [stall_page(n) for n in range(14)],
    "shop": lambda: [bookshop.book_page(n).page for n in range(1, 15)],
    "news": lambda: [sample.page for sample in news.pages(14)],
    "forum": lambda: [forum.thread(n).page for n in range(1, 13)],
}


def with_regions(wrapper):
    return replace(wrapper, templates=tuple(replace(t, regions=rules_checksum(t)) for t in wrapper.templates))


@cache
def extractor(site):
    return Extractor(with_regions(induce(site, SITES[site]()).wrapper), "markdown")


def both_ways(extract, body):
    page = Page(body, "page.html")
    return extract.from_regions(page, *to_utf8(page)), extract.extract(parse(page))


def mutated(html, rng):
    """With one of the things that a byte search may take for what it is not."""
    tags = list(re.finditer(r"<(div|p|span|b|td|dd|li|h1)\b[^>]*>", html))
    tag = rng.choice(tags)
    element = html[tag.start() : html.find(f"</{tag[1]}>", tag.end()) + len(tag[1]) + 3]
    copy = re.sub(r"\d", "7", element)
    insertions = [
        f"<!-- {copy} -->",
        f"<script>show('{copy}')</script>",
        f"<textarea>{copy}</textarea>",
        f"<noscript>{copy}</noscript>",
        f"<template>{copy}</template>",
        f"<div hidden>{copy}</div>",
        copy,
        "</div>",
        "<div>",
        "<div/>",
        "<!-- <div> -->",
        "<script>'</div>'</script>",
    ]
    place = rng.choice(tags).start()
    changes = [html[:place] + insertion + html[place:] for insertion in insertions]
    for wrapper in (
        '<div style="display:none">{}</div>',
        "<del>{}</del>",
        "<section>{}</section>",
        "{}{}",
        "",
    ):
        changes.append(html.replace(element, wrapper.replace("{}", element), 1))
    changes.append(html.replace(tag[0], tag[0].replace('"', "'").replace(tag[1], tag[1].upper(), 1), 1))
    changes.append(html.replace(tag[0], tag[0][:-1] + " hidden>", 1))
    changes.append(html[: rng.randrange(len(html) // 2, len(html))])
    return rng.choice(changes)


@pytest.mark.parametrize("site", SITES)
def test_mutated_pages_give_the_same_row_both_ways(site):
    rng, pages, cut = Random(site), SITES[site](), 0
    for _ in range(400):
        html = rng.choice(pages).body.decode()
        for _ in range(rng.randint(1, 2)):
            html = mutated(html, rng)
        short, whole = both_ways(extractor(site), html.encode())
        assert short in (None, whole), html
        cut += short is not None
    assert cut > 100


def test_a_cut_keeps_the_anchors_and_the_boxes_around_them():
    markup = b'<html><body><div id="page"><nav>Menu</nav><h1>Ferry</h1><div>%s</div></div>' % (
        b"Advert " * 90
    )
    kept = cut_markup(markup, AnchorFinder(anchors_of("//h1")).hits(markup)).decode()
    assert kept == f'<html><body><div id="page">{GAP}<h1>Ferry</h1>{GAP}'


def test_a_cut_keeps_only_the_scripts_that_hold_the_words():
    wanted = b'<script>if (a <b) window.shop = {"price": "<i>3</i>"}</script>'
    others = b"<script>track()</script><p>window.shop</p><!-- <script>window.shop = 1</script> -->"
    markup = b"<html><body>%s%s%s</body></html>" % (others, wanted, others)
    kept = cut_markup(markup, AnchorFinder(anchors_of('//script[contains(., "window.shop")]')).hits(markup))
    assert kept.decode() == f"<html><body>{GAP}{wanted.decode()}{GAP}"


def test_a_custom_element_is_an_anchor():
    wanted = b'<price-box class="now"><b>3</b></price-box>'
    markup = b"<html><body><nav>Menu</nav>%s<nav>Menu</nav></body></html>" % wanted
    kept = cut_markup(markup, AnchorFinder(anchors_of('//price-box[has-class("now")]/b')).hits(markup))
    assert kept.decode() == f"<html><body>{GAP}{wanted.decode()}{GAP}"


@pytest.mark.parametrize("xpath", ["//span", "//h1/following::p", "//h1/ancestor::div", "/html/body/div[2]"])
def test_a_rule_that_may_read_anything_has_no_anchor(xpath):
    with pytest.raises(UnboundedError):
        anchors_of(xpath)


@cache
def framed_wrapper():
    return induce("stall", [framed(n) for n in range(12)]).wrapper


def test_induce_stores_regions_where_they_pay_and_an_edit_ends_them():
    [template] = framed_wrapper().templates
    assert has_regions(template)
    assert both_ways(Extractor(framed_wrapper()), framed(50).body)[0].fields["price"] == goods(50)["price"]
    assert not has_regions(replace(template, fields=(Field("more", (Rule("//nav"),)),)))
    assert not induce("forum", SITES["forum"]()).wrapper.templates[0].regions


def test_regions_reach_a_worker():
    link = Field("link", (Rule('//a[has-class("more")]/@href'),), format=Format("url"))
    [template] = framed_wrapper().templates
    wrapper = with_regions(replace(framed_wrapper(), templates=(replace(template, fields=(link,)),)))
    assert has_regions(pickle.loads(pickle.dumps(Extractor(wrapper))).wrapper.templates[0])


def test_no_search_is_made_where_most_pages_must_be_parsed_whole():
    [rare] = framed_wrapper().templates
    for pages, is_searched in ((rare.baseline.pages, True), (5 * rare.baseline.pages, False)):
        common = replace(rare, marks=('//div[@id="else"]',), baseline=replace(rare.baseline, pages=pages))
        extract = Extractor(replace(framed_wrapper(), templates=(rare, common)))
        assert (both_ways(extract, framed(50).body)[0] is not None) == is_searched


def test_a_night_turns_off_regions_that_give_another_row():
    [template] = framed_wrapper().templates
    note = Field("note", (Rule('//p[has-class("note")]'),))
    wrapper = with_regions(replace(framed_wrapper(), templates=(replace(template, fields=(note,)),)))
    # A search of the bytes does not see a name that is written with a character reference.
    spelt = b'<p class="n&#111;te">Fragile</p><footer>'
    pages = [Page(framed(n).body.replace(b"<footer>", spelt), f"{n}.html") for n in range(40, 50)]
    night = run_night(wrapper, pages)
    assert night.verdict.verdict == "repaired"
    assert Extractor(night.candidate)(pages[0]).fields == {"note": "Fragile"}


def test_only_the_named_columns_are_read(run):
    run("induce", "bookshop")
    whole, few = (
        run("apply", "bookshop", *flags).rows for flags in ((), ("--only", "isbn, title,records.price"))
    )
    assert any(row["records"] for row in few)
    for row, short in zip(whole, few, strict=True):
        assert (short["title"], short["text"]) == (row["title"], None)
        assert short["fields"] == {name: value for name, value in row["fields"].items() if name == "isbn"}
        assert short["records"] == [{"price": own["price"]} for own in row["records"] if own["price"]]
    assert "'cost' is no column" in run("apply", "bookshop", "--only", "cost", status=1).stderr


def test_many_anchors_in_one_endless_tag_are_given_up_on():
    finder = AnchorFinder(anchors_of('//div[has-class("story")]'))
    with pytest.raises(SurpriseError):
        finder.hits(b"<body>" + b"<div class=story " * 1000)
