import json
import unicodedata

import pytest

from induction.errors import InductionError
from induction.learn.induce import induce
from induction.page.model import Page
from induction.wrapper.executor import Extractor
from induction.wrapper.fields import Rule
from induction.wrapper.teaching import Example, Spec, Teaching
from tests.learn.catalogue import name, page, pages, taught, title, word


def fields_of(body, *examples, number=20, **teaching):
    return taught(pages(body), *examples, **teaching)(page(number, body(number))).fields


@pytest.mark.parametrize(
    "typed",
    [
        "café  & it's 0",
        "CAFÉ &amp; IT’S 0",
        unicodedata.normalize("NFD", "Café & it’s ０"),
        "Café\u00a0&it’s\n0",
    ],
)
def test_matching_is_forgiving_and_values_stay_as_shown(typed):
    def body(number):
        return f'<p class="a">Caf&eacute;&nbsp;&amp; <i>it’s</i> {number}</p>'

    assert fields_of(body, {"a": typed}) == {"a": "Café & it’s 20"}


def test_values_inside_one_text_node():
    def body(number):
        return f'<p class="about">{word(number)}, {300 + number} pages · sold by {name(number)} (new)</p>'

    examples = [{"kind": word(n), "pages": str(300 + n), "seller": name(n)} for n in (0, 1)]
    assert fields_of(body, *examples) == {"kind": word(20), "pages": "320", "seller": name(20)}


def test_two_fields_may_share_a_value():
    def body(number):
        return f"<dl><dt>From</dt><dd>{word(number)}</dd><dt>To</dt><dd>{word(-number)}</dd></dl>"

    examples = [{"from": word(n), "to": word(-n)} for n in (0, 1)]
    assert fields_of(body, *examples) == {"from": word(20), "to": word(-20)}


@pytest.mark.parametrize(
    ("outer", "item", "joint"),
    [
        ("<ul class='tags'>{}</ul>", "<li>{}</li>", ""),
        ("<p>Tags: {}</p>", "{}", ", "),
        ("<p><b>Tags:</b> {}<br><b>Shop:</b> <a>Ours</a></p>", "<a>{}</a>", " "),
    ],
)
def test_two_items_teach_a_whole_list(outer, item, joint):
    def tags(number):
        return [word((number, n)) for n in range(3 + number % 4)]

    def body(number):
        return outer.format(joint.join(map(item.format, tags(number))))

    assert fields_of(body, {"tags": tags(0)[:2]}, number=23) == {"tags": tags(23)}


def test_the_unlabelled_pages_choose_among_the_rules_that_fit():
    def body(number):
        other = f'<div class="other"><span class="price">£{number}.00</span></div>' * (number > 0)
        return f'{other}<div class="offer"><span class="price">£{number}.50</span></div>'

    assert fields_of(body, {"price": "£0.50"}) == {"price": "£20.50"}


def test_rules_share_out_examples_in_different_layouts():
    def body(number):
        return f'<b class="sale">£{number}</b>' if number % 2 else f'<i class="full">£{number}</i>'

    assert [fields_of(body, {"p": "£0"}, {"p": "£1"}, number=n)["p"] for n in (20, 21)] == ["£20", "£21"]


@pytest.mark.parametrize("typed", ["../img/0.jpg", "https://shop.example/img/0.jpg"])
def test_a_link_is_typed_either_way_and_comes_out_absolute(typed):
    fields = fields_of(lambda number: f'<img class="cover" src="../img/{number}.jpg">', {"cover": typed})
    assert fields == {"cover": "https://shop.example/img/20.jpg"}


def twice(number):
    return f'<p class="list">£{number * 2}</p><p class="ours">£{number}</p>'


@pytest.mark.parametrize(("place", "price"), [("list", "£40"), ("ours", "£20")])
def test_a_pin_says_which_occurrence_is_meant(place, price):
    example = Example("0.html", {"price": "£0"}, at={"price": f'//p[@class="{place}"]'})
    assert fields_of(twice, example) == {"price": price}


