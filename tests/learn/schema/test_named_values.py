"""Names alone, on pages that have something else which answers to the name."""

import pytest

from induction.wrapper.teaching import Spec
from tests.learn.catalogue import name, page, pages, taught, word


def value_named(field, body, number=20, many=False):
    extractor = taught(pages(body), schema={field: Spec(many=many), "maker": Spec()})
    return extractor(page(number, body(number))).fields[field]


def rows(number, **cells):
    cells = {"Maker": name(number), **cells}
    return "<dl>" + "".join(f"<dt>{key}:</dt><dd>{value}</dd>" for key, value in cells.items()) + "</dl>"


@pytest.mark.parametrize(("field", "caption"), [("style", "Style"), ("medium", "Medium"), ("label", "Label")])
def test_a_name_that_is_a_word_of_layout_too(field, caption):
    assert value_named(field, lambda number: rows(number, **{caption: word(-number)})) == word(-20)


def test_a_number_that_counts_nothing():
    def body(number):
        return rows(number, **{"Case No.": f"2019-CV-00{7000 + number}"})

    assert value_named("case_number", body) == "2019-CV-007020"


def test_a_date_whose_caption_names_another_event():
    def body(number):
        return rows(number, **{"Incorporated on": f"{1 + number} May 2010"})

    assert value_named("incorporation_date", body) == "21 May 2010"
    assert value_named("dissolution_date", body) is None


def test_the_phone_in_every_footer_is_the_sites():
    def body(number):
        lines = "".join(f"<p>{name((number, n))} was here.</p>" for n in range(30))
        return f"{rows(number)}{lines}<div>Head office. Phone: (202) 555-0173</div>"

    assert value_named("phone", body) is None


def test_a_badge_is_left_out():
    def body(number):
        badge = ' <span class="flag">New</span>' * (number % 4 == 0)
        model = f'<a href="/m/{number}">{word(-number)}</a>' if number % 3 == 0 else word(-number)
        return rows(number, Model=model + badge)

    assert value_named("model", body) == word(-20)


def test_a_town_and_its_state_are_one_item():
    def body(number):
        return rows(number, Locations=f"{word(number)}, TX")

    assert value_named("locations", body, many=True) == [f"{word(20)}, TX"]


def test_inches_keep_their_sign():
    def body(number):
        return rows(number) + f"<p>6' {number % 12}\", {200 + number} lbs</p>"

    assert value_named("height", body) == "6' 8\""


def test_the_authors_of_similar_works_are_not_the_authors():
    def body(number):
        others = "".join(f'<li><span class="author">{name((number, n))}</span></li>' for n in range(4))
        return f"{rows(number)}<div><h3>Similar articles</h3><ul>{others}</ul></div>"

    assert value_named("authors", body, many=True) is None


def test_a_page_with_details_and_a_long_table_is_no_listing():
    def body(number):
        row = '<tr><td><a href="/v/{0}">{1}</a></td><td>${0},500</td><td>{2}.{3} L V6</td></tr>'
        versions = "".join(row.format(20 + number + n, name((number, n)), 2 + n % 3, n) for n in range(24))
        table = f"<table><tr><th>Name</th><th>Price</th><th>Engine</th></tr>{versions}</table>"
        return f"<p><b>Standard engine:</b> 2.0 L {100 + number} hp I4</p>{table}"

    extractor = taught(pages(body), schema={key: Spec() for key in ("name", "price", "engine")})
    assert extractor(page(20, body(20))).fields["engine"] == "2.0 L 120 hp I4"


@pytest.mark.parametrize(("field", "isbn"), [("isbn_10", "0306406020"), ("isbn_13", "9780306406020")])
def test_two_isbns_in_one_row(field, isbn):
    def body(number):
        return rows(number, **{"ISBN 10 / 13": f"0306406{number:03} / 9780306406{number:03}"})

    assert value_named(field, body) == isbn


def test_an_amount_that_says_what_it_is_for_is_no_price():
    assert value_named("price", lambda number: rows(number, Destination=f"${700 + number}")) is None


def card(number, place):
    return (
        f'<li class="card"><a class="chat" href="/chat/{number}-{place}"><img src="/chat.png"></a><div>'
        f'<p class="company">{name((number, place))}</p>'
        f'<h3><a href="/jobs/{number}-{place}">{word(place % 9)} Welder</a></h3>'
        f'<p class="salary">£{20 + place},{number:03}</p>'
        f'<p class="location">{word((place, number))}, TX</p></div></li>'
    )


def test_a_list_with_one_caption_of_its_own_gives_records():
    def body(number):
        cards = "".join(card(number, place) for place in range(20))
        return f"<p><b>Posted:</b> {1 + number} May 2020</p><ul>{cards}</ul>"

    schema = {key: Spec() for key in ("title", "company", "salary", "location", "posted", "url")}
    first = taught(pages(body), schema=schema)(page(20, body(20))).records[0]
    assert first == {
        "title": f"{word(0)} Welder",
        "company": name((20, 0)),
        "salary": "£20,020",
        "location": f"{word((0, 20))}, TX",
        "posted": None,
        "url": "https://shop.example/jobs/20-0",
    }


def test_a_records_count_of_ratings_is_no_rating():
    def body(number):
        counts = (
            f'<span class="rating">{1200 + 7 * place + number} ratings</span></li>' for place in range(20)
        )
        cards = (card(number, place).replace("</li>", count) for place, count in enumerate(counts))
        return f"<ul>{''.join(cards)}</ul>"

    schema = {key: Spec() for key in ("title", "company", "rating")}
    first = taught(pages(body), schema=schema)(page(20, body(20))).records[0]
    assert (first["company"], first["rating"]) == (name((20, 0)), None)
