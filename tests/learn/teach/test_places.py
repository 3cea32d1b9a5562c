"""A taught value comes from its own place, and not from the one that takes it on some pages."""

import json

from induction.learn.induce import induce
from induction.page.model import Page
from induction.wrapper.executor import Extractor
from induction.wrapper.teaching import Spec, Teaching
from tests.learn.catalogue import found, name, page, pages, taught, word


def named(sample, *names):
    teaching = Teaching({own: Spec() for own in names})
    return Extractor(induce("shop", sample, teaching=teaching).wrapper)


def costs(number):
    fee = "<tr><td>Entry fee</td><td>$40</td><td>$60</td></tr>" * (number % 2)
    home = f"${number + 5},100" if number % 4 == 0 else f"${number + 20},300"
    return (
        f"<table><tr><th></th><th>In-state</th><th>Out-of-state</th></tr>{fee}"
        f"<tr><td>Tuition</td><td>{home}</td><td>${number + 20},300</td></tr>"
        f"<tr><td>Books</td><td>${number + 700}</td><td>${number + 800}</td></tr></table>"
    )


def test_a_cell_is_taught_by_the_headings_above_it_and_beside_it():
    extract = taught(pages(costs), *({"away": f"${number + 20},300"} for number in range(3)))
    assert [extract(page(n, costs(n))).fields["away"] for n in (40, 41)] == ["$60,300", "$61,300"]


def test_a_cell_that_a_table_lacks_is_not_its_neighbour():
    def body(number):
        cells = {"Type": word(number % 3), "Acceptance rate": f"{number + 10}%"}
        cells |= {"Graduation rate": f"{number + 50}%", "Enrollment": f"{number + 3},200"}
        if number % 7 == 6:
            del cells["Acceptance rate"]
        return f"<table><tr><th>{'<th>'.join(cells)}<tr><td>{'<td>'.join(cells.values())}</table>"

    extract = named(pages(body, 20), "acceptance_rate")
    assert [extract(page(n, body(n))).fields["acceptance_rate"] for n in (40, 41)] == ["50%", None]


def test_the_last_phone_of_a_page_that_has_none_is_not_the_side_bars():
    def draw(number):
        side = "".join(
            f'<a href="/{n}">{name(number + n)}</a><br>(201) 555-1{number:02}{n}<br>' for n in range(3)
        )
        phone = f"(303) 555-70{number:02}<br>" * (number % 4 != 3)
        html = (
            f"<title>{word(number)} Grill</title><table><tr><td>{side}</td><td><h1>{word(number)} Grill</h1>"
            f'<font size="2">{number} {word(number + 90)} Road<br>{phone}</font></td></tr></table>'
        )
        return Page(html.encode(), f"{number}.html")

    extract = taught(list(map(draw, range(16))), *({"phone": f"(303) 555-700{n}"} for n in range(3)))
    assert [extract(draw(n)).fields["phone"] for n in (42, 43)] == ["(303) 555-7042", None]


def test_a_town_of_two_words_is_whole_on_whichever_line_it_stands():
    def town(number):
        return word(number) if number < 3 or number % 3 else f"New {word(number)}"

    def body(number):
        mall = f"{word(number + 70)} Mall<br>" * (number % 5 == 4)
        return (
            f'<font size="2">{mall}{number} {word(number + 90)} Ave<br>{town(number)}, TX 7{number:04}</font>'
        )

    extract = taught(pages(body, 16), *({"city": town(number)} for number in range(3)))
    assert [extract(page(n, body(n))).fields["city"] for n in (42, 44, 54)] == list(map(town, (42, 44, 54)))


def test_two_capitals_on_every_example_are_no_code():
    def rating(number):
        return "PG" if number < 3 else ("PG-13", "R", "PG")[number % 3]

    def body(number):
        return f'<div class="bar">{rating(number)} - {number + 80} min - {word(number)}</div>'

    extract = taught(pages(body), *({"rating": "PG"} for _ in range(3)))
    assert [extract(page(n, body(n))).fields["rating"] for n in (42, 43)] == ["PG-13", "R"]


def test_a_row_that_is_shown_is_read_and_held_against_the_declared_value():
    def body(number):
        return f"<table><tr><th>Chambres</th><td>{number % 6 + 1}</td></tr></table>"

    def head(number):
        data = {"@type": "House", "numberOfBedrooms": number % 6 + 1}
        return f'<script type="application/ld+json">{json.dumps(data)}</script>'

    extract = taught(pages(body, 18, head), *({"bedrooms": str(n + 1)} for n in range(3)))
    row = extract(page(42, body(42), head(45)))
    assert (row.status, row.fields["bedrooms"]) == ("partial", None)


def test_a_button_behind_a_price_does_not_name_it():
    def body(number):
        return f'<div><span class="price">£{number + 9}.50</span><button>Add to basket</button></div>'

    assert found(pages(body))(page(40, body(40))).fields == {"price": "£49.50"}


def test_a_date_of_birth_loses_the_age():
    def body(number):
        return f"<dl><dt>Born</dt><dd>May {number % 27 + 1}, 19{number + 40} (Age: {70 - number})</dd></dl>"

    assert named(pages(body), "birth_date")(page(40, body(40))).fields == {"birth_date": "May 14, 1980"}


def test_a_line_of_several_details_is_no_duration():
    def body(number):
        rating = "PG - " * (number % 3 > 0)
        return f'<div class="bar">{rating}{number + 80} min - <a href="/g">{word(number)}</a></div>'

    assert named(pages(body), "runtime")(page(40, body(40))).fields["runtime"] in ("120 min", None)


def test_the_only_row_of_a_table_of_seasons_is_not_the_players_team():
    def body(number):
        seasons = range(1 if number % 4 == 0 else 4)
        rows = "".join(f"<tr><td>{2020 - n}<td>{name(number * 9 + n)}<td>{number + n}.5" for n in seasons)
        return f"<table><tr><th>Season<th>Team<th>Points{rows}</table>"

    assert named(pages(body, 20), "team")(page(40, body(40))).fields.get("team") is None
