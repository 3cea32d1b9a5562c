"""What `apply` doubts on the template's own evidence."""

from random import Random

import pytest
from msgspec.structs import replace

from induction.learn.baseline import with_baseline
from induction.maintain.lineage import Layout
from induction.page.parse import parse
from induction.wrapper.executor import Extractor
from induction.wrapper.fields import Rule
from induction.wrapper.places import with_fields_changed
from induction.wrapper.values.sameness import contradicts, keys_of
from tests.maintain.stall import NEW, OLD, declaring, goods, rows_of, stall_page, stall_wrapper, story


def row_of(page, draw=stall_page):
    return Extractor(stall_wrapper(taught=True, draw=draw))(page)


def test_ordinary_pages_are_ok():
    assert {row_of(declaring(n), declaring).status for n in NEW} == {"ok"}


@pytest.mark.parametrize(
    "notice", ["Tätä sivua ei löytynyt.", "この商品は掲載を終了しました。", "Just a moment…"]
)
def test_a_notice_in_the_usual_frame_is_not_ok_in_any_language(notice):
    row = row_of(stall_page(50, body=f"<p>{notice}</p>"))
    assert (row.status, row.problems[0][:5]) == ("partial", "text:")


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("", "ok"),
        ('<input type="password">', "partial"),
        ('<div class="h-captcha"></div>', "partial"),
        ("<p>Subscribers only</p>", "partial"),
        ('<div class="premium-gate"></div>', "partial"),
    ],
)
def test_a_rather_short_text_needs_a_second_sign(ending, status):
    teaser = "</p>".join(story(50).split("</p>")[:4]) + "</p>"
    assert row_of(stall_page(50, body=teaser + ending)).status == status


def with_some_notices(number):
    return stall_page(number, body=None if number % 8 else '<p>Kirjaudu.</p><input type="password">')


def test_notices_in_the_sample_do_not_become_usual():
    assert row_of(stall_page(50, body="<p>Kirjaudu sisään.</p>"), with_some_notices).status == "partial"


def test_a_value_that_the_structured_data_contradicts_is_null():
    row = row_of(declaring(50, declared="3.00"), declaring)
    assert (row.status, row.fields["price"]) == ("partial", None)
    assert row.problems == [
        f'price: the page shows "{goods(50)["price"]}", but its structured data has "3.00"'
    ]


def test_an_edited_rule_is_not_held_to_the_old_ones_witnesses():
    wrapper = stall_wrapper(taught=True, draw=declaring)
    rules = (Rule('//b[@class="net"]'),)
    edited = with_fields_changed(
        wrapper.templates[0], lambda name, f: replace(f, rules=rules) if name == "price" else f
    )
    row = Extractor(replace(wrapper, templates=(edited,)))(declaring(50, offer='<b class="net">£1.50</b>'))
    assert (row.status, row.fields["price"]) == ("ok", "£1.50")


def with_optional_parts(number):
    return (
        declaring(number)
        if number % 6 != 5
        else stall_page(number, offer="", rows={"Maker": goods(number)["maker"]})
    )


def test_an_optional_field_is_missed_only_if_its_caption_or_declared_value_is_there():
    assert row_of(with_optional_parts(53), with_optional_parts).status == "ok"
    undrawn = row_of(declaring(50, offer=""), with_optional_parts)
    assert "price: missing, though the page's structured data has" in undrawn.problems[0]
    page = declaring(50)
    cell = f"<dd>{rows_of(50)['Height']}</dd>".encode()
    moved = type(page)(page.body.replace(cell, cell.replace(b"dd>", b"div>")), page.source)
    assert row_of(moved, with_optional_parts).problems == [
        'height: missing, though its caption "Height" is on the page'
    ]


