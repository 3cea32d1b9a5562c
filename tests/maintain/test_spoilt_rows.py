"""A night never makes rows `ok` by lowering what is expected of them."""

import pytest

from induction.jobs.induce import induce_pages
from induction.learn.columns.column import Column
from induction.learn.columns.units import PageSet
from induction.learn.induce import induce
from induction.learn.rank.proof import Proof, proof_of
from induction.learn.rank.wanted import Wanted
from induction.learn.rank.wording import says_name
from induction.learn.schema.meanings import terms_of
from induction.maintain.fills import fill_problems
from induction.maintain.lineage import Layout
from induction.output.summary import Summary
from induction.page.model import Page
from induction.page.parse import parse
from induction.store.workspace import Site
from induction.wrapper.executor import Extractor
from induction.wrapper.fields import Field, Rule
from induction.wrapper.teaching import Example, Spec, Teaching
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


def is_held(wrapper, pages):
    verdict = night(wrapper, pages).verdict
    return verdict.verdict == "held" and verdict.needs_person


@pytest.mark.parametrize("taught", [False, True])
def test_stubs_behind_a_paywall_are_not_the_new_usual(taught):
    def stub(number):
        return stall_page(number, body=f"{story(number).partition('</p>')[0]}</p><p>Tilaa ja lue lisää.</p>")

    assert is_held(stall_wrapper(taught=taught), [stub(number) for number in NEW])


@pytest.mark.parametrize("markup", ["<s>£99.00</s> <span>{}</span>", "<i>£99.00</i> <em>{}</em>"])
def test_a_price_that_moves_behind_a_former_one_has_not_become_rarer(markup):
    def page(number):
        sale = markup.format(goods(number)["price"])
        return stall_page(number, offer=sale if number % 2 else None)

    wrapper, pages = stall_wrapper(taught=True), [page(number) for number in NEW]
    result = night(wrapper, pages)
    current = result.candidate if result.verdict.verdict == "repaired" else wrapper
    for number, row in zip(NEW, map(Extractor(current), pages), strict=True):
        assert row.fields["price"] == goods(number)["price"] or (
            row.status == "partial" and result.verdict.needs_person
        )


def test_a_price_that_its_structured_data_contradicts_is_not_repaired_into_being_right():
    wrapper = stall_wrapper(taught=True, draw=declaring)
    result = night(wrapper, [declaring(number, declared="1.00") for number in NEW])
    assert result.verdict.needs_person


@pytest.mark.parametrize(
    "offer",
    [
        "Was {} Now £5.00",
        "Delivery: {}",
        "{} a month for a year",
        "{} off",
        "{} <small>ex. VAT</small>",
        "{} <small>/ 100g</small>",
        "{} x 3 payments",
    ],
)
def test_an_amount_that_the_words_beside_it_call_something_else(offer):
    row = Extractor(stall_wrapper(taught=True))(
        stall_page(500, offer=offer.format('<b class="price">£9.00</b>'))
    )
    assert (row.status, row.fields["price"]) == ("partial", None)
    assert "which no sampled value did" in row.problems[0]


@pytest.mark.parametrize(
    "offer", ["Now {}", "{} with free delivery", "Free delivery {}", "{} <i>20% off</i>"]
)
def test_other_words_beside_a_price_are_harmless(offer):
    row = Extractor(stall_wrapper(taught=True))(
        stall_page(500, offer=offer.format('<b class="price">£9.00</b>'))
    )
    assert (row.status, row.fields["price"]) == ("ok", "£9.00")


def test_a_caption_with_a_word_more_and_other_values_is_another_field():
    def page(number):
        body = stall_page(number, rows=renamed(number, "Height", "Max height", number + 700)).body
        return Page(body.replace(b'class="', b'class="x').replace(b"goods", b"item"), f"{number}.html")

    wrapper, pages = stall_wrapper(taught=True), [page(number) for number in OLD]
    result = night(wrapper, pages)
    current = result.candidate if result.verdict.verdict == "repaired" else wrapper
    assert {Extractor(current)(own).fields.get("height") for own in pages} == {None}


