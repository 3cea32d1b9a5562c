import pytest

from induction.errors import InductionError
from induction.wrapper.teaching import Example, Spec
from tests.learn.catalogue import name, page, pages, taught, word
from tests.sites import forum


def reviews(number):
    return [
        {
            "who": name((number, n)),
            "stars": None if (number + n) % 5 == 4 else str(1 + n),
            "tags": [word((number, n, t)) for t in range(2)],
        }
        for n in range(3 + number % 2)
    ]


def _stars(review, form):
    return form.format(review["stars"]) if review["stars"] else ""


def _tags(review):
    return "".join(f"<i>{tag}</i> " for tag in review["tags"])


def cards(number):
    items = (
        f"<li><b>{r['who']}</b> {_stars(r, '<em>{} of 5</em>')}<p>{_tags(r)}</p></li>"
        for r in reviews(number)
    )
    return f'<ul class="reviews">{"".join(items)}</ul>'


def rows(number):
    items = (
        f"<dt>{r['who']}</dt><dd>{_stars(r, '<em>{} of 5</em>')}<p>{_tags(r)}</p></dd>"
        for r in reviews(number)
    )
    return f'<dl class="reviews">{"".join(items)}</dl>'


@pytest.mark.parametrize("body", [cards, rows])
def test_two_items_teach_a_repeated_group_with_or_without_a_container(body):
    extract = taught(pages(body), {"reviews": reviews(0)[:2]})
    assert extract(page(23, body(23))).fields == {"reviews": reviews(23)}


def test_groups_nest_and_members_are_relative_to_their_container():
    def body(number):
        address = f'<div class="at"><b>{word(number)}</b> <i>{4000 + number}</i></div>'
        seller = f'<div class="seller"><h3>{name(number)}</h3>{address}</div>'
        return f"<h3>Details</h3>{seller * (number != 23)}<b>New</b>{cards(number)}"

    def seller(number):
        return {"name": name(number), "address": {"town": word(number), "code": str(4000 + number)}}

    extract = taught(pages(body), {"seller": seller(0)})
    assert extract(page(20, body(20))).fields == {"seller": seller(20)}
    assert extract(page(23, body(23))).fields == {"seller": None}
    (group,) = extract.wrapper.templates[0].fields
    assert "seller" in group.rules[0].xpath
    assert not any(rule.xpath.startswith("/") for member in group.members for rule in member.rules)


def test_a_group_with_no_container_starts_from_the_common_ancestor():
    def body(number):
        width = f"<p><b>Width:</b> {number + 10} cm</p>"
        return f"{width}<p>Nice.</p><div><p><b>Height:</b> {number + 50} cm</p></div>"

    extract = taught(pages(body), {"size": {"width": "10 cm", "height": "50 cm"}})
    assert extract(page(20, body(20))).fields == {"size": {"width": "30 cm", "height": "70 cm"}}


def test_a_group_named_records_is_the_main_list():
    threads = [forum.thread(number) for number in range(1, 13)]
    first = next(thread for thread in threads if len(thread.records) > 2)
    extract = taught([thread.page for thread in threads], Example(first.name, {"records": first.records[:2]}))
    unseen = forum.thread(20)
    assert (extract(unseen.page).records, extract(unseen.page).fields) == (unseen.records, {})


def test_a_required_field_that_is_missing_makes_the_row_partial():
    def body(number):
        return f"<p><b>Maker:</b> {name(number)}</p>" * (number % 2 == 0) + cards(number)

    row = taught(pages(body), {"maker": name(0)}, schema={"maker": Spec(required=True)})(page(21, body(21)))
    assert (row.status, row.problems[-1]) == ("partial", "maker: missing, but required")


def typed(kind, texts, unseen, lang="en", **spec):
    def body(text):
        return f"<p><b>Value:</b> {text}</p>"

    sample = pages(lambda number: body(texts[number % len(texts)]), lang=lang)
    extract = taught(sample, {"value": texts[0]}, schema={"value": Spec(kind, **spec)})
    return extract(page(20, body(unseen), lang=lang))


@pytest.mark.parametrize(
    ("kind", "texts", "lang", "unseen", "value"),
    [
        ("date", ["01/02/2020", "25/03/2020"], "en-US", "04/05/2021", "2021-05-04"),
        ("date", ["01/02/2020", "03/25/2020"], "de", "04/05/2021", "2021-04-05"),
        ("date", ["01.02.2020", "03.04.2020"], "de", "04.05.2021", "2021-05-04"),
        ("date", ["3 mars 2020", "4 février 2020"], "", "1 août 2021", "2021-08-01"),
        ("number", ["1.234", "5,5"], "en", "2.500", "2500"),
        ("number", ["1.234", "5.5"], "de", "2.500", "2.500"),
        ("price", ["1.234 €", "2.500 €"], "", "3.000 €", "3000"),
        ("price", ["£1.2m", "£950,000"], "en-GB", "£2.5m", "2500000"),
        ("url", ["/a", "/b"], "en", "/c", "https://shop.example/c"),
    ],
)
def test_the_whole_sample_settles_date_order_and_decimal_mark(kind, texts, lang, unseen, value):
    assert typed(kind, texts, unseen, lang).fields == {"value": value}


def test_a_doubt_that_the_sample_leaves_is_put_to_the_user():
    texts = ["01/02/2020", "03/04/2020"]
    with pytest.raises(
        InductionError, match=r'field value: "01/02/2020" can be read in two ways.*date_order'
    ):
        typed("date", texts, "")
    assert typed("date", texts, "04/05/2021", date_order="MDY").fields == {"value": "2021-04-05"}


def test_a_value_that_is_not_of_its_type_is_null_with_the_reason():
    row = typed("price", ["£1.50", "£2.50"], "Ask us")
    assert (row.fields, row.problems) == ({"value": None}, ['value: refused "Ask us": it holds no number'])


def test_an_example_that_is_not_of_its_type_is_an_error():
    with pytest.raises(InductionError, match=r"page 0.html, field value: .*holds no number"):
        typed("price", ["Ask us", "£2.50"], "")