@pytest.mark.parametrize(("wrong", "price"), [("£1", "£40"), ("£2", "£20")])
def test_a_value_marked_as_wrong_rules_out_its_rule(wrong, price):
    assert fields_of(twice, {"price": "£0"}, Example("1.html", wrong={"price": (wrong,)})) == {"price": price}


def test_a_stock_phrase_on_a_page_with_no_value_becomes_a_blank():
    def body(number):
        return f"<p><b>Price:</b> {'Sold out' if number % 3 == 2 else f'£{number}.50'}</p>"

    assert fields_of(body, {"price": "£0.50"}, {"price": "£1.50"}, {"price": None}) == {"price": None}


def maker(number):
    return f"<p><b>Maker:</b> {name(number)}</p><p><b>Year:</b> {1990 + number}</p>"


def test_a_value_that_is_not_there_names_the_page_the_field_and_the_nearest_text():
    with pytest.raises(InductionError, match=f'page 1.html, field maker: .*nearest text is "{name(1)}"'):
        taught(pages(maker), {"maker": name(0)}, {"maker": name(1)[:-1] + "x"})


def test_an_example_that_contradicts_the_others_is_named():
    with pytest.raises(InductionError, match=f'page 2.html, field maker: no rule gives null .*"{name(2)}"'):
        taught(pages(maker), {"maker": name(0)}, {"maker": name(1)}, {"maker": None})


def test_a_written_rule_is_used_and_replayed():
    schema = {"maker": Spec(rules=(Rule("//div/p[1]", after=":"),))}
    assert fields_of(maker, {"maker": name(0)}, schema=schema) == {"maker": name(20)}
    with pytest.raises(InductionError, match=r'page 0.html, field maker: the example says "1990"'):
        taught(pages(maker), {"maker": "1990"}, schema=schema)


def test_found_fields_are_kept_renamed_or_dropped():
    assert fields_of(maker, schema={"brand": Spec(was="maker")}) == {"brand": name(20)}
    assert fields_of(maker, {"brand": name(0)}, discover=True) == {"brand": name(20), "year": "2010"}
    assert fields_of(maker, discover=True, drop=("maker",)) == {"year": "2010"}
    with pytest.raises(InductionError, match=r"finds no field 'make'. It finds: .*maker"):
        fields_of(maker, schema={"brand": Spec(was="make")})


def test_a_field_with_nothing_to_learn_from_is_an_error():
    with pytest.raises(InductionError, match=r"field size: no example gives it a value"):
        taught(pages(maker), {"size": None})


def test_a_shown_value_with_a_note_on_one_example_beats_a_tooltip():
    def body(number):
        note = " (potter)" * (number % 4 == 1)
        link = f'<a class="elsewhere" title="{name(number)}" href="/de/{number}">Deutsch</a>' * (number < 20)
        return f'<p class="maker">{name(number)}{note}</p>{link}'

    examples = [{"who": name(number)} for number in range(3)]
    assert fields_of(body, *examples, number=21) == {"who": name(21)}


def test_the_row_with_the_fields_name_wins_where_two_agree_on_every_example():
    def body(number):
        rest = 10 + number if number < 3 else 70 + number
        cook = f"<h4>Koch-/Backzeit: {rest}</h4>" if number % 5 < 4 else ""
        return f"<h4>Vorbereitungszeit: {10 + number}</h4>{cook}"

    assert fields_of(body, {"cook_time": "10"}, {"cook_time": "11"}) == {"cook_time": "90"}


def test_a_list_whose_examples_have_one_item_is_still_cut_into_items():
    def body(number):
        links = ", ".join(f'<a href="/t/{n}">{word(n)}</a>' for n in range(number, number + 1 + number % 3))
        return f"<ul><li>Tags: {links}</li><li>Keeper: {name(number)}</li></ul>"

    tags = fields_of(body, {"tags": [word(0)]})["tags"]
    assert tags == [word(20), word(21), word(22)]