def test_prices_that_name_no_period_are_healthy():
    schema = Teaching({"price": Spec("price"), "price_period": Spec("period")})
    wrapper = induce("stall", [stall_page(number) for number in OLD], teaching=schema).wrapper
    pages, extractor, summary = [stall_page(number) for number in NEW], Extractor(wrapper), Summary()
    summary.count([extractor(page) for page in pages])
    assert fill_problems(extractor, summary.fills) == []
    assert night(wrapper, pages).verdict.verdict == "healthy"


def test_induce_reports_a_lost_found_field_once(tmp_path):
    site = Site("stall", tmp_path)
    induce_pages(site, [stall_page(number) for number in OLD])
    pages = [stall_page(number, offer="") for number in NEW]
    first, second = induce_pages(site, pages), induce_pages(site, pages)
    assert (first.notes, second.notes) == (("No longer shown, and null from now on: price.",), ())
    assert {Extractor(second.wrapper)(page).status for page in pages} == {"ok"}


def test_later_paragraphs_that_move_to_a_box_of_their_own_are_not_lost_unnoticed():
    def page(number):
        body = stall_page(number, body=story(number) + "|").body
        more = f'</div><section class="rest">{story(number + 900)}</section>'
        return Page(body.replace(b"|</div>", more.encode()), f"{number}.html")

    verdict = night(stall_wrapper(taught=False), [page(number) for number in NEW]).verdict
    assert verdict.verdict != "healthy"
    assert "text is followed by more prose" in verdict.drifts[0]


def bylined(number, by="By", on="·", day="{}"):
    own = goods(number)
    date = f'<time class="date">{day.format(own["listed"])}</time>'
    return stall_page(
        number, offer=f'{by} <a class="author">{own["maker"]}</a> {on} {date}', rows={"Kind": "Lamp"}
    )


@pytest.mark.parametrize(
    ("change", "name", "is_null"),
    [
        ({"by": "Translated by"}, "author", True),
        ({"by": "Photos:"}, "author", True),
        ({"by": "Fact checked by"}, "author", True),
        ({"by": "Kuvat"}, "author", True),
        ({"on": "and Bo Marsh ·"}, "author", True),
        ({"by": "Written by"}, "author", False),
        ({"on": "· Updated"}, "date", True),
        ({"day": "<del>{}</del>"}, "date", True),
        ({"on": "· Published"}, "date", False),
    ],
)
def test_an_author_or_a_date_that_the_page_calls_another(change, name, is_null):
    typed = [{"author": goods(n)["maker"], "date": goods(n)["listed"]} for n in range(2)]
    teaching = Teaching(examples=tuple(Example(f"{n}.html", own) for n, own in enumerate(typed)))
    pages = [bylined(number) for number in OLD]
    row = Extractor(induce("stall", pages, teaching=teaching, examples=pages[:2]).wrapper)(
        bylined(500, **change)
    )
    assert (row.fields[name] is None, row.status) == (is_null, "partial" if is_null else "ok")


def test_the_words_beside_a_price_are_in_its_region():
    def page(number, lead=""):
        menu = "".join(f'<div><a href="/{n}">Shelf {n}</a></div>' for n in range(900))
        price = f'<b class="price">{goods(number)["price"]}</b>'
        box = f'<div class="offer"><div>{"x" * 600}</div>{lead}{price}</div>'
        body = stall_page(number, offer="").body.replace(b'<p class="offer"></p>', box.encode())
        return Page(body.replace(b"<footer>", f"<div>{menu}</div><footer>".encode()), f"{number}.html")

    wrapper = stall_wrapper(taught=True, draw=page)
    assert wrapper.templates[0].regions
    assert Extractor(wrapper)(page(500, "Was ")).fields["price"] is None


