"""Where a page lacks a value, or has two of its kind, no other takes its place."""

import pytest

from induction.learn.teach.examples import teaching_of
from induction.wrapper.teaching import Spec
from tests.learn.catalogue import name, page, pages, taught, word


def phone(number):
    return f"0113 496 {1000 + 7 * number}"


def american_phone(number):
    return f"({200 + number}) 555-{1000 + 7 * number}"


def day(number):
    return f"{1 + number % 28} March {2000 + number % 25}"


def rows(cells):
    return "<dl>" + "".join(f"<dt>{key}</dt><dd>{own}</dd>" for key, own in cells.items() if own) + "</dl>"


def national_phone(number):
    return f"<p>{name(number)}<br><b>{phone(number)}</b></p>", {"phone": phone(number)}


def side_contact(number):
    email = None if number % 3 else f"{word(number).lower()}@example.org"
    link = '<a href="mailto:{0}">{0}</a>'
    side = f"<aside><h2>Write to us</h2>{rows({'Email': link.format('help@example.org')})}</aside>"
    own = rows({"Manager": name(number), "Email": email and link.format(email)})
    return f"<article>{own}</article>{side}", {"email": email}


def two_dates(number):
    cells = {"Date registered": day(number), "Registration expires": number % 3 and day(number + 9)}
    marked = {key: own and f"<time>{own}</time>" for key, own in cells.items()}
    return rows(marked), {"registration_date": day(number)}


def caption_on_sale(number):
    amount = '<span class="price">${}.00</span>'
    offer = amount.format(20 + number)
    if number % 2:
        offer = f'<span class="label">Special Price</span>{offer}<s>{amount.format(60 + number)}</s>'
    others = "".join(f'<li><a href="/{n}">{name((number, n))}</a> {amount.format(n)}</li>' for n in (5, 6, 7))
    return f'<div class="buy">{offer}</div><ul>{others}</ul>', {"price": f"${20 + number}.00"}


def bindings(number):
    binding, pages = ("Paperback", "Hardcover")[number % 2], f"{200 + number} pages" if number % 5 else None
    items = f"<li><b>{binding}:</b> {pages or ''}</li><li><b>Maker:</b> {name(number)}</li>"
    return f"<ul>{items}</ul>", {"pages": pages}


def one_offices_phone(number):
    office = f"<h3>Admissions</h3>{rows({'Phone:': american_phone(number + 70)})}" * bool(number % 3)
    return rows({"General information:": american_phone(number)}) + office, {"phone": None}


def two_prices_in_a_row(number):
    head = "<tr><td></td><td><b>Dealer</b></td><td><b>Buyer</b></td></tr>"
    row = f"<tr><td>Base Price</td><td>${10 + number},100</td><td>${12 + number},900</td></tr>"
    return f"<table>{head}{row}<tr><td>Freight</td><td>$750</td><td>$750</td></tr></table>", {"price": None}


def price_to_pay(number):
    cells = {"Reg. Price:": number % 3 and f"${90 + number}.00", "You Pay:": f"${50 + number}.95"}
    return rows(cells), {"price": f"${50 + number}.95"}


def captions_above(number):
    def row(style, *texts):
        return "<tr>" + "".join(f'<td class="{style}">{text}</td>' for text in texts) + "</tr>"

    grid = row("sub", "Director", "Category") + row("v", name(number), word(number))
    grid += row("sub", "In Theaters", "On DVD") + row("v", day(number), day(number + 3))
    return f"<table>{grid}</table>", {"director": name(number), "release_date": day(number)}


def street_and_town(number):
    street, town = f"{number + 1} {word(number)} Road", word(-number)
    parts = f'<span class="street-address">{street}</span><br><span class="locality">{town}</span>'
    return rows({"Address": f"<p>{parts}</p>"}), {"address": f"{street} {town}"}


def opening_times(number):
    hours = f"Mon-Sat {6 + number % 5}am-{7 + number % 4}pm"
    return rows({"Hours:": hours, "Owner:": name(number)}), {"hours": hours}


def fee_alone(number):
    return f'<p><b class="shipping">£{3 + number}.95</b></p>', {"price": None}