def test_a_menu_that_holds_the_typed_item_is_not_the_list():
    kinds = [word(f"kind {n}") for n in range(4)]

    def body(number):
        menu = "".join(f'<li><span class="shelf">{kind}</span></li>' for kind in kinds)
        trail = f'<a href="/">Home</a> <a href="/all">All</a> <a href="/k">{kinds[number // 2 % 4]}</a>'
        return f"<ul>{menu}</ul><div>{trail}</div><p>{name(number)}</p>"

    assert fields_of(body, {"shelf": kinds[:1]}, {"shelf": kinds[:1]}) == {"shelf": [kinds[2]]}


def test_a_tables_column_is_taught_though_some_pages_have_a_column_more():
    def events(number):
        return [word(f"{number} {row}") for row in range(3)]

    def body(number):
        head, more = ("<th>Remarks</th>", f"<td>{name(number)}</td>") if number % 2 else ("", "")
        rows = "".join(
            f"<tr><td>{number + 1} May 2020</td><td>{own}</td>{more}</tr>" for own in events(number)
        )
        return f'<table class="log"><tr><th>Date</th><th>Event</th>{head}</tr>{rows}</table>'

    assert fields_of(body, {"events": events(0)}, {"events": events(1)}) == {"events": events(20)}


def test_a_count_far_into_a_box_is_the_last_resort():
    def body(number):
        extra = '<a href="/new">New</a>' * (number in (9, 20))
        menu = "".join(f'<a href="/m/{n}">{word(f"{number} {n}")}</a>' for n in range(14))
        kinds = f'<a href="/k">{word(number)}</a>' + f'<a href="/k">{word(-number)}</a>' * (number % 2)
        return f'<div id="links">{extra}{menu}{kinds}</div><div id="kinds"><a href="/">All</a>{kinds}</div>'

    assert fields_of(body, {"kind": word(0)}, {"kind": word(1)}, {"kind": word(2)}) == {"kind": word(20)}


@pytest.mark.parametrize(("slip", "is_learned"), [("{} 14 Upper Quay", True), ("{}, 41 Upper Quay", False)])
def test_one_example_with_a_slip_is_reported_and_the_others_teach_the_field(slip, is_learned):
    def body(number):
        return f'<p class="street">{name(number)}, 14 Upper Quay</p><b>{word(number)}</b>'

    streets = [f"{name(0)}, 14 Upper Quay", slip.format(name(1)), f"{name(2)}, 14 Upper Quay"]
    given = tuple(Example(f"{n}.html", {"street": own, "kind": word(n)}) for n, own in enumerate(streets))
    sample = pages(body)
    induction = induce("shop", sample, teaching=Teaching(examples=given), examples=sample[:3])
    [error] = induction.errors
    assert error.startswith("example page 1.html, field street:")
    street = Extractor(induction.wrapper)(page(20, body(20))).fields["street"]
    assert street == (f"{name(20)}, 14 Upper Quay" if is_learned else None)


def test_menus_that_have_the_one_example_too_do_not_crowd_out_its_own_list():
    shelves = [word(f"shelf {n}") for n in range(12)]

    def body(number):
        item = '<li id="menu-item-{}"><a href="/shelf/{}/"><span class="label">{}</span></a></li>'
        items = "".join(item.format(4100 + n, n, shelf) for n, shelf in enumerate(shelves))
        menus = "".join(f'<nav class="menu {size}"><ul>{items}</ul></nav>' for size in ("wide", "slim"))
        trail = "".join(f'<a href="/shelf/{n}/">{shelves[n]}</a>' for n in own_shelves(number))
        return f'{menus}<div class="bread-crumbs"><a href="/">Home</a>{trail}</div>'

    def own_shelves(number):
        return [(5 + number) % 12, *[3] * (number == 20)]

    assert fields_of(body, {"shelves": [shelves[5]]}) == {"shelves": [shelves[1], shelves[3]]}


def test_a_caption_beats_a_count_of_words_that_finds_the_next_row_where_it_is_missing():
    def body(number):
        serves = f"<h4>Serves: {2 + number}{' people' * (number > 7)}</h4>" * (number % 4 != 3)
        return f'<p class="lead">{name(number)}</p><div>{serves}<h4>Rest: {40 + number}</h4></div>'

    extract = taught(pages(body, 16), {"portions": "2"}, {"portions": "3"})
    assert [extract(page(n, body(n))).fields["portions"] for n in (20, 23)] == ["22 people", None]