def test_a_third_of_a_small_sample_in_partial_rows_is_not_healthy():
    def page(number):
        price = goods(number)["price"]
        return stall_page(number, offer=f"<em>{price}</em>" if number % 3 == 0 else None)

    old = [stall_page(number) for number in OLD[:12]]
    teaching = Teaching(examples=tuple(Example(f"{number}.html", goods(number)) for number in range(3)))
    wrapper = induce("stall", old, teaching=teaching, examples=old[:3]).wrapper
    assert night(wrapper, [page(number) for number in NEW[:12]]).verdict.verdict != "healthy"


def test_leaving_out_a_paywalls_words_is_no_repair():
    def page(number):
        start = "</p>".join(story(number).split("</p>")[:3])
        offer = '<div class="promo">Subscribe to keep reading.</div>'
        return stall_page(number, body=f"{start}</p>{offer}")

    assert is_held(stall_wrapper(taught=False), [page(number) for number in NEW])


def test_the_next_row_with_its_heading_is_not_an_emptied_rows_value():
    [template] = stall_wrapper(taught=True).templates
    field = next(own for own in template.fields if own.name == "listed")
    wanted = Wanted(field, template.baseline.fields["listed"], {}, template.baseline.caption_set)
    boxes = '<div><h4>Listed</h4></div><div class="next"><h4>Ends</h4><p>{}</p></div>'
    pages = [parse(stall_page(n, rows={"Kind": "Lamp"}, body=boxes.format(goods(n)["listed"]))) for n in NEW]
    column = Column.read(Field("", (Rule('//div[has-class("next")]'),)), PageSet.of(pages))
    assert proof_of(wanted, column) == Proof.AGAINST


def test_a_login_with_a_headline_and_a_teaser_succeeds_nothing():
    def login(number):
        teaser, heading = "</p>".join(story(number).split("</p>")[:2]), goods(number)["name"]
        form = '<form><input name="user"><input type="password"></form>'
        html = f'<title>{heading}</title><main class="gate"><h1>{heading}</h1>{teaser}</p>{form}</main>'
        return Page(html.encode(), f"{number}.html")

    assert is_held(stall_wrapper(taught=False), [login(number) for number in NEW])


def test_the_first_of_two_authors_is_no_repair():
    def page(number):
        return bylined(number, on=f'and <a class="author">{goods(number + 300)["maker"]}</a> ·')

    wrapper = induce("stall", [bylined(number) for number in OLD]).wrapper
    result = night(wrapper, [page(number) if number % 2 else bylined(number) for number in NEW])
    assert result.verdict.needs_person
    offered = Extractor(result.candidate or wrapper)
    assert offered(bylined(500)).fields["author"] == goods(500)["maker"]
    assert offered(page(501)).fields["author"] is None


@pytest.mark.parametrize("caption", ["Publicado el", "Publié le", "Veröffentlicht am"])
def test_a_date_that_is_now_said_to_be_published_is_the_same_date(caption):
    def page(number):
        own = goods(number)
        head = f'<title>{own["name"]}</title><meta charset="utf-8"><main class="q"><h1>{own["name"]}</h1>'
        line = f'<p class="a">By <a>{own["maker"]}</a></p><p class="b">{caption} {own["listed"]}</p>'
        return Page(f"{head}{line}<section>{story(number)}</section></main>".encode(), f"{number}.html")

    wrapper = induce("stall", [bylined(number) for number in OLD]).wrapper
    repaired = night(wrapper, [page(number) for number in NEW]).candidate
    assert Extractor(repaired)(page(500)).fields["date"] == goods(500)["listed"]


def test_stubs_that_are_as_common_as_in_the_sample_are_no_drift():
    def page(number):
        stub = f"{story(number).partition('</p>')[0]} and then the …</p>"
        return stall_page(number, body=story(number) + story(number + 99) if number % 3 else stub)

    wrapper, pages = stall_wrapper(taught=False, draw=page), [page(number) for number in NEW]
    assert Extractor(wrapper)(page(42)).status == "partial"
    assert night(wrapper, pages).verdict.verdict == "healthy"


