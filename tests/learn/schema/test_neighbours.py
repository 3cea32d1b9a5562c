"""A page's own value is taken, and not one of its neighbours', though the markup names neither."""

from dataclasses import replace

import pytest

from induction.learn.columns.column import Column
from induction.learn.columns.units import PageSet
from induction.learn.rank.features import column_features
from induction.learn.rules.steps import AnchorKind
from induction.learn.schema.forms import _is_amount_in
from induction.learn.teach.choosing import _strays
from induction.learn.teach.goals import FittingColumn, Goal
from induction.page.parse import parse
from induction.wrapper.fields import Field, Rule
from induction.wrapper.teaching import Spec
from tests.learn.catalogue import name, page, pages, taught, title, word


def phone(number):
    return f"({200 + number}) 555-{1000 + 7 * number}"


def nearby(number):
    row = '<tr><td><font><a href="/{0}">{1}</a><br>{2}</font></td></tr>'
    rows = "".join(row.format(n, name(n), phone(n)) for n in range(100 + 3 * number, 103 + 3 * number))
    box = f"<table><tr><td><b>Nearby cafes</b></td></tr>{rows}</table>"
    return f"<p>{word(number)} Road<br>{word(-number)}<br>{phone(number)}<br>Map</p>{box}", {
        "phone": phone(number)
    }


def rivals(number):
    heads = "".join(f'<td><a href="/{n}">{name((number, n))}</a></td>' for n in range(3))
    prices = "".join(f"<td>${40 + number + n},100</td>" for n in range(3))
    table = f"<h3>Competitors</h3><table><tr><td></td>{heads}</tr><tr><td>Price</td>{prices}</tr></table>"
    return f"<p>MSRP: <b>${10 + number},500</b></p>{table}", {"price": f"${10 + number},500"}


def past_prices(number):
    rows = "".join(
        f"<tr><td>{2000 + n}</td><td>Sold</td><td>${90 + number + n},000</td></tr>" for n in (9, 1)
    )
    table = f"<table><tr><th>Year</th><th>Event</th><th>Price</th></tr>{rows}</table>"
    return f'<p data-testid="price">${300 + number},000</p>{table}', {"price": f"${300 + number},000"}


def instalments(number):
    body = f"<div>£{400 + number},000</div><p>Monthly payments from <b>£1,{100 + number}</b></p>"
    return body, {"price": f"£{400 + number},000"}


def perks(number):
    return f"<ul><li>${1 + number},000 training budget</li><li>A bicycle</li></ul>", {"salary": None}


def reviewer(number):
    review = (
        f'<div><b>{word(number)} read</b><br>By <a href="/p">{name(number)}</a><br>{word(-number)}.</div>'
    )
    return f"<h2>Reader reviews</h2>{review}", {"author": None}


def shared_line(number):
    day = f"{1 + number % 12}/{13 + number % 15}/2010"
    return f"<p>Posted: {day} | Viewed {50 + number} times</p>", {"date_posted": day}


def optional_fax(number):
    fax = f" Fax: {phone(number + 50)}" * (number % 2)
    return f"<p>{name(number)}<br>Phone: {phone(number)}{fax}<br>{word(number)}</p>", {"phone": phone(number)}


def sale_label(number):
    label = "<span>Today only</span> " * (number % 3 == 0)
    body = f'<div class="price" itemprop="price">{label}<span>${10 + number}.95</span></div>'
    return body, {"price": f"${10 + number}.95"}


def drawn_caption(number):
    item = "<li><svg><title>{}</title></svg><span>{}</span></li>"
    items = [item.format("Garden", word(-number))] * (number % 2) + [item.format("Colour", word(number))]
    return f"<ul>{''.join(items)}</ul>", {"colour": word(number)}


def qualified(number):
    rows = f"Previous team: {name(number)}|Company size: {word(number)} staff|Campus type: {word(-number)}"
    body = "".join("<p><b>{}:</b>{}</p>".format(*row.split(":")) for row in rows.split("|"))
    return body, dict.fromkeys(("team", "company", "type"))


def paired(number):
    height, weight = f"6-{number % 11}", str(170 + number)
    return f"<p><b>Height/Weight:</b> {height}/{weight}</p>", {"height": height, "weight": weight}


def optional_measure(number):
    pixels = None if number % 5 == 1 else f"{6 + number} megapixels"
    items = [*filter(None, [pixels]), f"{2 + number}x zoom", word(number)]
    return f"<h3>Features</h3><ul><li>{'<li>'.join(items)}</ul>", {"resolution": pixels}


LAYOUTS = (nearby, rivals, past_prices, instalments, perks, reviewer, shared_line, optional_fax, sale_label)


@pytest.mark.parametrize("draw", [*LAYOUTS, drawn_caption, qualified, paired, optional_measure])
def test_the_names_alone_give_the_pages_own_values(draw):
    extract = taught(pages(lambda number: draw(number)[0], 8), schema=dict.fromkeys(draw(1)[1], Spec()))
    for number in range(20, 26):
        body, wanted = draw(number)
        assert extract(page(number, body)).fields == wanted


def called_for(number):
    price = "Ask us" if number % 4 == 3 else f"${10 + number},500"
    details = "".join(f"<tr><td>Part {n}</td><td>{word((number, n))}</td></tr>" for n in range(14))
    others = "".join(f"<td>{name((number, n))}<br><b>${50 + number + n},000</b></td>" for n in range(3))
    body = f"<table><tr><td><b>{word(number)}</b><td><b>{price}</b></table><table>{details}</table>"
    return f"{body}<table><tr>{others}</tr></table>", {"price": None if number % 4 == 3 else price}