@pytest.mark.parametrize(
    "draw",
    [
        national_phone,
        side_contact,
        two_dates,
        caption_on_sale,
        bindings,
        one_offices_phone,
        two_prices_in_a_row,
        price_to_pay,
        captions_above,
        street_and_town,
        opening_times,
        fee_alone,
    ],
)
def test_from_names_alone(draw):
    extract = taught(pages(lambda number: draw(number)[0]), schema=dict.fromkeys(draw(1)[1], Spec()))
    for number in range(20, 26):
        body, wanted = draw(number)
        fields = extract(page(number, body)).fields
        assert {key: fields.get(key) for key in wanted} == wanted


def bare_caption(number):
    state = "Ships in 2-3 days" if number > 20 else ("In stock", "Sold out")[number % 2]
    lines = [f"<b>{word(number)}</b>"] * (number % 3) + [f"Availability: <b>{state}</b>", "2-year warranty"]
    return f"<table><tr><td>{'<br>'.join(lines)}</td></tr></table>", {"availability": state}


def side_salaries(number):
    salary = None if number % 4 == 3 else f"${80 + number}k"
    own = "".join(f"<div><span>{text}</span></div>" for text in (word(number), salary, day(number)) if text)
    others = "".join(f'<a href="/{n}"><p>{name((number, n))}</p><span>${n}0k</span></a>' for n in (5, 6))
    return f'<div class="text-sm">{own}</div><aside>{others}</aside>', {"salary": salary}


def linked_or_not(number):
    firm = f'<a href="/f">{name(number)}</a>' if number > 2 else name(number)
    return f"<div><b>{word(number)}</b><br>{firm} - {word(-number)}, NY<br></div>", {
        "firm": None if number > 2 else name(number)
    }


def name_in_an_address(number):
    mail = f"{name(-number)} at jobs@{name(number).replace(' ', '').lower()}.example"
    body = f'<p><span class="org">{name(number)}</span></p><div><h4>To apply</h4>Write to {mail}</div>'
    return body, {"company": name(number)}


def reasons(number):
    grade = ("PG", "R", "PG-13")[number % 3]
    reason = "violence" if number > 2 and number % 2 else "some language"
    heading = '<h5><a href="/advice">Advice</a>:</h5>'
    return f"<div>{heading}Rated {grade} for {reason}.</div><div>{word(number)}</div>", {"grade": grade}


def footnote(number):
    note = '<sup class="reference"><a href="#note">[1]</a></sup>' * (number > 2 and number % 2)
    return rows({"Budget": f"${10 + number} million{note}"}), {"budget": f"${10 + number} million"}


def rooms_in_spanish(number):
    beds, baths = 2 + number % 3, 2 + (number if number < 3 else 2 * number + 1) % 3
    body = f"<p><span>{beds} habitaciones</span></p><ul><li>{word(number)}</li><li>{baths} baños</li></ul>"
    return body, {"bedrooms": str(beds)}


def teasers_with_its_captions(number):
    def facts(seed, is_remote):
        cells = {"remote type": "Hybrid" * is_remote, "locations": name(seed), "time type": word(seed)}
        item = '<div><dl><dt class="css-y8qsrx">{}</dt><dd class="css-129m7dg">{}</dd></dl></div>'
        return "".join(item.format(*pair) for pair in cells.items() if pair[1])

    others = "".join(f'<div><a href="/{n}">{word(n)}</a>{facts((number, n), False)}</div>' for n in range(2))
    return f"<div>{facts(number, number > 2 and number % 2)}</div><div>{others}</div>", {"town": name(number)}


TAUGHT = [bare_caption, side_salaries, linked_or_not, name_in_an_address, reasons, footnote, rooms_in_spanish]


@pytest.mark.parametrize("draw", [*TAUGHT, teasers_with_its_captions])
def test_from_examples(draw):
    extract = taught(pages(lambda number: draw(number)[0]), *(draw(number)[1] for number in range(3)))
    for number in range(20, 26):
        body, wanted = draw(number)
        assert extract(page(number, body)).fields == wanted


def test_chips_that_only_a_style_sheet_parts_are_not_run_together():
    def body(number):
        items = "".join(f'<span class="chip">{word((number, n))}</span>' for n in range(3))
        return f"<h3>Tech stack</h3><div>{items}</div>"

    extract = taught(pages(body), schema={"skill": Spec()})
    assert extract(page(20, body(20))).fields.get("skill") in (None, word((20, 0)))


def test_a_plural_in_a_list_of_names_is_a_list():
    names = ["tags", "categories", "authors", "author", "pages", "series", "address", "bedrooms", "status"]
    schema = teaching_of(names, "names", is_schema=True).schema
    assert [own for own in names if schema[own].many] == ["tags", "categories", "authors"]