def test_a_night_does_not_make_the_photographer_the_author():
    wrapper = induce("stall", [bylined(number) for number in OLD]).wrapper
    result = night(wrapper, [bylined(number, by="Photo by") for number in NEW])
    current = result.candidate if result.verdict.verdict == "repaired" else wrapper
    assert Extractor(current)(bylined(500, by="Photo by")).fields["author"] is None


def let(number, unit="pcm", lead="", name=None):
    offer = f'{lead}<b class="price">{goods(number)["price"]}</b> <i>{unit}</i>'
    page = stall_page(number, offer=offer)
    return (
        Page(page.body.replace(goods(number)["name"].encode(), name.encode()), page.source) if name else page
    )


@pytest.mark.parametrize(
    ("change", "is_same"),
    [
        ({"unit": "per month"}, True),
        ({"lead": "Kaufpreis: "}, True),
        ({"unit": "pw"}, False),
        ({"unit": "netto"}, False),
    ],
)
def test_a_figure_in_other_words_is_read_again_only_if_they_mean_the_same(change, is_same):
    wrapper = stall_wrapper(taught=True, draw=let)
    result = night(wrapper, [let(number, **change) for number in NEW])
    current = result.candidate if result.verdict.verdict == "repaired" else wrapper
    assert Extractor(current)(let(500, **change)).fields["price"] == (
        goods(500)["price"] if is_same else None
    )
    assert result.verdict.needs_person != is_same


def test_a_headline_that_recurs_does_not_make_a_new_page_a_known_one():
    old = [let(number, name="Flat to let" if number < 2 else None) for number in OLD]
    [template] = induce("stall", old).wrapper.templates
    new = [let(500, name=goods(5)["name"]), let(501), let(502)]
    assert Layout.of(template, list(map(parse, new))).repairer.known_pages(template.baseline) == {}


def test_one_name_on_all_of_the_newest_pages_calls_for_a_person():
    pages = [let(number, name="Big sale") for number in NEW[:16]] + [let(number) for number in OLD]
    assert night(stall_wrapper(taught=True, draw=let), pages).verdict.needs_person


def edited(page, *swaps):
    body = page.body
    for old, new in swaps:
        body = body.replace(old.encode(), new.encode())
    return Page(body, page.source)


def advert(number):
    return stall_page(number, rows=rows_of(number) | {"Salary": f"£{number + 20},000"})


@pytest.mark.parametrize(
    ("swap", "problem"),
    [
        (("<h1>", "<div>This job has expired.</div><h1>"), "the advert has ended"),
        (("panes", "cafÃ© thÃ© crÃ¨me"), "garbled"),
    ],
)
def test_rows_that_are_not_ok_are_not_healthy_whatever_the_reason(swap, problem):
    wrapper = stall_wrapper(taught=False, draw=advert)
    pages = [edited(advert(number), swap) if number % 2 else advert(number) for number in NEW]
    result = night(wrapper, pages)
    assert (result.verdict.verdict, result.verdict.needs_person) == ("held", True)
    assert problem in " ".join(result.verdict.reasons)
    assert result.candidate is None


def often_garbled(number):
    return edited(advert(number), ("panes", "cafÃ© thÃ© crÃ¨me")) if number % 3 == 0 else advert(number)


def test_as_many_such_rows_as_the_sample_had_are_no_drift():
    wrapper = stall_wrapper(taught=False, draw=often_garbled)
    assert night(wrapper, [often_garbled(number) for number in NEW]).verdict.verdict == "healthy"


def seldom_on_sale(number):
    former = f' <span class="before"><del>£{100 + number}.00</del></span>' if number % 8 == 0 else ""
    return stall_page(number, offer=f'<b class="price">{goods(number)["price"]}</b>{former}')


def sale_wrapper():
    pages = [seldom_on_sale(number) for number in OLD]
    examples = [Example(f"{n}.html", goods(n) | {"former": f"£{100 + n}.00"}) for n in (0, 8)]
    teaching = Teaching(examples=(*examples, Example("1.html", goods(1))))
    return induce("stall", pages, teaching=teaching, examples=[pages[0], pages[8], pages[1]]).wrapper


