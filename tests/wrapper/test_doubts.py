"""What `apply` doubts on the template's own evidence."""

from random import Random

import pytest
from msgspec.structs import replace

from induction.wrapper.executor import Extractor
from induction.wrapper.fields import Rule
from induction.wrapper.places import with_fields_changed
from induction.wrapper.values.sameness import contradicts, keys_of
from tests.maintain.stall import NEW, declaring, goods, rows_of, stall_page, stall_wrapper, story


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


def test_a_link_with_a_captions_words_is_no_caption():
    tagged = f'{story(53)}<p><a href="/tags/height">Height</a></p>'
    page = stall_page(53, offer="", rows={"Maker": goods(53)["maker"]}, body=tagged)
    assert row_of(page, with_optional_parts).problems == []


@pytest.mark.parametrize("slip", ["undefined", "0001-01-01 00:00:00 +0000 UTC"])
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