def test_a_shown_value_beats_its_copy_in_a_form():
    def body(number):
        form = f'<form><label>Message</label><input type="hidden" id="about" value="{name(number)}"></form>'
        return f"<div><div>{word(number)}</div><div>{name(number)}</div></div>{form}"

    [field] = taught(pages(body), {"owner": name(0)}, {"owner": name(1)}).wrapper.templates[0].fields
    assert "input" not in field.rules[0].xpath


def test_of_two_keys_that_agree_on_the_sample_the_fields_own_is_taken():
    def body(number):
        codes = {"isbn": f"14231{number:05}", "asin": f"14231{number:05}" if number < 20 else "B07H453KGH"}
        return f'<script type="application/json" id="state">{json.dumps({"book": codes})}</script>'

    assert fields_of(body, {"asin": "1423100000"}, {"asin": "1423100001"}) == {"asin": "B07H453KGH"}


def test_a_shown_value_beats_a_key_of_the_pages_state():
    def body(number):
        state = json.dumps({"props": {"short_name": name(number) if number < 20 else "Short"}})
        return f'<script type="application/json" id="state">{state}</script><p class="x">{name(number)}</p>'

    assert fields_of(body, {"name": name(0)}, {"name": name(1)}) == {"name": name(20)}


def test_a_name_is_read_from_the_heading_and_not_from_a_copy_under_a_caption():
    def body(number):
        return f"<dl><dt>In short:</dt><dd>{title(number)}{', boxed' * (number > 4)}</dd></dl>"

    assert fields_of(body, {"name": title(0)}, {"name": title(1)}) == {"name": title(20)}


def test_an_example_may_give_null_for_a_value_that_the_page_calls_unknown():
    def body(number):
        return f'<p>By <a class="speaker">{"Unknown" if number % 4 == 1 else name(number)}</a></p>'

    extractor = taught(pages(body), {"speaker": name(0)}, {"speaker": None})
    assert [extractor(page(n, body(n))).fields["speaker"] for n in (20, 21)] == [name(20), None]


def test_a_film_may_be_called_unknown():
    def film(number):
        heading = "Unknown" if number == 3 else title(number)
        html = page(number, f"<p>By {name(number)}</p>").body.decode().replace(title(number), heading)
        return Page(html.encode(), f"{number}.html")

    extractor = taught([film(number) for number in range(12)], {"film": title(0)}, {"film": title(1)})
    assert extractor(film(3)).fields["film"] == "Unknown"


def test_a_name_comes_from_the_heading_though_the_logo_is_the_h1():
    def product(number):
        about = title(number) if number < 6 else f"{name(number)} made this one"
        html = (
            f'<title>{title(number)} - Lamps</title><h1><a href="/">Shop</a></h1><div id="main">'
            f'<div class="product-name"><h2>{title(number)}</h2></div><p class="cost">£{number + 10}</p>'
            f"<div><h3>Description</h3><div>{about}</div></div></div>"
        )
        return Page(html.encode(), f"{number}.html")

    extractor = taught([product(number) for number in range(8)], {"name": title(0)}, {"name": title(1)})
    assert extractor(product(20)).fields["name"] == title(20)


def test_the_next_caption_is_not_the_value_of_an_empty_row():
    def row(caption, value):
        cells = f'<div class="span2"><label>{caption}</label></div><div class="span4">{value}</div>'
        return f'<div class="row">{cells}</div>'

    def body(number):
        county, judge = ("&nbsp;", "&nbsp;") if number % 4 == 3 else (word(number), name(number))
        rows = row("County", county) + row("Judge", judge) + row("Case", number + 900)
        return f'<div class="panel">{rows}</div>'

    extractor = taught(pages(body), {"county": word(0)}, {"county": word(1)})
    assert [extractor(page(n, body(n))).fields["county"] for n in (22, 23)] == [word(22), None]