def test_new_markup_that_changes_no_row_makes_no_version():
    pages = [edited(stall_page(number), ('"offer"', '"deal"')) for number in NEW]
    result = night(stall_wrapper(taught=True), pages)
    assert (result.verdict.verdict, result.candidate) == ("healthy", None)
    assert "lacks some of its marks" in result.verdict.drifts[0]


def test_new_markup_that_breaks_only_a_rare_field_is_repaired():
    pages = [edited(seldom_on_sale(n), ('"offer"', '"deal"'), ('"before"', '"was"')) for n in range(20)]
    result = night(sale_wrapper(), pages)
    assert result.verdict.verdict == "repaired"
    rows = list(map(Extractor(result.candidate), pages))
    assert [row.fields["former"] for row in rows if row.fields["former"]] == ["£100.00", "£108.00", "£116.00"]


def test_two_pages_of_six_that_lose_their_template_with_new_markup_are_not_healthy():
    def page(number):
        swaps = [('"offer"', '"deal"'), *([('"goods"', '"wares"')] if number % 3 == 0 else [])]
        return edited(stall_page(number), *swaps)

    wrapper, pages = induce("stall", list(map(stall_page, range(6)))).wrapper, list(map(page, NEW[:6]))
    assert [row.status for row in map(Extractor(wrapper), pages)].count("unmatched") == 2
    result = night(wrapper, pages)
    assert result.verdict.verdict == "repaired"
    assert {row.status for row in map(Extractor(result.candidate), pages)} == {"ok"}


SALES = [
    '<p class="offer">{}<span class="sale-price">£5.00</span></p>',
    '<p class="offer"><i class="priceSpecial">£5</i> {}</p>',
    '<p class="offer">{} now £5.00</p>',
    '<p class="offer">{}</p><p>Jetzt: <b>£5.00</b></p>',
]


def with_offer(number, markup):
    price = f'<b class="price">{goods(number)["price"]}</b>'
    return edited(stall_page(number), (f'<p class="offer">{price}</p>', markup.format(price)))


@pytest.mark.parametrize("taught", [False, True])
@pytest.mark.parametrize("markup", SALES)
def test_a_price_with_a_new_sale_price_beside_it_is_not_the_one_to_pay(markup, taught):
    row = Extractor(stall_wrapper(taught=taught))(with_offer(500, markup))
    assert (row.status, row.fields["price"]) == ("partial", None)
    assert "the sale price" in row.problems[0]


@pytest.mark.parametrize("currency", ["zł", "kr", "CHF", "EUR"])
def test_a_sale_price_is_seen_in_a_currency_that_has_no_symbol(currency):
    def priced(number, sale=""):
        return stall_page(number, offer=f'<b class="price">{goods(number)["price"][1:]} {currency}</b>{sale}')

    page = priced(500, f'<span class="sale-price">5.00 {currency}</span>')
    row = Extractor(stall_wrapper(taught=False, draw=priced))(page)
    assert (row.status, row.fields["price"]) == ("partial", None)


@pytest.mark.parametrize(
    "other",
    [
        '<i class="sale">Save £5.00</i>',
        '<i class="sale">-£5.00</i>',
        '<i class="sale-saving">£5.00</i>',
        '<i class="sale">£5.00 a month</i>',
        '<i class="new">£500.00</i>',
        '<i class="postage">£5.00</i>',
    ],
)
def test_other_amounts_beside_a_price_are_harmless(other):
    row = Extractor(stall_wrapper(taught=True))(with_offer(500, f'<p class="offer">{{}} {other}</p>'))
    assert (row.status, row.fields["price"]) == ("ok", goods(500)["price"])