def test_a_caption_that_has_lost_its_colon_is_still_on_the_page():
    def page(number, caption="<b>Height:</b> <i>{}</i>"):
        line = caption.format(goods(number)["height"]) if number % 3 != 1 or number < 3 else ""
        rows = {key: value for key, value in rows_of(number).items() if key != "Height"}
        return stall_page(
            number, offer=f'<b class="price">{goods(number)["price"]}</b></p><p>{line}', rows=rows
        )

    row = row_of(page(50, "<b>Height</b> {}"), page)
    assert row.problems == ['height: missing, though its caption "Height:" is on the page']
    assert row_of(page(50, "<b>Height:</b> <i></i>"), page).problems == []


def test_a_link_with_a_captions_words_is_no_caption():
    tagged = f'{story(53)}<p><a href="/tags/height">Height</a></p>'
    page = stall_page(53, offer="", rows={"Maker": goods(53)["maker"]}, body=tagged)
    assert row_of(page, with_optional_parts).problems == []


@pytest.mark.parametrize(
    "slip", ["undefined", "0001-01-01 00:00:00 +0000 UTC", "{{ item.maker }}", "${maker}", "%s"]
)
def test_what_a_broken_script_writes_is_no_value(slip):
    row = row_of(stall_page(50, rows=rows_of(50) | {"Maker": slip}))
    assert (row.status, row.fields["maker"]) == ("partial", None)


def test_a_minor_field_is_null_with_its_reason_in_a_row_that_stays_ok():
    wrapper = stall_wrapper(taught=True)
    minor = with_fields_changed(wrapper.templates[0], lambda _, field: replace(field, minor=True))
    row = Extractor(replace(wrapper, templates=(minor,)))(stall_page(50, offer=""))
    assert (row.status, row.problems) == ("ok", ["price: missing, though every sampled page had it"])


@pytest.mark.parametrize(
    ("shown", "declared", "is_other"),
    [
        ("From $12.50 to $20", "12.5", False),
        ("$12.50", "125.5", True),
        ("3 May 2020", "2020-05-04T01:00:00Z", False),
        ("31.12.2019", "2020-01-01", False),
        ("13 May 2020", "2020-05-03", True),
        ("two hours ago", "2020-05-03", False),
        ("By Ann Lee", "Ann Lee", False),
        ("Ann Lee", "Ann Marsh", True),
    ],
)
def test_contradiction(shown, declared, is_other):
    assert contradicts(shown, declared) == is_other


def test_an_amount_is_the_same_in_any_spelling():
    rng = Random(5)
    for _ in range(300):
        amount = rng.randrange(1, 10 ** rng.randint(2, 8)) / rng.choice([1, 10, 100])
        english = f"{amount:,.2f}"
        for shown in (
            f"${english}",
            english.translate(str.maketrans(",.", ".,")) + " €",
            english.replace(",", " "),
        ):
            assert keys_of(shown) == keys_of(str(amount)), shown
            assert not contradicts(shown, str(amount))
            assert contradicts(shown, str(amount + 1))


def classed(number, caption="Maker:", maker=None):
    who = f'<div><b>{caption}</b> <span class="maker">{maker or goods(number)["maker"]}</span></div>'
    return stall_page(
        number, offer=f'<b class="price">{goods(number)["price"]}</b></p>{who}<p>', rows={"A": "b"}
    )


def classed_row(**change):
    """With a rule that goes by the maker's class, and not by its caption."""
    wrapper = stall_wrapper(taught=False, draw=classed)
    [template] = wrapper.templates
    rules = (Rule('//span[has-class("maker")]'),)
    template = with_fields_changed(
        template, lambda name, f: replace(f, rules=rules) if name == "maker" else f
    )
    sample = Layout.of(template, [parse(classed(number)) for number in OLD]).sample
    return Extractor(replace(wrapper, templates=(with_baseline(template, sample, (24, 24)),)))(
        classed(50, **change)
    )


@pytest.mark.parametrize("caption", ["Courier:", "Former maker:", "Myyjä", "配送:"])
def test_a_value_under_another_caption_is_null_in_any_language(caption):
    row = classed_row(caption=caption)
    assert (row.status, row.fields["maker"]) == ("partial", None)
    assert row.problems == [f'maker: its caption is "{caption}", where the sample had "Maker:"']