def optional_row(number):
    rate = None if number % 4 == 3 else f"{30 + number}%"
    first = f"<li>Share of all who applied and got in: {rate}</li>" if rate else ""
    return f"<h3>Entry</h3><ul>{first}<li>Share who came: {60 + number}%</li></ul>", {"rate": rate}


def second_notice(number):
    extra = '<p class="notice">Free to send</p>' * (number % 4 == 3)
    body = f'<div class="notices">{extra}<p class="notice">{word(number)}</p></div>'
    return body, {"ready": None if extra else word(number)}


def first_lines(number):
    lines = [
        f"{number + 1} {'Old ' * (number % 3)}{word(number)} Road",
        f"{'New ' * (number % 2)}{word(-number)}",
    ]
    more = [name((number, n)) for n in range(1 + number % 2)]
    return f"<p>{'<br>'.join(lines + more)}</p>", {"address": " ".join(lines)}


def roles(number):
    authors = [name((number, n)) for n in range(1 + number % 2)]
    people = [*((own, "Author") for own in authors), *[(name(-number), "Translator")] * (number % 3 == 2)]
    links = ", ".join(f'<a href="/p">{own}</a> ({role})' for own, role in people)
    return f'<div class="by">{links}</div>', {"authors": authors}


def optional_lead(number):
    rating = None if number % 4 == 3 else ("PG", "R", "G")[number % 3]
    line = f"Rated {rating} | " * bool(rating) + f"{90 + number} min. | {word(number)}"
    return f"<p>{line}</p>", {"rating": rating}


@pytest.mark.parametrize("draw", [called_for, optional_row, second_notice, first_lines, roles, optional_lead])
def test_examples_teach_no_rule_that_reads_something_else_on_other_pages(draw):
    extract = taught(pages(lambda number: draw(number)[0], 6), *(draw(number)[1] for number in range(3)))
    for number in range(20, 24):
        body, wanted = draw(number)
        assert extract(page(number, body)).fields == wanted


def test_a_price_is_anchored_beyond_the_boxes_that_teasers_have_too():
    def priced(amount):
        boxes = ("pricing", "tariff", "charge", "figure", "amount")
        return (
            "".join(f'<div class="{own}">' for own in boxes)
            + f'<b class="sum">${amount}.00</b>'
            + "</div>" * 5
        )

    def body(number):
        cards = "".join(f"<li>{priced(70 + number + n)}</li>" for n in range(1 + number % 3))
        return f'<div class="offer">{priced(10 + number)}</div><ul>{cards}</ul>'

    extract = taught(pages(body, 6), *({"price": f"${10 + number}.00"} for number in range(3)))
    assert extract.wrapper.templates[0].fields[0].rules[0].xpath.startswith('//div[has-class("offer")]//')


def columns(draw, *xpaths, count=6):
    sample = PageSet.of([parse(own) for own in pages(lambda number: draw(number)[0], count)])
    return [Column.read(Field("", (Rule(xpath),)), sample) for xpath in xpaths]


def test_a_box_of_nearby_places_is_about_other_things():
    theirs, ours = columns(nearby, "(//font/text())[1]", "//div/p/text()[3]")
    assert [column_features(own)["among_others"] for own in (theirs, ours)] == [True, False]


def test_an_amount_stands_in_for_a_box_that_has_a_label_on_some_days():
    amount, box = columns(sale_label, '//div[@class="price"]/span[last()]', '//div[@class="price"]')
    assert _is_amount_in(amount, box)
    assert not _is_amount_in(box, amount)


@pytest.mark.parametrize(("count", "strays"), [(3, False), (4, True)])
def test_the_first_price_of_a_page_strays_where_the_page_has_none_of_its_own(count, strays):
    [column] = columns(called_for, '(//b[contains(., "$")])[1]', count=count)
    fit = FittingColumn(column.reader, column, AnchorKind.POSITION, 1)
    assert _strays(fit, [Goal(0, ("$10,500",))]) == strays


def test_a_headline_loses_its_maker_and_the_words_that_lead_to_it():
    def titled(pattern, number):
        own = page(number, f"<p>{word(number)} and {name(-number)} met here.</p>")
        heading = pattern.format(name(-number - 1), name(number))
        return replace(own, body=own.body.replace(title(number).encode(), heading.encode()))

    for pattern in ("{} by {}", "Profile: {}"):
        extract = taught([titled(pattern, number) for number in range(8)], schema={"title": Spec()})
        assert extract(titled(pattern, 20)).fields == {"title": name(-21)}


def test_a_list_of_people_that_runs_on_into_the_next_lines_is_not_taken():
    def body(number):
        lines = (
            f'<b>{job} by</b> <a href="/p">{name((number, job))}</a>'
            for job in ("Directed", "Written", "Shot")
        )
        return f"<p>{'<br>'.join(lines)}</p>"

    extract = taught(pages(body, 8), schema={"director": Spec(many=True)})
    assert extract(page(20, body(20))).fields["director"] in (None, [name((20, "Directed"))])


def test_a_side_bar_that_opens_with_teasers_has_the_pages_own_values_under_its_next_heading():
    def side_bar(number):
        teasers = "".join(f'<p><a href="/{n}">{name((number, n))}</a></p>' for n in range(3))
        return (
            f"<div><h3>Related stories</h3>{teasers}<h3>Added by</h3><p><u>{name(number)}</u></p></div>",
            {},
        )

    theirs, ours = columns(side_bar, "(//div/p/a)[1]", "//u")
    assert [column_features(own)["among_others"] for own in (theirs, ours)] == [True, False]