@pytest.mark.parametrize("numbers", [OLD, NEW])
@pytest.mark.parametrize("every", [1, 2, 6])
@pytest.mark.parametrize("markup", [SALES[0], '<p class="offer">Was {}</p>'])
def test_a_night_does_not_bless_a_price_that_is_no_longer_the_one_to_pay(markup, every, numbers):
    wrapper = stall_wrapper(taught=True)
    result = night(wrapper, [stall_page(n) if n % every else with_offer(n, markup) for n in numbers])
    current = result.candidate if result.verdict.verdict == "repaired" else wrapper
    price = Extractor(current)(with_offer(500, markup)).fields["price"]
    assert price in (None, "£5.00")
    # Four pages of two dozen may be chance.
    assert price or result.verdict.needs_person or every == 6


def test_a_title_that_the_page_declares_otherwise_is_null_until_a_person_induces(tmp_path):
    def page(number, declared=None):
        head = f'<meta property="og:title" content="{declared or goods(number)["name"]}"></head>'
        return Page(stall_page(number).body.replace(b"</head>", head.encode()), f"{number}.html")

    site = Site("stall", tmp_path)
    wrapper = induce_pages(site, list(map(page, OLD))).wrapper
    extractor = Extractor(wrapper)
    name = goods(40)["name"]
    rows = [
        extractor(own) for own in (page(40), page(40, f"New: {name}"), stall_page(40), page(40, "Big sale"))
    ]
    assert [(row.title, row.status) for row in rows] == [(name, "ok")] * 3 + [(None, "partial")]
    pages = [page(number, "Big sale") for number in NEW]
    assert is_held(wrapper, pages)
    assert Extractor(induce_pages(site, pages).wrapper)(pages[0]).title == name


def test_four_pages_of_twenty_four_that_fit_no_template_are_not_healthy():
    def error(number):
        return Page(b"<h1>Bad gateway</h1><p>Ray %d</p>" % number, f"{number}.html")

    pages = [error(number) if number % 6 == 0 else stall_page(number) for number in NEW]
    assert is_held(stall_wrapper(taught=True), pages)


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ('"author">', '"author">Photo by ', "author"),
        ('"author">', '"author">Fot. ', "author"),
        ('"author"', '"author photographer"', "author"),
        ('"date"', '"date date--updated"', "date"),
        ('"date"', '"date published updated"', None),
        ('"author"', '"author has-credit"', None),
    ],
)
def test_a_class_or_a_credit_that_makes_a_value_another(old, new, name):
    def changed(number):
        return Page(bylined(number).body.replace(old.encode(), new.encode()), f"{number}.html")

    typed = [{"author": goods(n)["maker"], "date": goods(n)["listed"]} for n in range(2)]
    teaching = Teaching(examples=tuple(Example(f"{n}.html", own) for n, own in enumerate(typed)))
    pages = [bylined(number) for number in OLD]
    wrapper = induce("stall", pages, teaching=teaching, examples=pages[:2]).wrapper
    row = Extractor(wrapper)(changed(500))
    assert [key for key, value in row.fields.items() if value is None] == [name] * bool(name)
    assert night(wrapper, list(map(changed, NEW))).verdict.needs_person == bool(name)


@pytest.mark.parametrize(
    ("old", "new", "has_new_theme"),
    [("Maker", "UK maker", False), ("Height", "Average height", True), ("Height", "Max. height", True)],
)
def test_the_only_caption_that_gains_a_word_names_another_field(old, new, has_new_theme):
    def page(number):
        body = stall_page(number, rows=renamed(number, old, new)).body
        if has_new_theme:
            body = body.replace(b'class="', b'class="x').replace(b"goods", b"item")
        return Page(body, f"{number}.html")

    wrapper, pages = stall_wrapper(taught=True), list(map(page, NEW))
    result = night(wrapper, pages)
    current = result.candidate if result.verdict.verdict == "repaired" else wrapper
    assert result.verdict.needs_person
    assert {Extractor(current)(own).fields.get(old.lower()) for own in pages} == {None}


@pytest.mark.parametrize(
    ("name", "caption", "is_same"),
    [("Surface", "Surface du terrain", False), ("Area", "Lot area", False), ("Price", "Ticket price", True)],
)
def test_a_word_for_a_special_kind_makes_another_caption(name, caption, is_same):
    assert says_name(terms_of(name), terms_of(caption)) == is_same