@pytest.mark.parametrize("caption", ["Maker:", "Makers:", "MAKER", ""])
def test_the_same_caption_in_another_form_is_harmless(caption):
    assert classed_row(caption=caption).fields["maker"] == goods(50)["maker"]


@pytest.mark.parametrize(("lead", "is_null"), [("Käsittelykulut:", True), ("Our price:", False)])
def test_a_price_that_gains_a_caption(lead, is_null):
    row = row_of(stall_page(50, offer=f'{lead} <b class="price">£9.00</b>'))
    assert (row.fields["price"] is None) == is_null


@pytest.mark.parametrize(("maker", "value"), [("<del>Ann Lee</del> Bo Marsh", None), ("<s></s>Bo", "Bo")])
def test_a_name_that_is_partly_struck_out_is_not_read_as_one(maker, value):
    assert row_of(stall_page(50, rows=rows_of(50) | {"Maker": maker})).fields["maker"] == value


def long_read(number, paragraphs=4, ending=""):
    return stall_page(number, body="".join(story(number + 100 * n) for n in range(paragraphs)) + ending)


@pytest.mark.parametrize(
    ("paragraphs", "ending", "status"),
    [
        (2, "", "ok"),
        (2, '<div class="paywall"></div>', "partial"),
        (2, "<form></form>", "ok"),
        (2, "<div><h3>Keep reading with a free account</h3></div>", "partial"),
        (2, "<div>Dalsza część tylko dla prenumeratorów.</div>", "partial"),
        (2, '<p>See <a href="/on-the-paywall/">our report</a> too.</p>', "ok"),
        (6, '<div class="paywall"></div>', "ok"),
        (1, "", "ok"),
        (1, "<p>The last of the panes, which came all the way by cart, was …</p>", "partial"),
    ],
)
def test_half_a_text_needs_a_sure_sign(paragraphs, ending, status):
    assert row_of(long_read(50, paragraphs, ending), long_read).status == status


def advert(number, banner="", more=""):
    page = stall_page(
        number, rows=rows_of(number) | {"Salary": f"£{number + 20},000"}, body=story(number) + more
    )
    return type(page)(page.body.replace(b"<h1>", f"{banner}<h1>".encode()), page.source)


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({}, "ok"),
        ({"banner": "<div>This job has expired.</div>"}, "partial"),
        ({"banner": "<div>Annonce expirée</div>"}, "partial"),
        ({"banner": "<div>This Job Has Expired</div>"}, "partial"),
        ({"banner": "<div>APPLICATIONS ARE NOW CLOSED</div>"}, "partial"),
        ({"banner": "<div>Diese Stelle ist nicht mehr verf&uuml;gbar.</div>"}, "partial"),
        ({"banner": "<div>Our office is now closed for the holidays.</div>"}, "ok"),
        ({"banner": "<div>This property has been sold.</div>"}, "partial"),
        ({"banner": '<div class="job-expired">Haku on päättynyt.</div>'}, "partial"),
        ({"banner": '<aside><p class="job-expired">Cook: this job has expired</p></aside>'}, "ok"),
        ({"banner": '<p><a href="/tell">Job no longer available? Tell us</a></p>'}, "ok"),
        ({"more": "<p>You may not apply if your licence has expired.</p>"}, "ok"),
    ],
)
def test_a_banner_over_a_whole_advert(change, status):
    assert Extractor(stall_wrapper(taught=False, draw=advert))(advert(50, **change)).status == status


def musing(number, paragraphs=4):
    return long_read(number, paragraphs, f"<p>And that was stall {number}, or so they say…</p>")


def test_an_author_who_always_trails_off_has_not_been_cut_short():
    assert row_of(musing(50, 1), musing).status == "ok"


def test_an_offer_to_subscribe_above_the_story_is_no_paywall():
    page = long_read(50, 2)
    body = page.body.replace(b"</nav>", b"</nav><div>Already a subscriber? Sign in</div>")
    assert row_of(type(page)(body, page.source), long_read).status == "ok"
