"""Rows of facts in many kinds of markup, some of them missing on each page: no value may slide to another."""

import random

import pytest

from induction.learn.columns.captions import captions_of
from induction.learn.columns.facts import fact_captions
from induction.learn.columns.units import PageSet
from induction.learn.induce import induce
from induction.page.model import Page
from induction.page.parse import parse
from induction.wrapper.executor import Extractor
from induction.wrapper.teaching import Example, Spec, Teaching

WORDS = "river stone maple quiet amber lantern copper meadow harbor violet cedar falcon ember willow".split()
TOWNS = "Leeds York Bath Derby Exeter Bristol Oxford Luton Dover Truro".split()
SAMPLED, UNSEEN = range(12), range(12, 32)
LAYOUTS = {
    "like cells by turns": (
        '<div class="row">{}</div>',
        '<div class="col">{0}</div><div class="col">{1}</div>',
    ),
    "like items by turns": ("<ul>{}</ul>", "<li>{0}</li><li>{1}</li>"),
    "a list for each": ("<div>{}</div>", "<ul><li>{0}</li><li>{1}</li></ul>"),
    "infobox": ("<aside>{}</aside>", "<div><h3>{0}</h3><p>{1}</p></div>"),
    "two lines": ("<div>{}</div>", "<p>{0}<br>{1}</p>"),
    "a link on the second line": ("<div>{}</div>", '<p>{0}<br><a href="/{1}">{1}</a></p>'),
    "bold words": ("<p>{}</p>", "<b>{0}</b> {1}<br>"),
    "colon after the bold": ("<p>{}</p>", "<b>{0}</b>: {1}<br>"),
    "dash after the bold": ("<ul>{}</ul>", "<li><b>{0}</b> – {1}</li>"),
    "dash in the text": ("<ul>{}</ul>", "<li>{0} - {1}</li>"),
    "bullets": ("<div>{}</div>", "<span><b>{0}</b> {1} ▪</span> "),
    "leader dots": ("<div>{}</div>", "<div><span>{0}</span><span>.....</span><span>{1}</span></div>"),
    "hint": ("<div>{}</div>", '<div><div>{0} <span class="tip">?</span></div><div>{1}</div></div>'),
    "tooltip": ("<ul>{}</ul>", '<li title="{0}"><svg></svg>{1}</li>'),
    "picture": ("<ul>{}</ul>", '<li><img src="/icon.png" alt="{0}"> {1}</li>'),
}


def facts(number):
    pick = random.Random(number)
    values = {
        "studio": f"{pick.choice(WORDS).title()} {pick.choice(WORDS).title()}",
        "location": pick.choice(TOWNS),
        "seats": str(pick.randint(20, 99)),
        "director": f"{pick.choice(WORDS).title()} {pick.choice(TOWNS)}",
        "screenings": str(pick.randint(100, 999)),
    }
    # The examples have every row, so only the other pages can show that counting fails.
    absent = pick.choice(list(values)) if number > 2 and number % 4 else None
    return {name: None if name == absent else value for name, value in values.items()}


def page_with(number, box):
    pick = random.Random(-number)
    title, story = (" ".join(pick.choices(WORDS, k=count)) for count in (4, 70))
    html = f"""<html><head><meta charset="utf-8"><title>{title} | Films</title></head><body>
    <nav><a href="/">Home</a><a href="/all">Browse</a></nav>
    <main><h1>{title}</h1>{box}<div class="story"><p>{story}.</p></div></main></body></html>"""
    return Page(html.encode(), f"{number}.html")


def film(number, layout):
    box, row = LAYOUTS[layout]
    rows = (row.format(name.title(), value) for name, value in facts(number).items() if value)
    return page_with(number, box.format("".join(rows)))


def learned(pages, way):
    if way == "examples":
        examples = tuple(Example(pages[n].source, facts(n)) for n in range(3))
        return induce("films", pages, teaching=Teaching(examples=examples), examples=pages[:3]).wrapper
    teaching = Teaching(schema=dict.fromkeys(facts(0), Spec())) if way == "names" else None
    return induce("films", pages, teaching=teaching).wrapper


@pytest.mark.parametrize("way", ["examples", "names", "no labels"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_value_is_read_by_its_caption(layout, way):
    extract = Extractor(learned([film(n, layout) for n in SAMPLED], way))
    rows = [extract(film(n, layout)).fields for n in UNSEEN]
    assert [{name: row.get(name) for name in facts(0)} for row in rows] == [facts(n) for n in UNSEEN]


def test_a_table_with_two_facts_in_a_row():
    def page(number):
        cells = [f"<td>{name.title()}<td>{value}" for name, value in facts(number).items() if value]
        rows = ("<tr>" + "".join(cells[at : at + 2]) for at in range(0, len(cells), 2))
        return page_with(number, f"<table>{''.join(rows)}</table>")

    extract = Extractor(learned([page(n) for n in SAMPLED], "no labels"))
    rows = [extract(page(n)).fields for n in UNSEEN]
    assert [{name: row.get(name) for name in facts(0)} for row in rows] == [facts(n) for n in UNSEEN]


def test_amenities_that_go_by_turns_on_one_page_are_no_captions():
    def page(number):
        items = ["Garden", "Terrace", "Parking"]
        if number == 0:
            items = ["Garden", "Sauna", "Terrace", "Cellar", "Parking", "Jetty"]
        return page_with(number, f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>")

    assert fact_captions(PageSet.of([parse(page(n)) for n in SAMPLED])) == set()


def with_row(caption, value):
    def page(number):
        rows = {"Location": facts(number % 3)["location"], caption: value(number), "Shelf": f"A{number}"}
        rows["Finish"] = WORDS[number % len(WORDS)]
        return page_with(number, "<dl>" + "".join(f"<dt>{k}<dd>{v}" for k, v in rows.items()) + "</dl>")

    return page


def amount(number):
    return f"£{number + 2}.50"


def person(number):
    return f"{WORDS[number % len(WORDS)].title()} {TOWNS[number % len(TOWNS)]}"


@pytest.mark.parametrize(
    ("name", "caption", "value"),
    [
        ("price", "Booking fee", amount),
        ("price", "Ground rent", amount),
        ("price", "Box office", amount),
        ("director", "Art director", person),
        ("casting_director", "Art director", person),
        ("weight", "Weight limit", lambda number: f"{number + 60} kg"),
    ],
)
def test_a_fact_of_another_meaning_fills_only_its_own_name(name, caption, value):
    page, own = with_row(caption, value), caption.lower().replace(" ", "_")

    def read(asked):
        teaching = Teaching(schema={"shelf": Spec(), asked: Spec()})
        wrapper = induce("films", [page(n) for n in SAMPLED], teaching=teaching).wrapper
        return Extractor(wrapper)(page(20)).fields[asked]

    assert (read(name), read(own)) == (None, value(20))


def test_the_letter_that_stands_for_a_members_picture_is_no_caption():
    def page(number):
        return page_with(number, f'<div><div class="css-1x2y3z">A</div><span>A{person(number)}</span></div>')

    assert captions_of(PageSet.of([parse(page(n)) for n in SAMPLED])).of(0) == {}
